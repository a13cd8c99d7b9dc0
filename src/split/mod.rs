//! The cuts of a text into words. No token crosses a cut.
//!
//! Each step refines the [`Words`] of the one before, and sees each word as a text of its own.

mod delimiter;
mod meeting;
mod metaspace;
mod respell;
mod scripts;

use crate::{
    Result, Words,
    error::bail,
    features::{FAMILIES, left_out},
    pattern::{CharClass, Matcher, SplitPattern, scan::Scanner},
    spec::{self, Pattern, PreTokenizer, Prepend, SplitBehavior},
    text::{
        rewrite::Rewrites,
        unicode::{self, Class},
    },
};
use alloc::{boxed::Box, vec::Vec};
use core::ops::Range;
use delimiter::Delimiter;
use metaspace::Metaspace;

pub(crate) use meeting::Meeting;

enum Step {
    Delimiter(Delimiter),
    Scan(Scanner),
    Metaspace(Box<Metaspace>),
    /// Spells each byte as a printable character.
    ByteLevel,
    FixedLength(usize),
    Scripts,
}

/// A tokenizer's pre-tokenizers, compiled.
pub struct PreTokenizers {
    steps: Vec<Step>,
    /// They do nothing to a text that has no spaces.
    need_spaces: bool,
    /// They are WhitespaceSplit and then Metaspace, as in T5 and XLM-R.
    split_then_respace: bool,
}

impl PreTokenizers {
    /// Compiles the pre-tokenizers.
    ///
    /// With `leave_bytes`, a final ByteLevel does not respell, as the model reads raw bytes.
    pub fn new(specs: &[PreTokenizer], leave_bytes: bool) -> Result<Self> {
        let mut steps = Vec::new();
        for spec in specs {
            compile(spec, &mut steps)?;
        }
        steps.pop_if(|last| leave_bytes && matches!(last, Step::ByteLevel));
        let needs_spaces = |spec: &PreTokenizer| match spec {
            PreTokenizer::Split { pattern: Pattern::Literal(text), invert, .. } => {
                text == " " && !invert
            }
            _ => false,
        };
        Ok(Self {
            steps,
            need_spaces: specs.iter().all(needs_spaces),
            split_then_respace: matches!(
                specs,
                [PreTokenizer::WhitespaceSplit, PreTokenizer::Metaspace(_)]
            ),
        })
    }

    /// Cuts `text` into `words`, which index the result: `text` itself, or a rewrite in `scratch`.
    ///
    /// The first `head` bytes of `text` come from the very first character of the caller's text.
    /// With `offsets`, [`Rewrites::restore`] then leads from the result back to `text`.
    pub fn apply<'a>(
        &self,
        text: &'a str,
        head: usize,
        offsets: bool,
        scratch: &'a mut Rewrites,
        words: &mut Words,
    ) -> Result<&'a str> {
        let mut draft = scratch.begin(text, head, offsets);
        if FAMILIES
            && let (true, [_, Step::Metaspace(metaspace)]) =
                (self.split_then_respace, &self.steps[..])
            && metaspace.try_with_whitespace_split(&mut draft, words)?
        {
            return Ok(draft.finish());
        }
        words.reset(text.len());
        for step in &self.steps {
            let text = draft.text();
            match step {
                Step::Scan(scanner) => {
                    each_word(words, |word, words| scanner.split(text, word, words))
                }
                _ if !FAMILIES => left_out(),
                Step::Delimiter(delimiter) => delimiter.cut(text, words)?,
                Step::Metaspace(metaspace) => metaspace.apply(&mut draft, words)?,
                Step::ByteLevel => respell::bytes(&mut draft, words)?,
                Step::FixedLength(length) => each_word(words, |word, words| {
                    let starts = text[word.clone()].char_indices().step_by(*length);
                    starts.for_each(|(at, _)| words.cut(word.start + at));
                }),
                Step::Scripts => each_word(words, |word, words| scripts::cut(text, word, words)),
            }
        }
        Ok(draft.finish())
    }

    /// What becomes of the place within `pair`, or `None` if that depends on other text.
    pub(crate) fn meeting(&self, mut pair: [char; 2]) -> Option<Meeting> {
        for step in &self.steps {
            match step.meeting(pair)? {
                // Later steps see each word alone, so none can undo this.
                Meeting::BetweenWords => return Some(Meeting::BetweenWords),
                Meeting::InWord(respelled) => pair = respelled,
            }
        }
        Some(Meeting::InWord(pair))
    }

    /// Whether they part ordinary text into words at all.
    pub(crate) fn make_words(&self) -> bool {
        self.meeting(['a', ' ']) == Some(Meeting::BetweenWords)
    }
}

