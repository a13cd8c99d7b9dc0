//! Where a text can be cut so that no token changes.
//!
//! A cut is a place with two properties. The tokens of the text before it, alone, are the first
//! tokens of the whole. And the other tokens depend on nothing before its *context*, which is a few
//! dozen bytes. Early stop, truncation on the left, streams and parts all rest on this.
//!
//! A cut is proved from its surroundings alone, so it can be found in any stretch of a text. Each
//! stage in turn shows that it treats the two sides apart, and says what surrounds the place in its
//! output. With `Strip`, `Lowercase` and GPT-2's pattern, say:
//!
//! ```text
//! …the Cat| sat…   no added token is near, and `t` is no space that `Strip` would drop
//! …the cat| sat…   no word of the pattern has a space after a letter
//! ```
//!
//! A stage that cannot tell says no, and then the place is not a cut.

use super::{gate::Gate, options::TextOptions, tables::Tables};
use crate::{features::FAMILIES, model::Kind, split::Meeting, text::surroundings::Surroundings};
use core::ops::Range;

/// Each normaliser loses sight of a character or so at either end of the surroundings.
const MARGIN: usize = 40;

/// A search tries so many places in a row before it leaps ahead.
const PLACES_IN_A_ROW: usize = 64;

/// Which cuts will do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cuts {
    /// The text before the cut is tokenized first. That allows cuts within Unigram's words, where
    /// ties are decided by how the score so far has been rounded.
    InOrder,
    /// The text after the cut needs only the context.
    InAnyOrder,
}

/// A place where a text can be cut.
#[derive(Clone, Copy, Debug)]
pub struct Cut {
    pub at: usize,
    /// Where its context starts.
    pub context: usize,
    pub is_in_word: bool,
}

/// Finds cuts for one call.
pub struct Cutter<'a> {
    tables: &'a Tables,
    gate: Gate<'a>,
    cuts: Cuts,
    /// A random spelling is drawn for a word as a whole.
    keeps_words_whole: bool,
    /// The bytes on either side of a place that it is judged by.
    reach: usize,
}

impl<'a> Cutter<'a> {
    pub fn new(tables: &'a Tables, options: &TextOptions<'a>, cuts: Cuts) -> Self {
        let pipeline = &tables.pipeline;
        // A normaliser may make one byte of three, as it does of full-width letters.
        let reach = MARGIN + pipeline.in_raw_text.longest + 3 * pipeline.in_normalized_text.longest;
        let keeps_words_whole = options.sample.is_some();
        Self { tables, gate: tables.gate(options), cuts, keeps_words_whole, reach }
    }

    /// A cut near the start of `text`, whose beginning may be missing.
    pub fn first(&self, text: &str) -> Option<Cut> {
        let places = self.reach..self.horizon(text);
        self.search(text, places.len(), &|distance| places.start + distance)
    }

    /// A cut near the end of `text`, which may go on, and later than `after`.
    pub fn last(&self, text: &str, after: usize) -> Option<Cut> {
        let end = self.horizon(text);
        self.search(text, end.saturating_sub(after), &|distance| end - distance)
    }

    /// The last place that can be judged before more of `text` is known.
    pub fn horizon(&self, text: &str) -> usize {
        text.len().saturating_sub(self.reach)
    }

    /// Looks among `count` places, from the nearest. Missing a cut costs only time, so where there
    /// seem to be none it takes ever longer leaps.
    fn search(&self, text: &str, count: usize, place: &dyn Fn(usize) -> usize) -> Option<Cut> {
        let try_from = |start: usize, in_words: bool| {
            let places = (start..count).map(place).filter(|&at| text.is_char_boundary(at));
            places.take(PLACES_IN_A_ROW).find_map(|at| self.judge(text, at, in_words))
        };
        // A cut within a word needs the model's seams, which take milliseconds to work out.
        let has_words = self.tables.pipeline.pre_tokenizers.make_words();
        let starts = core::iter::successors(Some(PLACES_IN_A_ROW), |start| start.checked_mul(3));
        let mut starts = [0].into_iter().chain(starts.take_while(|&start| start < count));
        let between_words = if has_words { try_from(0, false) } else { None };
        between_words.or_else(|| starts.find_map(|start| try_from(start, !self.keeps_words_whole)))
    }

    fn judge(&self, text: &str, at: usize, in_words: bool) -> Option<Cut> {
        let Tables { pipeline, model, .. } = self.tables;
        let context = text.floor_char_boundary(at.saturating_sub(self.reach));
        let end = text.floor_char_boundary(at + self.reach);
        let raw = Surroundings { text: text[context..end].into(), at: at - context };
        let cut = |is_in_word| Cut { at, context, is_in_word };

        let in_text = |found: Range<usize>| context + found.start..context + found.end;
        let lets = |rule: &_, found| self.gate.lets(rule, || in_text(found));
        if pipeline.in_raw_text.surely_starts(&raw, &lets) {
            return Some(cut(false));
        }
        let raw =
            pipeline.in_raw_text.carry_cut(&raw, self.gate.lets_any(&pipeline.in_raw_text))?;
        let normalized = pipeline.normalizers.carry_cut(raw)?;
        let tokens = &pipeline.in_normalized_text;
        let plain = tokens.carry_cut(&normalized, self.gate.lets_any(tokens))?;
        match pipeline.pre_tokenizers.meeting(plain.neighbours_of(plain.at)?)? {
            Meeting::BetweenWords => Some(cut(false)),
            Meeting::InWord(pair) => {
                let is_banned = |c| match &model.kind {
                    Kind::Unigram(unigram) => FAMILIES && unigram.is_banned(c, self.gate.banned()),
                    _ => false,
                };
                let can_cut = in_words && model.can_cut(pair, self.cuts == Cuts::InOrder);
                (can_cut && !pair.into_iter().any(is_banned)).then(|| cut(true))
            }
        }
    }
}
