//! Holds the bit tricks of [`Words`] to a plain list of ranges.

use super::{Cursor, Words};
use alloc::vec::Vec;
use core::ops::Range;

/// Pieces of up to `longest` bytes, of which some are dropped, and the ranges of the others.
fn random_words(random: &mut fastrand::Rng, longest: usize) -> (Words, Vec<Range<usize>>) {
    let (len, has_gaps) = (random.usize(1..700), random.bool());
    let (mut words, mut kept, mut start) = (Words::default(), Vec::new(), 0);
    words.reset(len);
    while start < len {
        let end = len.min(start + random.usize(1..=longest));
        words.cut(end);
        if has_gaps && random.u8(..3) == 0 {
            words.drop(start..end)
        } else {
            kept.push(start..end)
        }
        start = end;
    }
    (words, kept)
}

fn for_cases(case: impl Fn(&mut fastrand::Rng, Words, Vec<Range<usize>>)) {
    let mut random = fastrand::Rng::with_seed(1);
    for longest in [1, 3, 20, 150].repeat(50) {
        let (words, ranges) = random_words(&mut random, longest);
        case(&mut random, words, ranges);
    }
}

#[test]
fn it_iterates_over_the_words_that_are_kept() {
    for_cases(|_, words, ranges| assert_eq!(words.iter().collect::<Vec<_>>(), ranges));
}

#[test]
fn it_lists_their_starts_and_ends_a_few_blocks_at_a_time() {
    for_cases(|_, words, ranges| {
        let (mut cursor, mut starts, mut ends) = (Cursor::default(), Vec::new(), Vec::new());
        while cursor.block < words.cuts.len() {
            let [mut some_starts, mut some_ends] = [[0; 100]; 2];
            let counts = words.list(&mut cursor, &mut some_starts, &mut some_ends);
            starts.extend(some_starts[..counts[0]].iter().map(|&at| at as usize));
            ends.extend(some_ends[..counts[1]].iter().map(|&at| at as usize));
        }
        assert_eq!(starts.pop(), Some(words.text_len()));
        assert!(starts.into_iter().eq(ranges.iter().map(|word| word.start)));
        assert!(!words.has_gaps() || ends.into_iter().eq(ranges.iter().map(|word| word.end)));
    });
}

#[test]
fn it_finds_just_the_words_of_over_sixteen_bytes() {
    for_cases(|_, words, ranges| {
        let found =
            core::iter::successors(words.next_long_word(0), |word| words.next_long_word(word.end));
        assert!(found.eq(ranges.into_iter().filter(|word| word.len() > 16)));
    });
}

#[test]
fn appending_keeps_the_words_of_both_texts() {
    for_cases(|random, mut words, mut ranges| {
        let (token, (other, more)) = (words.text_len(), random_words(random, 9));
        words.append_token(7, 2);
        words.append(&other);
        ranges.push(token..token + 2);
        ranges.extend(more.iter().map(|word| token + 2 + word.start..token + 2 + word.end));
        assert_eq!(words.iter().collect::<Vec<_>>(), ranges);
        assert_eq!(words.tokens(), [[token as u32, 7]]);
    });
}
