//! The words of 64 bytes at once.
//!
//! Each kind of character becomes a mask with a bit per byte, the first byte lowest. So `m << 1`
//! reads "follows an `m`", `m >> 1` "precedes one", and adding a bit to the start of a run carries
//! it to just past the run's end. A block always begins at the start of a word, so no state passes
//! from one to the next.

use super::rules::{Contractions, Digits, Family, Letters, Scanner};
use crate::text::{
    byte_block::Block,
    unicode::{Class, class},
};
use core::ops::RangeInclusive;

/// Every character that starts with one of these, which is most of Chinese, is an uncased letter.
pub(super) const HAN_FIRST_BYTES: RangeInclusive<u8> = 0xE5..=0xE9;

pub(super) struct Found {
    /// Where words surely start. Bit 0 is always set, and the last word may go on past the block.
    pub starts: u64,
    /// The first byte that these rules do not cover.
    pub doubt: Option<usize>,
}

#[derive(Default)]
struct Masks {
    letter: u64,
    /// Capitals after a small letter, where the scanner cuts by case.
    hump: u64,
    digit: u64,
    whitespace: u64,
    space: u64,
    /// Empty for GPT-2, which does not tell them from other whitespace.
    line_break: u64,
    apostrophe: u64,
    slash: u64,
    not_ascii: u64,
    /// All bytes of a character but its first.
    continuation: u64,
    /// Rare characters and sequences, which are left to [`Scanner::word_end`].
    doubtful: u64,
}

impl Scanner {
    #[inline(always)]
    pub(super) fn scan_block(&self, text: &str, at: usize) -> Found {
        let m = self.classify(text, at);
        let symbol = !(m.letter | m.digit | m.whitespace);
        let symbol_starts = run_starts(symbol) & !(m.space << 1);

        let line_break = m.line_break;
        let ends_symbols = line_break & !line_break.wrapping_add(line_break & symbol << 1);
        let whitespace = m.whitespace & !ends_symbols;
        let blank = whitespace & !line_break;

        let mut starts = 1
            | symbol_starts
            | self.letter_starts(&m, blank, symbol_starts)
            | self.digit_starts(&m)
            | whitespace_starts(whitespace, blank);
        starts = self.mend_contractions(text, at, &m, starts);

        // Whitespace is cut according to what follows it, so of a run that reaches the unknown,
        // only the start is sure.
        let known = (m.doubtful | m.slash & ends_symbols << 1).trailing_zeros();
        let open_run = whitespace.unbounded_shl(64 - known).leading_ones();
        let sure = known - open_run.saturating_sub(1);
        Found {
            starts: starts & !u64::MAX.unbounded_shl(sure) | 1,
            doubt: (known < 64).then_some(known as usize),
        }
    }

    #[inline]
    fn letter_starts(&self, m: &Masks, blank: u64, symbol_starts: u64) -> u64 {
        let starts = run_starts(m.letter);
        match self.family {
            Family::Gpt2 => starts & !(m.space << 1),
            Family::Gpt4 => {
                let after_symbol = (symbol_starts << 1).wrapping_add(m.continuation);
                starts & !(blank << 1 | after_symbol & !m.continuation) | m.hump
            }
            Family::DeepSeek => {
                let ascii_letter = m.letter & !m.not_ascii;
                let led = (symbol_starts & !m.not_ascii) << 1 & ascii_letter;
                let past_led = ascii_letter.wrapping_add(led) & m.letter & m.not_ascii;
                starts & !(blank << 1 | led) | past_led
            }
        }
    }

    #[inline]
    fn digit_starts(&self, m: &Masks) -> u64 {
        match self.digits {
            Digits::Run => run_starts(m.digit) & !(m.space << 1),
            Digits::Single | Digits::Unmatched => m.digit,
            Digits::Triples => {
                let after_three = m.digit & m.digit << 1 & m.digit << 2 & m.digit << 3;
                let (mut starts, mut latest) = (0, run_starts(m.digit));
                while latest != 0 {
                    starts |= latest;
                    latest = latest << 3 & after_three;
                }
                starts
            }
        }
    }

