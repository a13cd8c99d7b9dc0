//! BPE as the textbook has it, which the fast trainer must match merge for merge.

use crate::{seeded, tokens, train};
use proptest::prelude::*;
use std::{cmp::Reverse, collections::BTreeMap};
use subword::train::{Kind, Normalization, Options};

/// Recounts every pair before each merge. `vocab` starts with all that is not learned.
fn plain_bpe(mut words: Vec<Vec<String>>, vocab: &mut Vec<String>, size: usize, longest: usize) {
    let bare = |token: &str| token.trim_start_matches("##").to_owned();
    while vocab.len() < size {
        let id = |token: &String| vocab.iter().position(|known| known == token).unwrap();
        let mut counts = BTreeMap::new();
        for pair in words.iter().flat_map(|word| word.windows(2)) {
            if (bare(&pair[0]) + &bare(&pair[1])).chars().count() <= longest {
                *counts.entry((id(&pair[0]), id(&pair[1]))).or_insert(0) += 1;
            }
        }
        let commonest = counts.into_iter().max_by_key(|&(pair, count)| (count, Reverse(pair)));
        let Some(((left, right), _)) = commonest else { return };
        let pair = [vocab[left].clone(), vocab[right].clone()];
        let joined = pair[0].clone() + &bare(&pair[1]);
        for word in &mut words {
            while let Some(at) = word.windows(2).position(|neighbours| neighbours == pair) {
                word.splice(at..at + 2, [joined.clone()]);
            }
        }
        vocab.push(joined);
    }
}

/// A word's first symbols in each kind.
fn spell(kind: Kind, word: &str) -> Vec<String> {
    match kind {
        Kind::Bpe => format!("▁{word}").chars().map(String::from).collect(),
        Kind::WordPiece => {
            let mark = |at| if at == 0 { "" } else { "##" };
            word.char_indices().map(|(at, c)| format!("{}{c}", mark(at))).collect()
        }
        _ => word.chars().map(String::from).collect(),
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn merges_are_those_of_the_plain_trainer(
        // Few letters make runs and ties. One very common word leaves the rest out of the first queue.
        mut words in prop::collection::vec("[ab]{1,12}|[a-e]{1,6}|a{1,20}", 1..40),
        repeats in prop::sample::select(vec![0, 3, 300]),
        kind in prop::sample::select(vec![Kind::ByteBpe, Kind::Bpe, Kind::WordPiece]),
        longest in 1..20u32,
        extra in 0..60u32,
    ) {
        words.extend(vec![words[0][..words[0].len().min(3)].to_owned(); repeats]);
        let size = extra + if kind == Kind::WordPiece { 15 } else { 265 };
        let mut options = Options::new(kind, size);
        options.max_piece_length = Some(longest);
        options.character_coverage = Some(1.0);
        options.normalization = Some(Normalization::Identity);
        let spec = train(&words, options.clone()).unwrap();

        // With pieces of one character there are no merges, which leaves what both start from.
        options.max_piece_length = Some(1);
        let start = train(&words, options).unwrap();
        let mut expected: Vec<String> = tokens(&start).into_iter().map(String::from).collect();
        let spelled = words.iter().map(|word| spell(kind, word)).collect();
        plain_bpe(spelled, &mut expected, size as usize, longest as usize);
        prop_assert_eq!(tokens(&spec), expected);
    }
}
