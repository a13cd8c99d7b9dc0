//! Bare vocabularies: vocab.txt, vocab.json with merges.txt, `{token: id}` alone, and plain bytes.
//!
//! They state no pipeline, so each gets the one that transformers gives its class.

use super::{
    adjust::{replace, set_bert},
    class::Recipe,
    config::Config,
    files::File,
};
use crate::{
    Result,
    error::bail,
    format::{
        added::special,
        content,
        json::{Field, Reader, ToJson},
        options::{BareModel, ReadOptions},
        settings::read_spelling,
        vocabulary::{MergeBuilder, read_whole_map},
        within::Within,
    },
    spec::{
        AddedToken, Bpe, Decoder, Merge, Model, Normalizer, Pattern, PreTokenizer, Spec,
        SplitBehavior, Vocab, WordPiece,
    },
    text::byte_level,
};
use alloc::{string::String, vec, vec::Vec};

const CLIP_PATTERN: &str = r"'s|'t|'re|'ve|'m|'ll|'d|[\p{L}]+|[\p{N}]|[^\s\p{L}\p{N}]+";
/// The letters of Latin and Greek whose capital does not lower-case back to them.
const IRREGULAR_CAPITALS: &str = "ß:SS ı:I ſ:S ς:Σ ﬀ:FF ﬁ:FI ﬂ:FL ﬃ:FFI ﬄ:FFL";
const WORD_END: &str = "</w>";

/// A token on each line, whose number is its id. A blank line keeps its id unused.
#[inline(never)]
pub fn read_txt(file: &[u8], config: &Config, options: &ReadOptions) -> Result<Spec> {
    let mut vocab = Vocab::default();
    for (_, line) in content::lines(content::text(file.trim_ascii_end())?) {
        match line.trim_ascii_end() {
            "" => vocab.push_hole()?,
            token => vocab.push(token)?,
        };
    }
    if find_unknown(&vocab, config)?.is_none() && options.model.is_none() {
        bail!(
            InvalidFile,
            "this is no tokenizer file that is known: as a vocab.txt it lacks a line [UNK]. \
             Give a file's content, not its path or a model's name"
        );
    }
    without_merges(vocab, options.model.unwrap_or(BareModel::WordPiece), config)
}

pub fn read_json(
    file: &[u8],
    merges: Option<File>,
    config: &Config,
    options: &ReadOptions,
) -> Result<Spec> {
    let is_speech = config.recipe() == Some(Recipe::Speech) && options.model.is_none();
    // A speech model of many languages has a vocabulary for each.
    let vocab = match config.get("target_lang").as_text().filter(|_| is_speech) {
        Some(language) => {
            let all = Reader::parse_object(file)?;
            let all = Field::new(&all);
            let one = all.get(language);
            if !one.is_object() {
                return Err(one.expected("the vocabulary of target_lang"));
            }
            read_whole_map(one.to_json().as_bytes())
        }
        None => read_whole_map(file),
    }?;
    match (merges, options.model) {
        (Some(_), _) if options.lowercase.is_some() => {
            bail!(InvalidArgument, option = "lowercase", "the option is not for BPE")
        }
        (Some(merges), None | Some(BareModel::Bpe)) => bpe(vocab, merges, config),
        _ if is_speech => speech(vocab, config),
        (_, None) if config.recipe() == Some(Recipe::WordPiece) => word_piece(vocab, config),
        (_, model) => without_merges(vocab, model.unwrap_or(BareModel::Bpe), config),
    }
}

fn without_merges(vocab: Vocab, model: BareModel, config: &Config) -> Result<Spec> {
    let (stage, decoders) = match model {
        BareModel::WordPiece if config.recipe() == Some(Recipe::Protein) => {
            return protein(vocab, config);
        }
        BareModel::WordPiece => return word_piece(vocab, config),
        BareModel::Word => (PreTokenizer::Whitespace, None),
        BareModel::Char => (PreTokenizer::FixedLength(1), Some(vec![Decoder::Fuse])),
        BareModel::Bpe => bail!(
            InvalidArgument,
            option = "model",
            "a bare vocabulary does not say how to tokenize. For BPE, open it together with its \
             merges.txt; otherwise say whether its model is \"wordpiece\", \"word\" or \"char\""
        ),
    };
    let unknown = find_unknown(&vocab, config)?;
    Ok(Spec {
        pre_tokenizers: vec![stage],
        decoders,
        ..Spec::new(vocab, Model::WordLevel { unknown })
    })
}