    #[inline]
    fn mend_contractions(&self, text: &str, at: usize, m: &Masks, mut starts: u64) -> u64 {
        let is_suffix = self.contractions == Contractions::Suffixes;
        let mut candidates = m.apostrophe & if is_suffix { m.letter << 1 } else { starts };
        while candidates != 0 {
            let offset = candidates.trailing_zeros();
            candidates &= candidates - 1;
            if let Some(len) = self.contraction_len(text, at + offset as usize) {
                let (first, past) = (1 << offset, 1 << len << offset);
                let inside = u64::wrapping_sub(past, if is_suffix { first } else { first << 1 });
                starts = starts & !inside | past;
                if is_suffix {
                    // A word takes one suffix at most.
                    candidates &= !past;
                }
            }
        }
        starts
    }

    #[inline]
    fn classify(&self, text: &str, at: usize) -> Masks {
        let block = Block::new(text.as_bytes(), at);
        // Spaces end any other word, as the end of the text does.
        let space = block.equal(b' ') | u64::MAX.unbounded_shl((text.len() - at) as u32);
        let mut m = Masks {
            digit: block.between(b'0', b'9'),
            whitespace: space | block.between(b'\t', b'\r'),
            space,
            apostrophe: block.equal(b'\''),
            not_ascii: block.mask(block.bytes),
            ..Masks::default()
        };
        if self.family != Family::Gpt2 {
            m.line_break = block.mask(block.lanes_of(b'\n') | block.lanes_of(b'\r'));
        }
        if self.slashes_follow_symbols {
            m.slash = block.equal(b'/');
        }
        let by_case = self.letters == Letters::ByCase;
        let mut upper = if by_case { block.between(b'A', b'Z') } else { 0 };
        let mut lower = block.lower_cased().between(b'a', b'z') & !upper;
        if self.family == Family::DeepSeek {
            let control = block.between(0, 0x1F) & !m.whitespace | block.equal(0x7F);
            m.doubtful = m.digit | control;
        }

        let mut uncased = 0;
        if m.not_ascii != 0 {
            m.continuation = block.between(0x80, 0xBF);
            // U+4E00 is E4 B8 80, and the commonest characters of all follow it.
            let han = block.between(*HAN_FIRST_BYTES.start(), *HAN_FIRST_BYTES.end())
                | block.equal(0xE4) & block.between(0xB8, 0xBF) >> 1;
            let of = masks_by_class(text, at, m.not_ascii & !m.continuation & !han);
            let mark = if self.letters == Letters::Plain { 0 } else { of[Class::Mark as usize] };
            uncased = of[Class::Letter as usize] | han | han << 1 | han << 2 | mark;
            if self.only_ascii_has_case {
                uncased |= of[Class::Lower as usize] | of[Class::Upper as usize];
            } else {
                lower |= of[Class::Lower as usize];
                upper |= of[Class::Upper as usize];
            }
            m.doubtful |= of[Class::Number as usize] | of[Class::Whitespace as usize];
            if self.family == Family::DeepSeek {
                m.doubtful |= of[Class::Other as usize];
            }
            if by_case {
                // A mark that follows no letter may be a symbol, and a capital that follows an
                // uncased letter starts a word or not according to what comes later.
                m.doubtful |= mark & run_starts(lower | upper | uncased) | upper & uncased << 1;
            }
        }
        m.letter = lower | upper | uncased;
        if by_case {
            m.hump = upper & lower << 1;
        }
        m
    }
}

/// For each [`Class`], the bytes of those characters that start at a bit of `firsts`.
fn masks_by_class(text: &str, at: usize, mut firsts: u64) -> [u64; 16] {
    let mut masks = [0; 16];
    while firsts != 0 {
        let offset = firsts.trailing_zeros() as usize;
        firsts &= firsts - 1;
        let (c, len) = crate::text::utf8::char_at(text.as_bytes(), at + offset);
        masks[class(c) as usize] |= ((1 << len) - 1) << offset;
    }
    masks
}

/// A run of whitespace is cut after its last line break, and before its last blank.
#[inline]
fn whitespace_starts(whitespace: u64, blank: u64) -> u64 {
    let (mut before_a_break, mut latest) = (0, blank & (whitespace & !blank) >> 1);
    while latest != 0 {
        before_a_break |= latest;
        latest = latest >> 1 & blank;
    }
    run_starts(whitespace) | run_starts(blank) & !before_a_break | blank & !(whitespace >> 1)
}

#[inline]
fn run_starts(mask: u64) -> u64 {
    mask & !(mask << 1)
}
