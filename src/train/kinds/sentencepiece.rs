//! SentencePiece's four kinds, which read raw sentences and keep each space as `▁`.

use super::job::Job;
use crate::{
    Result, Spec, format,
    spec::{Algorithm, Normalizer, PieceKind, SentencePiece, SentencePieceNormalizer},
    train::{
        bpe, charsmap,
        counts::WordCounts,
        options::{Kind, Options},
        spans::SPACE,
        spelling::{BREAK, CharArray, Spelling, common_chars},
        steps::Pace,
        unigram,
        vocabulary::Vocabulary,
    },
};
use alloc::{vec, vec::Vec};

/// The ids of the learned pieces, with their scores.
type Scores = Vec<(u32, f64)>;

pub(super) fn normalizer(options: &Options, vocabulary: &Vocabulary) -> Result<Normalizer> {
    let user_defined = vocabulary.reserved.iter().filter(|r| r.kind == PieceKind::UserDefined);
    Ok(Normalizer::SentencePiece(SentencePieceNormalizer {
        name: charsmap::name(options.rules(), options.lowercases()),
        charsmap: charsmap::compile(options.rules(), options.lowercases())?,
        protected: user_defined.map(|reserved| reserved.token.clone()).collect(),
        add_dummy_prefix: options.sentencepiece.add_dummy_prefix,
        remove_extra_whitespaces: options.sentencepiece.remove_extra_whitespaces,
        escape_whitespaces: true,
        whitespace_as_suffix: false,
    }))
}

pub(super) async fn learn(mut job: Job, words: WordCounts, pace: &Pace) -> Result<Spec> {
    let (algorithm, learned) = match job.options.kind {
        Kind::Unigram => (Algorithm::Unigram, learn_unigram(&mut job, words, pace).await?),
        Kind::Word => (Algorithm::Word, learn_words(&mut job, &words, pace).await?),
        Kind::Char => (Algorithm::Char, learn_chars(&mut job, &words, pace).await?),
        _ => (Algorithm::Bpe, learn_bpe(&mut job, words, pace).await?),
    };
    let vocab = job.vocabulary.finish()?;
    let mut model = SentencePiece {
        algorithm,
        scores: vec![0.0; vocab.len() as usize],
        kinds: vec![PieceKind::Normal; vocab.len() as usize],
        byte_fallback: job.options.has_byte_pieces(),
        whitespace_as_suffix: false,
        unlisted: None,
    };
    for reserved in &job.vocabulary.reserved {
        model.kinds[reserved.id as usize] = reserved.kind;
    }
    for (id, score) in learned {
        model.scores[id as usize] = unigram::rounded(score) as f32;
    }
    let Some(Normalizer::SentencePiece(normalizer)) = job.normalizers.pop() else {
        unreachable!("`normalizer` made the only one")
    };
    Ok(format::sentencepiece_spec(vocab, model, normalizer, job.vocabulary.roles))
}

async fn learn_bpe(job: &mut Job, words: WordCounts, pace: &Pace) -> Result<Scores> {
    let mut chars = Vec::new();
    let mut ids = CharArray::new(BREAK);
    for (c, _) in alphabet(job, &words, pace).await? {
        *ids.entry(c) = job.vocabulary.add(c.encode_utf8(&mut [0; 4]))?;
        chars.push(ids.get(c));
    }
    let spell =
        |word: &str, symbols: &mut Vec<u32>| symbols.extend(word.chars().map(|c| ids.get(c)));
    let spelling = Spelling::new(words, pace, spell).await;
    let longest = job.options.longest_piece();
    let merges = bpe::learn(spelling, &mut job.vocabulary, "", longest, pace).await?;
    // The file has no list of merges: the order of the scores is theirs.
    let ranked = merges.iter().map(|merge| merge.result).chain(chars);
    Ok(ranked.zip((0..).map(|rank: i32| f64::from(-rank))).collect())
}

async fn learn_unigram(job: &mut Job, words: WordCounts, pace: &Pace) -> Result<Scores> {
    let chars: Vec<char> = alphabet(job, &words, pace).await?.iter().map(|&(c, _)| c).collect();
    let (size, longest) = (job.vocabulary.room(), job.options.longest_piece());
    let pieces = unigram::learn(words, &chars, size, longest, pace).await;
    pieces.into_iter().map(|(token, score)| Ok((job.vocabulary.add(&token)?, score))).collect()
}

async fn learn_words(job: &mut Job, words: &WordCounts, pace: &Pace) -> Result<Scores> {
    job.vocabulary.require_room(1, "a word")?;
    let total = words.iter().map(|(_, count)| count).sum();
    let longest = job.options.longest_piece() as usize;
    let usable =
        |(word, _): &(&str, u64)| word.chars().nth(longest).is_none() && !word.contains('\0');
    let mut scores = Vec::new();
    for (word, count) in words.iter().filter(usable).take(job.vocabulary.room()) {
        scores.push((job.vocabulary.add(word)?, log_share(count, total)));
        pace.worked(word.len()).await;
    }
    Ok(scores)
}

async fn learn_chars(job: &mut Job, words: &WordCounts, pace: &Pace) -> Result<Scores> {
    let chars = alphabet(job, words, pace).await?;
    let total = chars.iter().map(|&(_, count)| count).sum();
    let add = |(c, count): (char, u64)| {
        Ok((job.vocabulary.add(c.encode_utf8(&mut [0; 4]))?, log_share(count, total)))
    };
    chars.into_iter().map(add).collect()
}

/// The characters that get a piece of their own, with their counts.
async fn alphabet(job: &Job, words: &WordCounts, pace: &Pace) -> Result<Vec<(char, u64)>> {
    let mut chars = common_chars(words, job.options.coverage(), pace).await;
    // Spelled in bytes, it would decode as itself and not as a space. So it is always there.
    if !job.vocabulary.contains(SPACE.encode_utf8(&mut [0; 4])) {
        let space = chars.iter().position(|&(c, _)| c == SPACE).map(|at| chars.remove(at));
        chars.insert(0, space.unwrap_or((SPACE, 1)));
    }
    // Where nothing is lost by it and no coverage was asked for, the rarest make way.
    if job.options.has_byte_pieces() && job.options.character_coverage.is_none() {
        chars.truncate(job.vocabulary.room().max(1));
    }
    job.vocabulary
        .require_room(chars.len(), "characters; a lower character coverage needs fewer")?;
    Ok(chars)
}

fn log_share(count: u64, total: u64) -> f64 {
    libm::log(count as f64 / total as f64)
}
