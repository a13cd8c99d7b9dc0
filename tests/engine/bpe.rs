use crate::support::*;
use fastrand::Rng;
use std::collections::HashMap;
use subword::{
    ErrorKind, Sample, Spec, TextOptions, Tokenizer, byte_level,
    spec::{Bpe, Merge, Model, PreTokenizer},
};

const LETTERS: &[&str] = &["a", "a", "b", " ", "é", "猫", "犬", "😀"];

/// BPE as the textbook has it: merge the best pair, the leftmost first, until none is left.
fn merge_plainly(mut parts: Vec<String>, ranks: &HashMap<(String, String), usize>) -> Vec<String> {
    loop {
        let rank_at =
            |at: usize| Some((ranks.get(&(parts[at].clone(), parts[at + 1].clone()))?, at));
        let Some((_, at)) = (0..parts.len().saturating_sub(1)).filter_map(rank_at).min() else {
            return parts;
        };
        let right = parts.remove(at + 1);
        parts[at] += &right;
    }
}

/// A random vocabulary. No trainer would make one so odd: merges are out of order, some tokens
/// have several, and some cannot be reached.
pub struct RandomBpe {
    pub spec: Spec,
    tokens: Vec<String>,
    ranks: HashMap<(String, String), usize>,
    is_byte_level: bool,
    ignore_merges: bool,
}

impl RandomBpe {
    pub fn new(random: &mut Rng, letters: &[&str]) -> Self {
        let (is_byte_level, ignore_merges) = (random.bool(), random.bool());
        let mut tokens = symbols(&letters.concat(), is_byte_level);
        tokens.sort();
        tokens.dedup();
        let mut merges = Vec::new();
        let mut learned = symbols(&text_of(random, letters, 300), is_byte_level);
        while learned.len() > 1 && merges.len() < 60 {
            let at = random.usize(..learned.len() - 1);
            let (left, right) = (learned[at].clone(), learned[at + 1].clone());
            let result = format!("{left}{right}");
            if !tokens.contains(&result) {
                tokens.push(result.clone());
            }
            let id =
                |token: &String| tokens.iter().position(|other| other == token).unwrap() as u32;
            merges.push(Merge { left: id(&left), right: id(&right), result: id(&result) });
            learned.splice(at..at + 2, [result]);
        }
        if random.bool() {
            random.shuffle(&mut merges);
        }
        let pair = |merge: &Merge| {
            (tokens[merge.left as usize].clone(), tokens[merge.right as usize].clone())
        };
        let ranks = merges.iter().map(pair).zip(0..).collect();
        let mut spec = Spec::new(
            vocab_of(&tokens),
            Model::Bpe(Bpe { merges, ignore_merges, ..Bpe::default() }),
        );
        if is_byte_level {
            spec.pre_tokenizers =
                vec![PreTokenizer::ByteLevel { add_prefix_space: false, use_regex: false }];
        }
        Self { spec, tokens, ranks, is_byte_level, ignore_merges }
    }

    pub fn encode_plainly(&self, word: &str) -> Vec<String> {
        let parts = symbols(word, self.is_byte_level);
        if self.ignore_merges && self.tokens.contains(&parts.concat()) {
            return vec![parts.concat()];
        }
        merge_plainly(
            parts.into_iter().filter(|part| self.tokens.contains(part)).collect(),
            &self.ranks,
        )
    }
}

fn symbols(text: &str, is_byte_level: bool) -> Vec<String> {
    match is_byte_level {
        true => text.bytes().map(|byte| byte_level::to_char(byte).into()).collect(),
        false => text.chars().map(String::from).collect(),
    }
}

#[test]
fn the_cache_the_seams_and_both_mergers_agree_with_the_textbook() {
    for_seeds(60, |random| {
        let bpe = RandomBpe::new(random, LETTERS);
        let tokenizer = Tokenizer::new(bpe.spec.clone()).unwrap();
        // `?` is not in the vocabulary, so it vanishes and its neighbours meet.
        let letters = [LETTERS, &["?"]].concat();
        for round in 0..150 {
            let text = text_of(random, &letters, if round % 30 == 0 { 100 } else { 7 });
            let wanted = bpe.encode_plainly(&text);
            for offsets in [false, true, false, true] {
                let tokens = tokenize(&tokenizer, &text, TextOptions::default().offsets(offsets));
                assert_eq!(spellings(&tokenizer, &tokens.ids), wanted, "{text}");
            }
        }
    });
}

