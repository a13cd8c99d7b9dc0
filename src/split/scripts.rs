//! Cuts where the script changes.

use crate::{
    Words,
    text::unicode::{Script, script},
};
use core::ops::Range;

/// What has no script stays with the characters before it, and is dropped if there are none.
pub fn cut(text: &str, word: Range<usize>, words: &mut Words) {
    let mut current = Script::ANY;
    for (offset, c) in text[word.clone()].char_indices() {
        let (at, next) = (word.start + offset, script(c));
        if next != Script::ANY && next != current {
            if current == Script::ANY {
                words.drop(word.start..at);
            }
            words.cut(at);
            current = next;
        }
    }
    if current == Script::ANY {
        words.drop(word);
    }
}

/// Whether a word ends between these two characters, or `None` if earlier ones have a say.
pub fn cuts_between(before: char, after: char) -> Option<bool> {
    let (current, next) = (script(before), script(after));
    (current != Script::ANY).then_some(next != Script::ANY && next != current)
}