fn find_unknown(vocab: &Vocab, config: &Config) -> Result<Option<u32>> {
    let stated = read_spelling(&config.get("unk_token"))?;
    let of_class = config.class.and_then(|class| class.roles.split(' ').nth(2));
    let mut spellings =
        stated.as_deref().into_iter().chain(of_class).chain(["[UNK]", "<unk>", "<UNK>"]);
    Ok(spellings.find_map(|token| vocab.find(token)))
}

/// Gives `spec` BERT's normaliser and its words.
fn with_bert_words(mut spec: Spec, lowercase: bool, config: &Config) -> Result<Spec> {
    let (clean_text, space_chinese, strip_accents) = (true, true, lowercase);
    spec.normalizers =
        vec![Normalizer::Bert { clean_text, space_chinese, strip_accents, lowercase }];
    spec.pre_tokenizers = vec![PreTokenizer::Bert];
    if matches!(spec.model, Model::WordPiece(_)) {
        set_bert(config, &mut spec, false)?;
    }
    Ok(spec)
}

fn word_piece(vocab: Vocab, config: &Config) -> Result<Spec> {
    let lowercase = config.flag("do_lower_case")?.unwrap_or_else(|| is_lower_case(&vocab));
    let unknown = find_unknown(&vocab, config)?;
    let model = WordPiece { unknown, continuing_prefix: "##".into(), max_word_chars: 100 };
    let decoders = Some(vec![Decoder::WordPiece { prefix: "##".into(), cleanup: true }]);
    with_bert_words(
        Spec { decoders, ..Spec::new(vocab, Model::WordPiece(model)) },
        lowercase,
        config,
    )
}

/// Markers such as `[CLS]` and `<S>` are not words.
#[inline(never)]
fn is_lower_case(vocab: &Vocab) -> bool {
    let mut words = vocab.iter().filter(|(_, token)| !token.starts_with(['[', '<']));
    words.all(|(_, word)| word.chars().all(|c| c.to_lowercase().next() == Some(c)))
}

/// Each token of `vocab` that `is_wanted`, to be found anywhere in a text.
fn as_added_tokens(vocab: &Vocab, strips: bool, is_wanted: fn(&str) -> bool) -> Vec<AddedToken> {
    let (lstrip, rstrip) = (strips, strips);
    let tokens = vocab.iter().filter(|(_, token)| is_wanted(token));
    tokens
        .map(|(id, token)| AddedToken { special: false, lstrip, rstrip, ..special(token, id) })
        .collect()
}

/// ESM's: every token is found wherever it stands, and what is left between them is unknown.
fn protein(vocab: Vocab, config: &Config) -> Result<Spec> {
    let unknown = find_unknown(&vocab, config)?;
    Ok(Spec {
        added_tokens: as_added_tokens(&vocab, false, |_| true),
        pre_tokenizers: vec![PreTokenizer::WhitespaceSplit],
        ..Spec::new(vocab, Model::WordLevel { unknown })
    })
}

/// Wav2Vec2's: a token for each letter, and `|` for a space.
fn speech(vocab: Vocab, config: &Config) -> Result<Spec> {
    let spelling = |key, default: &str| -> Result<String> {
        Ok(read_spelling(&config.get(key))?.unwrap_or(default.into()))
    };
    let (word_delimiter, pad_token) =
        (spelling("word_delimiter_token", "|")?, spelling("pad_token", "<pad>")?);
    let rewrite = |text: &str, content: &str| Normalizer::Replace {
        pattern: Pattern::Literal(text.into()),
        content: content.into(),
    };
    let mut normalizers = vec![rewrite(" ", &word_delimiter)];
    let space = replace(&word_delimiter, config.get("replace_word_delimiter_char").text_or(" ")?);
    let mut decoders = vec![Decoder::Ctc { pad_token, word_delimiter, cleanup: false }, space];

    // Here the key means that texts are in lower case, and the vocabulary in capitals.
    if config.flag("do_lower_case")? == Some(true) {
        let irregular = IRREGULAR_CAPITALS.split(' ').filter_map(|pair| pair.split_once(':'));
        normalizers.extend(irregular.map(|(small, capital)| rewrite(small, capital)));
        for (_, capital) in vocab.iter().filter(|(_, token)| token.chars().count() == 1) {
            let small: String = capital.chars().flat_map(char::to_lowercase).collect();
            if small != capital {
                normalizers.push(rewrite(&small, capital));
                decoders.push(replace(capital, &small));
            }
        }
    }
    decoders.extend([Decoder::Fuse, Decoder::Trim]);
    Ok(Spec {
        added_tokens: as_added_tokens(&vocab, true, |token| token.chars().count() > 1),
        normalizers,
        decoders: Some(decoders),
        ..without_merges(vocab, BareModel::Char, config)?
    })
}

