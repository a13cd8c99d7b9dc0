//! llama.cpp's four kinds of tokenizer, each in our stages.

use super::{
    metadata::{Metadata, kind},
    pre_tokenizers::{self as pre, Row},
    tokens::{GGML, Tokens},
};
use crate::{
    Result,
    error::{bail, error},
    format::{
        json::Quoted,
        sentencepiece::{check, piece_decoders},
        vocabulary::MergeBuilder,
    },
    spec::{
        Algorithm, Bpe, Decoder, Merge, Metaspace, Model, Normalizer, Pattern, PieceKind,
        PreTokenizer, Prepend, SentencePiece, SentencePieceNormalizer, Spec, SplitBehavior,
        Unigram, Vocab, WordPiece, byte_of_token,
    },
};
use alloc::{format, string::String, vec, vec::Vec};

/// SentencePiece's BPE, which llama.cpp calls `llama`.
pub fn sentencepiece(file: &Metadata, tokens: Tokens, unknown: Option<u32>) -> Result<Spec> {
    let Tokens { vocab, mut kinds, scores } = tokens;
    let byte_fallback = vocab.iter().filter_map(|(_, text)| byte_of_token(text)).count() == 256;
    for ((id, text), kind) in vocab.iter().zip(&mut kinds) {
        *kind = match *kind {
            _ if unknown == Some(id) => PieceKind::Unknown,
            _ if byte_fallback && byte_of_token(text).is_some() => PieceKind::Byte,
            PieceKind::Control => PieceKind::Control,
            // llama.cpp lets any of the others merge.
            _ => PieceKind::Normal,
        };
    }
    let add_dummy_prefix = file.flag([GGML, "add_space_prefix"])?.unwrap_or(true);
    let rules = SentencePieceNormalizer {
        add_dummy_prefix,
        escape_whitespaces: true,
        ..SentencePieceNormalizer::default()
    };
    let (algorithm, whitespace_as_suffix) = (Algorithm::Bpe, false);
    let model = SentencePiece {
        algorithm,
        scores,
        kinds,
        byte_fallback,
        whitespace_as_suffix,
        unlisted: None,
    };
    check(&vocab, &model)?;
    Ok(Spec {
        normalizers: vec![Normalizer::SentencePiece(rules)],
        // Unlike sentencepiece's own decoding, these keep control tokens.
        decoders: Some(piece_decoders(add_dummy_prefix)),
        ..Spec::new(vocab, Model::SentencePiece(model))
    })
}

/// The row of a BPE file's pre-tokenizer.
pub fn pre_tokenizer(name: &str) -> Result<&'static Row> {
    const FIX: &str = "open the model's tokenizer.json";
    if name.is_empty() {
        // llama.cpp guesses, and warns that its ids will be wrong.
        bail!(InvalidFile, "{GGML}pre is missing, so nothing says how to split text: {FIX}");
    }
    let unknown = || error!(Unsupported, "the pre-tokenizer {} is not known: {FIX}", Quoted(name));
    pre::find(name).ok_or_else(unknown)
}

