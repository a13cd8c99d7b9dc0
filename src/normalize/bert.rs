//! BERT's normaliser: clean, space out Chinese, strip accents, lower-case.

use super::{
    char_table::{ALL_LEADS, CharTable, Rule},
    forms::Form,
    per_char::push_lowercase,
    step::Step,
};
use crate::{
    Result,
    text::{
        rewrite::Draft,
        unicode::{
            self,
            decomposition::{combining_class, decompose},
        },
    },
};
use alloc::{boxed::Box, string::String, vec, vec::Vec};
use once_cell::race::OnceBox;

#[derive(Clone, Copy)]
pub struct Options {
    pub clean_text: bool,
    pub space_chinese: bool,
    pub strip_accents: bool,
    pub lowercase: bool,
}

pub fn step(options: Options) -> Box<dyn Step> {
    Box::new(Bert { options, at_once: table(options, false), in_turn: OnceBox::new() })
}

/// All four steps are one look-up per character, but for this: decomposing also sorts marks. That
/// shows only if a mark outlives the stripping, and such a rare text gets three passes.
struct Bert {
    options: Options,
    at_once: CharTable,
    in_turn: OnceBox<Vec<CharTable>>,
}

impl Step for Bert {
    fn apply(&self, draft: &mut Draft) -> Result<()> {
        if self.at_once.try_apply(draft)? {
            return Ok(());
        }
        let passes = self.in_turn.get_or_init(|| {
            let before = Options { strip_accents: false, lowercase: false, ..self.options };
            let after = Options { clean_text: false, space_chinese: false, ..self.options };
            Box::new(vec![table(before, true), Form::NFD.table(), table(after, true)])
        });
        passes.iter().try_for_each(|pass| pass.apply(draft))
    }

    fn can_cut(&self, before: char, after: char) -> bool {
        self.at_once.can_cut(before, after)
    }
}

fn table(options: Options, marks_are_sorted: bool) -> CharTable {
    let table = CharTable::new(Box::new(Steps { options, marks_are_sorted }), ALL_LEADS);
    if options.lowercase { table.lowercasing_ascii() } else { table }
}

struct Steps {
    options: Options,
    marks_are_sorted: bool,
}

impl Rule for Steps {
    fn map(&self, c: char, out: &mut String) -> Option<u8> {
        let Options { clean_text, space_chinese, strip_accents, lowercase } = self.options;
        if clean_text && is_dropped(c) {
            return None;
        }
        let c = if clean_text && c.is_whitespace() { ' ' } else { c };
        let mut push = |c| if lowercase { push_lowercase(c, out) } else { out.push(c) };
        let padding = (space_chinese && is_chinese(c)).then_some(' ');
        let mut needs_sorting = false;

        padding.into_iter().for_each(&mut push);
        if strip_accents {
            decompose(c, false, &mut |part| {
                if !unicode::is_nonspacing_mark(part) {
                    needs_sorting |= combining_class(part) != 0 && !self.marks_are_sorted;
                    push(part);
                }
            });
        } else {
            push(c);
        }
        padding.into_iter().for_each(push);
        needs_sorting.then_some(0)
    }
}

fn is_dropped(c: char) -> bool {
    c == char::REPLACEMENT_CHARACTER || unicode::is_control(c) && !matches!(c, '\t' | '\n' | '\r')
}

/// The blocks of ideographs, as tokenizers lists them. Kana and Hangul are not among them.
fn is_chinese(c: char) -> bool {
    matches!(
        c as u32,
        0x3400..=0x4DBF
            | 0x4E00..=0x9FFF
            | 0xF900..=0xFAFF
            | 0x20000..=0x2A6DF
            | 0x2A700..=0x2B81F
            | 0x2B920..=0x2CEAF
            | 0x2F800..=0x2FA1F
    )
}