/// ByT5's: a few special tokens, and then one for each byte.
pub fn bytes(config: &Config) -> Result<Spec> {
    let mut vocab = Vocab::default();
    for word in
        config.class.map_or("", |class| class.ids).split(' ').filter(|&word| word != "bytes")
    {
        vocab.push(word)?;
    }
    for byte in 0..=u8::MAX {
        vocab.push(byte_level::to_char(byte).encode_utf8(&mut [0; 4]))?;
    }
    Ok(Spec {
        pre_tokenizers: vec![PreTokenizer::ByteLevel { add_prefix_space: false, use_regex: false }],
        decoders: Some(vec![Decoder::ByteLevel]),
        ..Spec::new(vocab, Model::Bpe(Bpe::default()))
    })
}

#[inline(never)]
fn read_merges(vocab: &Vocab, file: &[u8]) -> Result<Vec<Merge>> {
    let (mut builder, text) =
        (MergeBuilder::new(vocab, ""), content::text(content::content(file)?)?);
    if text.trim_ascii().is_empty() {
        bail!(InvalidFile, "the file is empty; get the file again");
    }
    for (number, line) in content::lines(text).filter(|(_, line)| !line.trim_ascii().is_empty()) {
        builder.push_line(line.trim_ascii()).within(format_args!("line {number}"))?;
    }
    Ok(builder.merges)
}

fn bpe(vocab: Vocab, (name, merges): File, config: &Config) -> Result<Spec> {
    let marks_word_ends = || vocab.find("Ġ</w>").map(|_| Recipe::Clip);
    let recipe = config.recipe().or_else(marks_word_ends);
    if recipe != Some(Recipe::WordEnds) && vocab.find("Ġ").is_none() {
        bail!(
            Unsupported,
            "this BPE vocabulary has no Ġ, so it is not byte-level and its pipeline is unknown: \
             use the model's tokenizer.json"
        );
    }
    let mut bpe = Bpe { merges: read_merges(&vocab, merges).in_file(name)?, ..Bpe::default() };
    let split = |regex: &str, behavior, invert| {
        Some(PreTokenizer::Split { pattern: Pattern::Regex(regex.into()), behavior, invert })
    };
    let mut add_prefix_space = config.flag("add_prefix_space")?.unwrap_or(false);
    let (normalizers, first, use_regex) = match recipe {
        Some(Recipe::WordEnds) => {
            (bpe.end_suffix, bpe.unknown) = (WORD_END.into(), find_unknown(&vocab, config)?);
            let decoders = Some(vec![Decoder::Bpe { suffix: WORD_END.into() }]);
            let lowercase = config.own_flag("do_lower_case")?.is_some();
            return with_bert_words(
                Spec { decoders, ..Spec::new(vocab, Model::Bpe(bpe)) },
                lowercase,
                config,
            );
        }
        Some(Recipe::Qwen(pattern)) => {
            (vec![Normalizer::Nfc], split(pattern, SplitBehavior::Isolated, false), false)
        }
        Some(Recipe::Clip) => {
            (bpe.end_suffix, bpe.unknown) = (WORD_END.into(), vocab.find("<|endoftext|>"));
            add_prefix_space = false;
            let spaces =
                Normalizer::Replace { pattern: Pattern::Regex(r"\s+".into()), content: " ".into() };
            let normalizers = vec![Normalizer::Nfc, spaces, Normalizer::Lowercase];
            (normalizers, split(CLIP_PATTERN, SplitBehavior::Removed, true), true)
        }
        Some(Recipe::NeoX) => (vec![Normalizer::Nfc], None, true),
        _ => (vec![], None, true),
    };
    let last = PreTokenizer::ByteLevel { add_prefix_space, use_regex };
    Ok(Spec {
        normalizers,
        pre_tokenizers: first.into_iter().chain([last]).collect(),
        decoders: Some(vec![Decoder::ByteLevel]),
        ..Spec::new(vocab, Model::Bpe(bpe))
    })
}