#[inline(never)]
pub fn bpe(file: &Metadata, vocab: Vocab, row: &Row, unknown: Option<u32>) -> Result<Spec> {
    let has = |flag| row.flags & flag != 0;
    let lines = file.get([GGML, "merges"], &[kind::STRING], true)?;
    let mut merges = MergeBuilder::new(&vocab, "");
    for line in lines.ok_or_else(|| error!(InvalidFile, "{GGML}merges is missing"))? {
        // The left token may itself be a space.
        let line = line?;
        if let Some(at) = line.bytes().skip(1).position(|byte| byte == b' ') {
            merges.push(&line[..at + 1], &line[at + 2..])?;
        }
    }
    let model = Bpe {
        merges: without_repeats(merges.merges, vocab.len()),
        ignore_merges: has(pre::IGNORES_MERGES),
        byte_fallback: has(pre::PLAIN_TEXT) && !has(pre::UNCASED),
        unknown: unknown.filter(|_| has(pre::UNCASED)),
        ..Bpe::default()
    };
    let mut spec = Spec::new(vocab, Model::Bpe(model));
    spec.normalizers.extend(row.replace.map(|[pattern, content]| replace(pattern, content)));
    let mut decoders = vec![Decoder::ByteFallback, Decoder::Fuse];
    if has(pre::UNCASED) {
        spec.normalizers.push(Normalizer::Lowercase);
    }
    if has(pre::ESCAPES_SPACES) {
        let scheme = file.text([GGML, "metaspace.prepend_scheme"])?;
        let prepend = if scheme == Some("first") { Prepend::First } else { Prepend::Never };
        spec.pre_tokenizers.push(PreTokenizer::Metaspace(metaspace(prepend, false)));
        decoders = piece_decoders(prepend == Prepend::First);
    }
    row.patterns.iter().for_each(|pattern| spec.pre_tokenizers.push(isolate(pattern)));
    if !has(pre::PLAIN_TEXT) {
        spec.pre_tokenizers
            .push(PreTokenizer::ByteLevel { add_prefix_space: false, use_regex: false });
        decoders = vec![Decoder::ByteLevel];
    }
    Ok(Spec { decoders: Some(decoders), ..spec })
}

/// Of a merge that is listed twice, llama.cpp takes the first rank, and tokenizers the last.
#[inline(never)]
fn without_repeats(mut merges: Vec<Merge>, tokens: u32) -> Vec<Merge> {
    // The merges that make each token, as a linked list: a left id, and the link before. 0 ends it.
    let (mut latest, mut links) = (vec![0; tokens as usize], vec![[0; 2]]);
    merges.retain(|merge| {
        let latest = &mut latest[merge.result as usize];
        let mut link = *latest;
        while link != 0 && links[link as usize][0] != merge.left {
            link = links[link as usize][1];
        }
        if link == 0 {
            links.push([merge.left, core::mem::replace(latest, links.len() as u32)]);
        }
        link == 0
    });
    merges
}

/// WordPiece, which llama.cpp calls `bert`.
#[inline(never)]
pub fn wordpiece(file: &Metadata, tokens: &Tokens, unknown: Option<u32>) -> Result<Spec> {
    // The file marks the starts of words with `▁`, where BERT marks the other pieces with `##`.
    let mut vocab = Vocab::default();
    for ((_, text), &kind) in tokens.vocab.iter().zip(&tokens.kinds) {
        let is_marker = matches!(kind, PieceKind::Control | PieceKind::UserDefined)
            || text.starts_with('[') && text.ends_with(']');
        match text.strip_prefix('▁') {
            _ if is_marker || text.starts_with("▁##") => vocab.push(text)?,
            Some(start) if !start.is_empty() => vocab.push(start)?,
            _ => vocab.push(&format!("##{text}"))?,
        };
    }
    let prefix = String::from("##");
    let model = WordPiece { unknown, continuing_prefix: prefix.clone(), max_word_chars: u32::MAX };

    let stated = file.flag([GGML, "normalizer.lowercase"])?;
    let lowercase = stated.unwrap_or(true);
    let mut normalizers = Vec::new();
    if file.flag([GGML, "normalizer.strip_accents"])?.unwrap_or(lowercase) {
        // llama.cpp keeps only the first character of a decomposition, even of a Hangul syllable.
        // A NUL shields those that were in the text already. Versions that know of these keys
        // drop all marks.
        let marks = if stated.is_some() { "" } else { r"\p{M}" };
        normalizers.extend([
            replace(&format!(r"(?=[{marks}\u1161-\u11C2])"), "\0"),
            Normalizer::Nfd,
            replace(r"[\p{M}\u1161-\u11C2](?<!\0.)", ""),
        ]);
    }
    normalizers.push(replace(r"[\p{Cc}\p{Cf}\p{Co}\uFFFD&&\S]+", ""));
    normalizers.extend(lowercase.then_some(Normalizer::Lowercase));
    let alone = concat!(
        r"[\p{P}!-/:-@\[-`{-~\u3400-\u4DBF\u4E00-\u9FFF\uF900-\uFAFF",
        r"\x{20000}-\x{2A6DF}\x{2A700}-\x{2B81F}\x{2B920}-\x{2CEAF}\x{2F800}-\x{2FA1F}]",
    );
    Ok(Spec {
        normalizers,
        pre_tokenizers: vec![PreTokenizer::WhitespaceSplit, isolate(alone)],
        decoders: Some(vec![Decoder::WordPiece { prefix, cleanup: true }]),
        ..Spec::new(vocab, Model::WordPiece(model))
    })
}

