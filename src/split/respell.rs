//! Rewriting the words of a text, which moves the cuts between them.

use crate::{
    Result, Words,
    text::{
        byte_level,
        rewrite::{Draft, Writer},
        utf8::is_continuation,
    },
};
use core::ops::Range;

/// Has `respell` rewrite each word, and leaves `words` as those of the new text.
pub fn each_word(
    draft: &mut Draft,
    words: &mut Words,
    respell: &dyn Fn(Range<usize>, &mut Writer),
) -> Result<()> {
    let changed = draft.rewrite(&mut |writer| {
        for word in words.iter() {
            writer.notes.push(writer.position(word.start) as u32);
            respell(word.clone(), writer);
            writer.notes.push(writer.position(word.end) as u32);
        }
        Ok(())
    })?;
    if changed {
        move_cuts(draft, words);
    }
    Ok(())
}

fn move_cuts(draft: &Draft, words: &mut Words) {
    words.reset(draft.text().len());
    let mut last_end = 0;
    for &[start, end] in draft.notes().as_chunks().0 {
        words.drop(last_end..start as usize);
        last_end = end as usize;
        words.cut(last_end);
    }
    words.drop(last_end..draft.text().len());
}

/// Spells each byte as a printable character.
pub fn bytes(draft: &mut Draft, words: &mut Words) -> Result<()> {
    each_word(draft, words, &|word, writer| {
        for (at, &byte) in (word.start..).zip(&writer.text.as_bytes()[word]) {
            if is_continuation(byte) {
                writer.put(byte_level::to_char(byte), 0);
            } else if !byte.is_ascii_graphic() {
                writer.change_at(at);
                writer.put(byte_level::to_char(byte), 1);
            }
        }
    })
}

/// The characters that meet where `pair` did, once [`bytes`] has spelled them.
pub fn neighbours([before, after]: [char; 2]) -> [char; 2] {
    let byte = |c: char, at: usize| c.encode_utf8(&mut [0; 4]).as_bytes()[at];
    [byte(before, before.len_utf8() - 1), byte(after, 0)].map(byte_level::to_char)
}
