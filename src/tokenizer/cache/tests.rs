use super::{Batch, Cache};
use crate::{Tokens, Words};
use alloc::{format, string::String, vec::Vec};

/// A stand-in for a model: a token for each byte.
fn spell(word: &[u8], start: usize, offsets: bool) -> Tokens {
    let spans = (start as u32..).map(|at| [at, at + 1]).take(if offsets { word.len() } else { 0 });
    Tokens {
        ids: word.iter().map(|&byte| byte.into()).collect(),
        spans: spans.collect(),
        words: Vec::new(),
    }
}

/// Encodes the words between the spaces of `text`, checks each token, and counts the misses.
fn misses_of(cache: &mut Cache, text: &str) -> usize {
    let (mut words, text, offsets) = (Words::default(), text.as_bytes(), cache.has_spans);
    words.reset(text.len());
    (0..text.len()).filter(|&at| text[at] == b' ').for_each(|at| words.drop(at..at + 1));
    let (mut batch, mut expected, mut misses) = (Batch::new().unwrap(), words.iter(), 0);
    while batch.advance(text, &words) {
        cache.make_room();
        batch.probe(cache, &words);
        let (missed, mut new) = (batch.misses().collect::<Vec<_>>(), Vec::new());
        for at in 0..batch.len() {
            let (word, entry) = (expected.next().unwrap(), batch.entry(at, text));
            let (wanted, mut found) =
                (spell(&text[word.clone()], word.start, offsets), Tokens::default());
            if !missed.contains(&at) {
                batch.copy_hits(at..at + 1, cache, &mut found).unwrap();
            } else if !cache.recall_long(&entry, &mut found).unwrap() {
                new.push((entry, wanted));
                continue;
            }
            assert_eq!((found.ids, found.spans), (wanted.ids, wanted.spans));
        }
        misses += new.len();
        new.iter().for_each(|(entry, tokens)| cache.insert(entry, tokens));
    }
    assert_eq!(expected.next(), None);
    misses
}

/// `count` different words of `len` bytes, which differ only at their ends.
fn distinct(count: usize, len: usize) -> String {
    (0..count).map(|number| format!("{number:x>len$} ")).collect()
}

#[test]
fn a_word_of_any_length_misses_once() {
    for offsets in [false, true] {
        for len in [1, 4, 5, 8, 9, 16, 17, 96] {
            let (cache, text) = (&mut Cache::small(offsets).unwrap(), distinct(2, len));
            assert_eq!([misses_of(cache, &text), misses_of(cache, &text)], [2, 0], "{len}");
        }
    }
}

#[test]
fn a_full_bucket_forgets_its_oldest_word() {
    let (cache, many) = (&mut Cache::small(false).unwrap(), distinct(30_000, 6));
    assert_eq!(misses_of(cache, &many), 30_000);
    let (oldest, newest) = (&many[..70], &many[many.len() - 70..]);
    assert_eq!([misses_of(cache, newest), misses_of(cache, oldest)], [0, 10]);
}

#[test]
fn emptying_the_spill_area_forgets_only_the_words_in_it() {
    let cache = &mut Cache::large(true).unwrap();
    let (inline, spilled) = ("ab cd", "abcdefgh a_word_of_over_sixteen_bytes");
    assert_eq!([misses_of(cache, inline), misses_of(cache, spilled)], [2, 2]);
    misses_of(cache, &distinct(4000, 90));
    assert_eq!([misses_of(cache, inline), misses_of(cache, spilled)], [0, 2]);
}

#[test]
fn an_added_token_keeps_its_id_whatever_the_cache_has() {
    let cache = &mut Cache::small(true).unwrap();
    misses_of(cache, "ab");
    // More than one batch holds.
    let (mut words, text) = (Words::default(), "ab".repeat(5000));
    (0..5000).for_each(|id| words.append_token(id, 2));
    let (mut batch, mut tokens) = (Batch::new().unwrap(), Tokens::default());
    while batch.advance(text.as_bytes(), &words) {
        batch.probe(cache, &words);
        batch.copy_hits(0..batch.len(), cache, &mut tokens).unwrap();
    }
    assert!(tokens.ids.into_iter().eq(0..5000));
    assert!(tokens.spans.into_iter().eq((0..5000).map(|at| [2 * at, 2 * at + 2])));
}