#[test]
fn nothing_changes_once_the_tokenizer_has_warmed_up() {
    const UNSPACED: &[&str] = &["a", "a", "b", "c", "é", "猫"];
    for_seeds(12, |random| {
        let mut bpe = RandomBpe::new(random, UNSPACED);
        bpe.spec.pre_tokenizers.insert(0, PreTokenizer::WhitespaceSplit);
        let tokenizer = Tokenizer::new(bpe.spec.clone()).unwrap();
        tokenizer.warm_up();
        let words: Vec<_> = (0..4000).map(|_| text_of(random, UNSPACED, 12)).collect();
        let wanted: Vec<_> = words.iter().flat_map(|word| bpe.encode_plainly(word)).collect();
        for offsets in [false, false, true, true] {
            let tokens =
                tokenize(&tokenizer, &words.join(" "), TextOptions::default().offsets(offsets));
            assert!(spellings(&tokenizer, &tokens.ids) == wanted);
        }
    });
}

#[test]
fn text_that_needs_a_missing_unknown_token_is_refused() {
    for_seeds(4, |random| {
        let mut spec = RandomBpe::new(random, &["a"]).spec;
        let Model::Bpe(model) = &mut spec.model else { unreachable!() };
        model.missing_unknown = Some("<unk>".into());
        let tokenizer = Tokenizer::new(spec).unwrap();
        assert_eq!(tokenizer.encode("a?").unwrap_err().kind(), ErrorKind::UnknownText);
        assert_eq!(tokenizer.encode("a").unwrap(), [0]);
    });
}

#[test]
fn spans_are_the_whole_characters_of_each_token() {
    for_seeds(20, |random| {
        let bpe = RandomBpe::new(random, LETTERS);
        let tokenizer = Tokenizer::new(bpe.spec.clone()).unwrap();
        for _ in 0..100 {
            let (text, mut end) = (text_of(random, LETTERS, 12), 0);
            let spans = bpe.encode_plainly(&text).into_iter().map(|token| {
                let start = end;
                end += if bpe.is_byte_level { token.chars().count() } else { token.len() };
                [text.floor_char_boundary(start) as u32, text.ceil_char_boundary(end) as u32]
            });
            let wanted: Vec<_> = spans.collect();
            for _cold_then_cached in 0..2 {
                let options = TextOptions::default().offsets(true);
                assert_eq!(tokenize(&tokenizer, &text, options).spans, wanted, "{text}");
            }
        }
    });
}

#[test]
fn a_huge_word_merged_in_windows_is_as_if_merged_whole() {
    for_seeds(12, |random| {
        let letters = &["a", "a", "a", "b"][..random.usize(1..=4)];
        let tokenizer = Tokenizer::new(RandomBpe::new(random, letters).spec).unwrap();
        let text = text_of(random, letters, 12_000);
        // A dropout too small ever to strike takes the whole word through one heap.
        let sample = Some(Sample::default().seed(1).dropout(f32::MIN_POSITIVE));
        let whole = tokenize(&tokenizer, &text, TextOptions::default().sample(sample));
        assert_eq!(tokenize(&tokenizer, &text, TextOptions::default()), whole);
    });
}

#[test]
fn dropout_keeps_the_text_and_follows_its_seed() {
    let random = &mut Rng::with_seed(1);
    let bpe = RandomBpe::new(random, LETTERS);
    let tokenizer = Tokenizer::new(bpe.spec.clone()).unwrap();
    let text = LETTERS.concat().repeat(5) + &text_of(random, LETTERS, 200);
    let draw = |seed, dropout| {
        let sample = Some(Sample::default().seed(seed).dropout(dropout));
        let tokens = tokenize(&tokenizer, &text, TextOptions::default().sample(sample));
        spellings(&tokenizer, &tokens.ids)
    };
    assert_eq!(draw(1, 0.0), bpe.encode_plainly(&text));
    assert_eq!(draw(1, 1.0), symbols(&text, bpe.is_byte_level));
    assert_eq!(draw(1, 0.9).concat(), symbols(&text, bpe.is_byte_level).concat());
    assert_eq!(draw(1, 0.9), draw(1, 0.9));
    assert_ne!(draw(1, 0.9), draw(2, 0.9));
}

#[test]
fn explained_merges_rebuild_each_token_from_its_symbols() {
    for_seeds(20, |random| {
        let bpe = RandomBpe::new(random, LETTERS);
        let tokenizer = Tokenizer::new(bpe.spec).unwrap();
        let text = text_of(random, LETTERS, 100) + &LETTERS.concat();
        for token in tokenizer.explain(&text, &TextOptions::default(), true).unwrap().tokens {
            let whole = &bpe.tokens[token.id as usize];
            let mut parts = symbols(whole, false);
            for step in token.merges {
                let (at, Merge { left, right, result }) = (step.index as usize, step.merge);
                assert_eq!(parts[at..at + 2], spellings(&tokenizer, &[left, right]));
                parts.splice(at..at + 2, spellings(&tokenizer, &[result]));
            }
            assert_eq!(parts, std::slice::from_ref(whole));
        }
    });
}
