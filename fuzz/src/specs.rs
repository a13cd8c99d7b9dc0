//! Small specs of any shape, over an alphabet so small that their parts meet.

use arbitrary::{Result, Unstructured};
use subword::{byte_level, format, spec::*};

const FRAGMENTS: &[&str] = &[
    "a", "b", "A", " ", "▁", "Ġ", "##", "</w>", "\n", "'s", "1", ".", "é", "\u{301}", "ﬁ", "İ",
    "你", "🦜", "<s>", "<0x61>", "\0", "\u{A0}", "\u{1112}", "\u{1161}",
];

const REGEXES: &[&str] = &[
    patterns::GPT2,
    patterns::LLAMA3,
    patterns::CL100K,
    patterns::O200K,
    r"\s+",
    " {2,}",
    "a*",
    "^|b$",
];

pub fn text(u: &mut Unstructured, most: usize) -> Result<String> {
    (0..u.int_in_range(0..=most)?).map(|_| u.choose(FRAGMENTS).copied()).collect()
}

fn list<T>(
    u: &mut Unstructured,
    most: usize,
    item: fn(&mut Unstructured) -> Result<T>,
) -> Result<Vec<T>> {
    (0..u.int_in_range(0..=most)?).map(|_| item(u)).collect()
}

pub fn spec(u: &mut Unstructured) -> Result<Spec> {
    let mut spec = model(u)?;
    if !matches!(spec.model, Model::SentencePiece(_)) {
        spec.normalizers = list(u, 3, normalizer)?;
        spec.pre_tokenizers = list(u, 3, pre_tokenizer)?;
        spec.decoders = Some(list(u, 4, decoder)?).filter(|decoders| !decoders.is_empty());
        spec.trim_offsets =
            u.arbitrary::<Option<_>>()?.map(|add_prefix_space| TrimOffsets { add_prefix_space });
    }
    spec.add_tokens(list(u, 3, added_token)?).expect("a few tokens can be added");
    Ok(spec)
}

fn model(u: &mut Unstructured) -> Result<Spec> {
    let [byte_fallback, byte_alphabet, first, second] = u.arbitrary()?;
    let mut tokens = vec!["<unk>".to_string()];
    tokens.extend((0..=255).filter(|_| byte_fallback).map(|byte| format!("<0x{byte:02X}>")));
    let bytes = tokens.len();
    tokens.extend((0..=255).filter(|_| byte_alphabet).map(|byte| byte_level::to_char(byte).into()));
    let mut id_of = |token: String| {
        let known = tokens.iter().position(|known| *known == token);
        known.unwrap_or_else(|| (tokens.len(), tokens.push(token)).0) as u32
    };
    let mut merges = Vec::new();
    for _ in 0..u.int_in_range(0..=16)? {
        let (left, right) = (text(u, 2)?, text(u, 2)?);
        if !left.is_empty() && !right.is_empty() {
            merges.push(Merge {
                left: id_of(left.clone()),
                right: id_of(right.clone()),
                result: id_of(left + &right),
            });
        }
    }
    let mut vocab = Vocab::default();
    tokens.iter().for_each(|token| drop(vocab.push(token)));

    let mut random = Unstructured::new(u.bytes(u.len().min(8))?);
    let weights: [u8; 8] = random.arbitrary()?;
    let scores = (0..tokens.len()).map(|id| -f32::from(weights[id % 8] % 16));
    let unknown = u.arbitrary::<bool>()?.then_some(0);
    let model = match u.int_in_range(0..=4)? {
        0 => Model::Bpe(Bpe {
            missing_unknown: None,
            merges,
            unknown,
            byte_fallback,
            fuse_unknown: first,
            ignore_merges: second,
            end_suffix: u.choose(&["", "", "</w>"])?.to_string(),
            ..Bpe::default()
        }),
        1 => Model::WordPiece(WordPiece {
            unknown,
            continuing_prefix: text(u, 1)?,
            max_word_chars: u.int_in_range(0..=20)?,
        }),
        2 => Model::Unigram(Unigram {
            scores: scores.map(f64::from).collect(),
            unknown,
            byte_fallback,
        }),
        3 => Model::WordLevel { unknown },
        _ => {
            use {Algorithm::*, PieceKind::*};
            let kind = |id: usize| match id {
                0 => Unknown,
                _ if id < bytes => Byte,
                _ => *[Control, UserDefined, Unused]
                    .get(usize::from(weights[id % 8] / 16))
                    .unwrap_or(&Normal),
            };
            let model = SentencePiece {
                algorithm: *u.choose(&[Unigram, Bpe, Word, Char])?,
                scores: scores.collect(),
                kinds: (0..tokens.len()).map(kind).collect(),
                byte_fallback,
                whitespace_as_suffix: u.arbitrary()?,
                unlisted: None,
            };
            let rules = SentencePieceNormalizer {
                add_dummy_prefix: first,
                remove_extra_whitespaces: second,
                escape_whitespaces: u.arbitrary()?,
                ..SentencePieceNormalizer::default()
            };
            return Ok(format::sentencepiece_spec(vocab, model, rules, Roles::default()));
        }
    };
    Ok(Spec::new(vocab, model))
}