/// Unigram, which llama.cpp calls `t5`. It normalises as sentencepiece, but sums as tokenizers.
#[inline(never)]
pub fn unigram(file: &Metadata, tokens: Tokens, unknown: Option<u32>) -> Result<Spec> {
    let charsmap = file.get([GGML, "precompiled_charsmap"], &[kind::U8, kind::I8], true)?;
    let squeezes = file.flag([GGML, "remove_extra_whitespaces"])?.unwrap_or(false);
    let adds_prefix = squeezes || file.flag([GGML, "add_space_prefix"])?.unwrap_or(false);
    let rules = SentencePieceNormalizer {
        charsmap: charsmap.map_or(Vec::new(), |map| map.bytes.into()),
        add_dummy_prefix: adds_prefix,
        remove_extra_whitespaces: squeezes,
        ..SentencePieceNormalizer::default()
    };
    let nfc = file.flag([GGML, "normalizer.nfc"])?.filter(|&nfc| nfc).map(|_| Normalizer::Nfc);

    let Tokens { vocab, kinds, scores } = tokens;
    let learned = scores.iter().zip(&kinds).filter(|(_, kind)| **kind == PieceKind::Normal);
    let lowest = learned.fold(0.0, |lowest, (&score, _)| score.min(lowest));
    let scores = scores.iter().zip(&kinds).map(|(&score, kind)| match kind {
        PieceKind::Normal | PieceKind::Unused => f64::from(score),
        PieceKind::UserDefined => 0.0,
        _ => f64::from(lowest),
    });
    let model = Unigram { scores: scores.collect(), unknown, byte_fallback: false };
    // Where no token has a space inside it, words can be encoded apart, and so cached.
    let has_words = vocab.iter().zip(&kinds).all(|((_, text), kind)| {
        *kind == PieceKind::Control || text.chars().skip(1).all(|c| c != '▁')
    });
    let split = has_words && vocab.find("▁").is_some();
    let prepend = if adds_prefix { Prepend::Always } else { Prepend::Never };
    Ok(Spec {
        normalizers: nfc.into_iter().chain([Normalizer::SentencePiece(rules)]).collect(),
        pre_tokenizers: vec![PreTokenizer::Metaspace(metaspace(Prepend::Never, split))],
        decoders: Some(vec![Decoder::Metaspace(metaspace(prepend, split))]),
        ..Spec::new(vocab, Model::Unigram(model))
    })
}

fn metaspace(prepend: Prepend, split: bool) -> Metaspace {
    Metaspace { replacement: '▁', prepend, split }
}

#[inline(never)]
fn replace(pattern: &str, content: &str) -> Normalizer {
    Normalizer::Replace { pattern: Pattern::Regex(pattern.into()), content: content.into() }
}

#[inline(never)]
fn isolate(pattern: &str) -> PreTokenizer {
    let pattern = Pattern::Regex(pattern.into());
    PreTokenizer::Split { pattern, behavior: SplitBehavior::Isolated, invert: false }
}
