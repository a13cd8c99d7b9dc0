use crate::support::*;
use fastrand::Rng;
use subword::{
    Sample, Spec, TextOptions, Tokenizer,
    spec::{Algorithm, Model, PieceKind, SentencePiece, Unigram, WordPiece},
};

const LETTERS: &[&str] = &["a", "b", "é", "猫"];

fn random_tokens(random: &mut Rng, count: usize) -> Vec<String> {
    let mut tokens: Vec<_> = (0..count).map(|_| text_of(random, LETTERS, 3)).collect();
    tokens.retain(|token| !token.is_empty());
    tokens
}

fn distinct(mut tokens: Vec<String>) -> Vec<String> {
    tokens.sort();
    tokens.dedup();
    tokens
}

/// WordPiece as the textbook has it.
fn take_longest(word: &str, prefix: &str, tokens: &[String]) -> Option<Vec<String>> {
    if word.is_empty() {
        return Some(Vec::new());
    }
    let spelled = |len| Some((format!("{prefix}{}", word.get(..len)?), len));
    let (token, len) =
        (1..=word.len()).rev().filter_map(spelled).find(|(token, _)| tokens.contains(token))?;
    Some([vec![token], take_longest(&word[len..], "##", tokens)?].concat())
}

#[test]
fn wordpiece_takes_the_longest_token_or_gives_up_on_the_word() {
    for_seeds(20, |random| {
        let continuing = random_tokens(random, 20).into_iter().map(|token| format!("##{token}"));
        let tokens = [
            vec!["[UNK]".into()],
            distinct([random_tokens(random, 20), continuing.collect()].concat()),
        ]
        .concat();
        let model =
            WordPiece { unknown: Some(0), continuing_prefix: "##".into(), max_word_chars: 8 };
        let tokenizer =
            Tokenizer::new(Spec::new(vocab_of(&tokens), Model::WordPiece(model))).unwrap();
        for _ in 0..200 {
            let word = text_of(random, LETTERS, 10);
            let wanted = take_longest(&word, "", &tokens).filter(|_| word.chars().count() <= 8);
            let ids = tokenize(&tokenizer, &word, TextOptions::default()).ids;
            assert_eq!(spellings(&tokenizer, &ids), wanted.unwrap_or(vec!["[UNK]".into()]));
        }
    });
}

pub fn random_unigram(random: &mut Rng, letters: &[&str]) -> Spec {
    let longer = (0..40).map(|_| text_of(random, letters, 3)).filter(|token| !token.is_empty());
    let singles = letters.concat().chars().map(String::from).collect();
    let tokens = distinct([singles, longer.collect::<Vec<_>>()].concat());
    let scores = tokens.iter().map(|_| -1.0 - 3.0 * random.f64()).collect();
    Spec::new(
        vocab_of(&tokens),
        Model::Unigram(Unigram { scores, unknown: None, byte_fallback: false }),
    )
}

/// Every way to spell `text`, with its score, the best first.
fn all_spellings(text: &str, spec: &Spec) -> Vec<(Vec<u32>, f64)> {
    let Model::Unigram(model) = &spec.model else { unreachable!() };
    let mut ways = if text.is_empty() { vec![(Vec::new(), 0.0)] } else { Vec::new() };
    for (id, token) in spec.vocab.iter() {
        for (ids, score) in
            text.strip_suffix(token).map_or(Vec::new(), |rest| all_spellings(rest, spec))
        {
            ways.push(([ids, vec![id]].concat(), score + model.scores[id as usize]));
        }
    }
    ways.sort_by(|a, b| b.1.total_cmp(&a.1));
    ways
}