fn added_token(u: &mut Unstructured) -> Result<AddedToken> {
    let [special, normalized, single_word, lstrip, rstrip] = u.arbitrary()?;
    Ok(AddedToken { id: 0, content: text(u, 3)?, special, normalized, single_word, lstrip, rstrip })
}

fn pattern(u: &mut Unstructured) -> Result<Pattern> {
    Ok(match u.arbitrary()? {
        true => Pattern::Regex(u.choose(REGEXES)?.to_string()),
        false => Pattern::Literal(text(u, 2)?),
    })
}

fn metaspace(u: &mut Unstructured) -> Result<Metaspace> {
    let prepend = *u.choose(&[Prepend::Always, Prepend::First, Prepend::Never])?;
    Ok(Metaspace { replacement: *u.choose(&['▁', ' ', 'a'])?, prepend, split: u.arbitrary()? })
}

fn normalizer(u: &mut Unstructured) -> Result<Normalizer> {
    use Normalizer::*;
    let [a, b, c, d] = u.arbitrary()?;
    Ok(match u.int_in_range(0..=6)? {
        0 => Bert { clean_text: a, space_chinese: b, strip_accents: c, lowercase: d },
        1 => Strip { left: a, right: b },
        2 => Replace { pattern: pattern(u)?, content: text(u, 2)? },
        3 => Prepend(text(u, 2)?),
        _ => u.choose(&[Nfc, Nfd, Nfkc, Nfkd, Lowercase, StripAccents, Nmt, ByteLevel])?.clone(),
    })
}

fn pre_tokenizer(u: &mut Unstructured) -> Result<PreTokenizer> {
    use {PreTokenizer::*, SplitBehavior::*};
    let [a, b] = u.arbitrary()?;
    let behavior =
        *u.choose(&[Removed, Isolated, MergedWithPrevious, MergedWithNext, Contiguous])?;
    Ok(match u.int_in_range(0..=7)? {
        0 => ByteLevel { add_prefix_space: a, use_regex: b },
        1 => Metaspace(metaspace(u)?),
        2 => Split { pattern: pattern(u)?, behavior, invert: a },
        3 => Punctuation(behavior),
        4 => Digits { individual: a },
        5 => FixedLength(u.int_in_range(1..=4)?),
        _ => u
            .choose(&[Bert, Whitespace, WhitespaceSplit, CharDelimiter('b'), UnicodeScripts])?
            .clone(),
    })
}

fn decoder(u: &mut Unstructured) -> Result<Decoder> {
    use Decoder::*;
    Ok(match u.int_in_range(0..=8)? {
        0 => WordPiece { prefix: text(u, 1)?, cleanup: u.arbitrary()? },
        1 => Metaspace(metaspace(u)?),
        2 => Bpe { suffix: text(u, 1)? },
        3 => Ctc { pad_token: text(u, 1)?, word_delimiter: text(u, 1)?, cleanup: u.arbitrary()? },
        4 => Replace { pattern: pattern(u)?, content: text(u, 2)? },
        5 => Strip {
            content: *u.choose(&[' ', '▁', 'a'])?,
            start: u.int_in_range(0..=2)?,
            stop: u.int_in_range(0..=2)?,
        },
        _ => u.choose(&[ByteLevel, ByteFallback, Fuse])?.clone(),
    })
}