impl Step {
    fn meeting(&self, pair @ [before, after]: [char; 2]) -> Option<Meeting> {
        Some(match self {
            Self::Scan(scanner) => Meeting::new(scanner.cuts_between(before, after)?, pair),
            _ if !FAMILIES => left_out(),
            Self::Delimiter(delimiter) => {
                Meeting::new(delimiter.cuts_between(before, after)?, pair)
            }
            Self::Metaspace(metaspace) => metaspace.meeting(pair),
            Self::ByteLevel => Meeting::InWord(respell::neighbours(pair)),
            Self::FixedLength(length) => (*length == 1).then_some(Meeting::BetweenWords)?,
            Self::Scripts => Meeting::new(scripts::cuts_between(before, after)?, pair),
        })
    }
}

/// Where the last thing that the stages do is to spell spaces as `▁`, has them spell `▁` as a
/// space instead, which leaves ordinary text as it is. If this says yes, the model must do likewise.
///
/// `respell_normalizers` asks the same of the normalisers, for when it is they that spell the spaces.
pub fn spell_with_spaces(
    pre_tokenizers: &mut PreTokenizers,
    respell_normalizers: impl FnOnce() -> bool,
) -> bool {
    if let Some(Step::Metaspace(metaspace)) = pre_tokenizers.steps.last_mut() {
        return metaspace.spell_with_spaces();
    }
    let respelled = pre_tokenizers.need_spaces && respell_normalizers();
    if respelled {
        // They would have met no space, as in Gemma.
        pre_tokenizers.steps.clear();
    }
    respelled
}

#[inline]
fn each_word(words: &mut Words, mut cut: impl FnMut(Range<usize>, &mut Words)) {
    let mut from = 0;
    while let Some(word) = words.next_word(from) {
        from = word.end;
        cut(word, words);
    }
}

fn compile(spec: &PreTokenizer, steps: &mut Vec<Step>) -> Result<()> {
    use SplitBehavior::{Contiguous, Isolated, Removed};
    let each = |class, behavior| Delimiter::new(Matcher::each(class), behavior, false);
    let having =
        |properties, behavior| Step::Delimiter(each(CharClass::with(properties), behavior));
    let whitespace = || each(CharClass::with(Class::Whitespace.bit()), Removed);
    let step = match *spec {
        PreTokenizer::ByteLevel { add_prefix_space, use_regex } => {
            if FAMILIES && add_prefix_space {
                let prefix =
                    spec::Metaspace { replacement: ' ', prepend: Prepend::Always, split: false };
                steps.push(Step::Metaspace(Metaspace::new(prefix).into()));
            }
            if use_regex {
                steps.push(Step::Scan(Scanner::GPT2));
            }
            Step::ByteLevel
        }
        PreTokenizer::Split { ref pattern, behavior, invert } => split(pattern, behavior, invert)?,
        _ if !FAMILIES => left_out(),
        PreTokenizer::Bert | PreTokenizer::Whitespace => {
            let is_first = steps.is_empty();
            steps.push(match spec {
                PreTokenizer::Bert => having(unicode::PUNCTUATION, Isolated),
                _ => having(unicode::WORD, Contiguous),
            });
            // Those cuts never fall inside whitespace.
            Step::Delimiter(whitespace().across_words(is_first))
        }
        PreTokenizer::Metaspace(options) => Step::Metaspace(Metaspace::new(options).into()),
        PreTokenizer::WhitespaceSplit => Step::Delimiter(whitespace()),
        PreTokenizer::Punctuation(behavior) => having(unicode::PUNCTUATION, behavior),
        PreTokenizer::Digits { individual: true } => having(unicode::NUMERIC, Isolated),
        PreTokenizer::Digits { individual: false } => having(unicode::NUMERIC, Contiguous),
        PreTokenizer::CharDelimiter(c) => Step::Delimiter(each(CharClass::only(c), Removed)),
        PreTokenizer::FixedLength(0) => {
            bail!(InvalidFile, "the FixedLength pre-tokenizer needs a length of at least 1")
        }
        PreTokenizer::FixedLength(length) => Step::FixedLength(length as usize),
        PreTokenizer::UnicodeScripts => Step::Scripts,
    };
    steps.push(step);
    Ok(())
}

fn split(pattern: &Pattern, behavior: SplitBehavior, invert: bool) -> Result<Step> {
    // Where the matches leave no gaps, keeping or merging the gaps makes no difference.
    let only_isolates = |scanner: &Scanner| match behavior {
        SplitBehavior::Isolated => true,
        SplitBehavior::Removed => invert && scanner.covers_everything(),
        SplitBehavior::MergedWithPrevious | SplitBehavior::MergedWithNext => {
            scanner.covers_everything()
        }
        SplitBehavior::Contiguous => false,
    };
    Ok(match SplitPattern::new(pattern, &only_isolates)? {
        SplitPattern::Known(scanner) => Step::Scan(scanner),
        _ if !FAMILIES => bail!(Unsupported, "this split needs the crate's feature `families`"),
        SplitPattern::Other(matcher) => Step::Delimiter(Delimiter::new(matcher, behavior, invert)),
    })
}
