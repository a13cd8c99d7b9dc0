//! Bare vocabularies: vocab.txt, vocab.json with merges.txt, and `{token: id}` alone.
//!
//! They state no pipeline, so each gets the one that transformers gives its family.

use super::{
    ReadOptions, Within, detect,
    folder::{Config, Family},
    json::Reader,
    vocabulary::{MergeBuilder, read_map},
};
use crate::{
    Result,
    error::bail,
    spec::{
        Bpe, Decoder, Model, Normalizer, Pattern, PreTokenizer, Spec, SplitBehavior, Vocab,
        WordPiece, patterns,
    },
};
use alloc::vec;

const CLIP_PATTERN: &str = r"'s|'t|'re|'ve|'m|'ll|'d|[\p{L}]+|[\p{N}]|[^\s\p{L}\p{N}]+";

/// A token on each line, whose number is its id.
#[inline(never)]
pub fn read_txt(file: &[u8], config: &Config, options: &ReadOptions) -> Result<Spec> {
    let (mut vocab, mut first_blank) = (Vocab::default(), None);
    for (number, line) in detect::lines(detect::text(file.trim_ascii_end())?) {
        let token = line.trim_ascii_end();
        vocab.push(token)?;
        first_blank = first_blank.or(token.is_empty().then_some(number));
    }
    let unknown = find_unknown(&vocab, config)?;
    if unknown.is_none() && options.model.is_none() {
        bail!(
            InvalidFile,
            "this is no tokenizer file that is known: as a vocab.txt it lacks a line [UNK]. \
             For a model's name or a path, use fromPretrained"
        );
    }
    if let Some(line) = first_blank {
        bail!(
            InvalidFile,
            "line {line} is empty, and a token's id is its line's number: delete the line, \
             or keep its id with a placeholder such as [unused]"
        );
    }
    without_merges(vocab, options.model.as_deref().unwrap_or("wordpiece"), config, options)
}

pub fn read_json(
    file: &[u8],
    merges: Option<&[u8]>,
    config: &Config,
    options: &ReadOptions,
) -> Result<Spec> {
    let mut reader = Reader::new(file);
    let vocab = read_map(&mut reader).within("as a {token: id} JSON")?;
    reader.finish()?;
    match (merges, options.model.as_deref()) {
        (Some(_), _) if options.lowercase.is_some() => {
            bail!(InvalidArgument, "the option lowercase is not for BPE: leave it out")
        }
        (Some(merges), None | Some("bpe" | "byte-bpe")) => byte_level_bpe(vocab, merges, config),
        (None, None) if config.family() == Some(Family::Speech) => speech(vocab, config),
        (_, model) => without_merges(vocab, model.unwrap_or("bpe"), config, options),
    }
}

fn without_merges(
    vocab: Vocab,
    model: &str,
    config: &Config,
    options: &ReadOptions,
) -> Result<Spec> {
    let unknown = find_unknown(&vocab, config)?;
    let (stage, decoders) = match &*model.to_ascii_lowercase() {
        "wordpiece" => return word_piece(vocab, unknown, config, options),
        "word" | "wordlevel" => (PreTokenizer::Whitespace, None),
        "char" => (PreTokenizer::FixedLength(1), Some(vec![Decoder::Fuse])),
        _ => bail!(
            InvalidArgument,
            "a bare vocabulary does not say how to tokenize. For BPE, give fromFiles its merges.txt \
             too; otherwise set the option model to \"wordpiece\", \"word\" or \"char\""
        ),
    };
    let normalizers = options.lowercase.filter(|&yes| yes).map(|_| Normalizer::Lowercase);
    Ok(Spec {
        normalizers: normalizers.into_iter().collect(),
        pre_tokenizers: vec![stage],
        decoders,
        ..Spec::new(vocab, Model::WordLevel { unknown })
    })
}

fn find_unknown(vocab: &Vocab, config: &Config) -> Result<Option<u32>> {
    let stated = config.stated_token("unk_token")?;
    let spellings = stated.iter().map(|token| &*token.content).chain(["[UNK]", "<unk>", "<UNK>"]);
    Ok(spellings.into_iter().find_map(|token| vocab.find(token)))
}