#[test]
fn unigram_finds_the_best_spellings() {
    for_seeds(20, |random| {
        let spec = random_unigram(random, LETTERS);
        let tokenizer = Tokenizer::new(spec.clone()).unwrap();
        for _ in 0..30 {
            let text = text_of(random, LETTERS, 8);
            let all = all_spellings(&text, &spec);
            let ids = tokenize(&tokenizer, &text, TextOptions::default()).ids;
            assert!(all.contains(&(ids, all[0].1)), "{text}");
            let best = tokenizer.n_best(&text, 5).unwrap();
            assert!(best.iter().all(|way| all.contains(way)), "{text}");
            assert!(best.iter().map(|way| way.1).eq(all.iter().take(5).map(|way| way.1)), "{text}");
        }
    });
}

/// The Viterbi algorithm as SentencePiece has it: one `f32` sum, and of equal scores the first.
fn best_in_f32(text: &str, tokens: &[String], scores: &[f32]) -> Vec<u32> {
    let mut best = vec![None::<(f32, usize)>; text.len() + 1];
    best[0] = Some((0.0, 0));
    for (at, _) in text.char_indices() {
        for (id, token) in
            tokens.iter().enumerate().filter(|(_, token)| text[at..].starts_with(*token))
        {
            let (score, kept) = (best[at].unwrap().0 + scores[id], &mut best[at + token.len()]);
            if kept.is_none_or(|(other, _)| score > other) {
                *kept = Some((score, id));
            }
        }
    }
    let (mut ids, mut end) = (Vec::new(), text.len());
    while end > 0 {
        let id = best[end].unwrap().1;
        ids.insert(0, id as u32);
        end -= tokens[id].len();
    }
    ids
}

#[test]
fn remembered_words_follow_the_rounding_of_a_whole_sentence() {
    for_seeds(10, |random| {
        let led = random_tokens(random, 10).into_iter().map(|token| format!(" {token}"));
        let singles = [LETTERS, &[" ", "<unk>"]].concat().into_iter().map(String::from);
        let tokens = distinct(led.chain(singles).chain(random_tokens(random, 20)).collect());
        // Near ties are common, and a long sum rounds them either way.
        let score = |token: &String| {
            -(token.chars().count() as f32) - [0.004, 2.0][random.usize(..2)] * random.f32()
        };
        let scores: Vec<_> = tokens.iter().map(score).collect();
        let kind =
            |token: &String| if token == "<unk>" { PieceKind::Unknown } else { PieceKind::Normal };
        let model = SentencePiece {
            algorithm: Algorithm::Unigram,
            scores: scores.clone(),
            kinds: tokens.iter().map(kind).collect(),
            byte_fallback: false,
            whitespace_as_suffix: false,
            unlisted: None,
        };
        let tokenizer =
            Tokenizer::new(Spec::new(vocab_of(&tokens), Model::SentencePiece(model))).unwrap();
        let text: String = (0..8000).map(|_| format!(" {}", text_of(random, LETTERS, 4))).collect();
        assert!(tokenizer.encode(&text).unwrap() == best_in_f32(&text, &tokens, &scores));
    });
}

#[test]
fn unigram_draws_each_spelling_as_often_as_it_is_probable() {
    const DRAWS: u64 = 4000;
    let spec = random_unigram(&mut Rng::with_seed(1), &["a", "b"]);
    let tokenizer = Tokenizer::new(spec.clone()).unwrap();
    let draw = |seed| {
        let sample = Some(Sample::default().seed(seed).alpha(0.5));
        tokenize(&tokenizer, "abab", TextOptions::default().sample(sample)).ids
    };
    let draws: Vec<_> = (0..DRAWS).map(draw).collect();
    let all = all_spellings("abab", &spec);
    let total: f64 = all.iter().map(|way| (0.5 * way.1).exp()).sum();
    assert!(all.len() > 3);
    for (ids, score) in all {
        let share = draws.iter().filter(|drawn| **drawn == ids).count() as f64 / DRAWS as f64;
        assert!(
            (share - (0.5 * score).exp() / total).abs() < 0.03,
            "{ids:?} came {share} of the time"
        );
    }
}