fn word_piece(
    vocab: Vocab,
    unknown: Option<u32>,
    config: &Config,
    options: &ReadOptions,
) -> Result<Spec> {
    let settings = config.settings();
    let stated =
        options.lowercase.or(settings.get("do_lower_case").optional(|field| field.flag())?);
    let lowercase = stated.unwrap_or_else(|| is_lower_case(&vocab));
    let model = WordPiece { unknown, continuing_prefix: "##".into(), max_word_chars: 100 };
    Ok(Spec {
        normalizers: vec![Normalizer::Bert {
            clean_text: true,
            space_chinese: settings.get("tokenize_chinese_chars").flag_or(true)?,
            strip_accents: settings.get("strip_accents").flag_or(lowercase)?,
            lowercase,
        }],
        pre_tokenizers: vec![PreTokenizer::Bert],
        decoders: Some(vec![Decoder::WordPiece { prefix: "##".into(), cleanup: true }]),
        ..Spec::new(vocab, Model::WordPiece(model))
    })
}

/// Markers such as `[CLS]` and `<S>` are not words.
#[inline(never)]
fn is_lower_case(vocab: &Vocab) -> bool {
    let mut words = vocab.iter().filter(|(_, token)| !token.starts_with(['[', '<']));
    words.all(|(_, word)| word.chars().all(|c| c.to_lowercase().next() == Some(c)))
}

/// Wav2Vec2's: a token for each letter, and `|` for a space.
fn speech(vocab: Vocab, config: &Config) -> Result<Spec> {
    let settings = config.settings();
    if settings.get("do_lower_case").flag_or(false)? {
        bail!(Unsupported, "do_lower_case is not supported for a speech model's vocabulary");
    }
    let spelling = |key, default: &str| -> Result<_> {
        Ok(config.stated_token(key)?.map_or(default.into(), |token| token.content))
    };
    let word_delimiter = spelling("word_delimiter_token", "|")?;
    let space = Pattern::Literal(" ".into());
    Ok(Spec {
        normalizers: vec![Normalizer::Replace { pattern: space, content: word_delimiter.clone() }],
        decoders: Some(vec![Decoder::Ctc {
            pad_token: spelling("pad_token", "<pad>")?,
            word_delimiter,
            cleanup: false,
        }]),
        ..without_merges(vocab, "char", config, &ReadOptions::default())?
    })
}

#[inline(never)]
fn byte_level_bpe(vocab: Vocab, merges: &[u8], config: &Config) -> Result<Spec> {
    if vocab.find("Ġ").is_none() {
        bail!(
            Unsupported,
            "this BPE vocabulary has no Ġ, so it is not byte-level and its pipeline is unknown: \
             use the model's tokenizer.json"
        );
    }
    let mut builder = MergeBuilder::new(&vocab, "");
    let merges = detect::content(merges).and_then(detect::text).within("merges.txt")?;
    if merges.trim_ascii().is_empty() {
        bail!(InvalidFile, "merges.txt: the file is empty; get the file again");
    }
    for (number, line) in detect::lines(merges).filter(|(_, line)| !line.trim_ascii().is_empty()) {
        builder.push_line(line.trim_ascii()).within(format_args!("merges.txt: line {number}"))?;
    }
    let mut bpe = Bpe { merges: builder.merges, ..Bpe::default() };

    let split = |regex: &str, behavior, invert| {
        Some(PreTokenizer::Split { pattern: Pattern::Regex(regex.into()), behavior, invert })
    };
    let marks_word_ends = || vocab.find("Ġ</w>").map(|_| Family::Clip);
    let (normalizers, first, use_regex) = match config.family().or_else(marks_word_ends) {
        Some(Family::Qwen) => {
            let pattern = patterns::LLAMA3.replace("{1,3}", "");
            (vec![Normalizer::Nfc], split(&pattern, SplitBehavior::Isolated, false), false)
        }
        Some(Family::Clip) => {
            (bpe.end_suffix, bpe.unknown) = ("</w>".into(), vocab.find("<|endoftext|>"));
            let spaces =
                Normalizer::Replace { pattern: Pattern::Regex(r"\s+".into()), content: " ".into() };
            let normalizers = vec![Normalizer::Nfc, spaces, Normalizer::Lowercase];
            (normalizers, split(CLIP_PATTERN, SplitBehavior::Removed, true), true)
        }
        _ => (vec![], None, true),
    };
    let add_prefix_space = config.settings().get("add_prefix_space").flag_or(false)?;
    let last = PreTokenizer::ByteLevel { add_prefix_space, use_regex };
    Ok(Spec {
        normalizers,
        pre_tokenizers: first.into_iter().chain([last]).collect(),
        decoders: Some(vec![Decoder::ByteLevel]),
        ..Spec::new(vocab, Model::Bpe(bpe))
    })
}
