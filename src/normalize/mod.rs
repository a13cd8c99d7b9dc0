//! The rewrites of a text before it is cut into words, a file for each kind.

mod bert;
mod char_table;
mod forms;
mod per_char;
mod precompiled;
mod prepend;
mod replace;
mod sentencepiece;
mod step;
mod strip;
#[cfg(test)]
mod tests;

use crate::{
    Result,
    features::{FAMILIES, left_out},
    spec::Normalizer,
    text::{rewrite::Rewrites, surroundings::Surroundings},
};
use alloc::{boxed::Box, string::String, vec::Vec};
use forms::Form;
use step::Step;

/// A tokenizer's normalisers, compiled.
pub struct Normalizers {
    steps: Vec<Box<dyn Step>>,
}

impl Normalizers {
    /// Compiles the normalisers.
    pub fn new(normalizers: &[Normalizer]) -> Result<Self> {
        let mut steps = Vec::new();
        for normalizer in normalizers {
            steps.push(compile(normalizer)?);
        }
        Ok(Self { steps })
    }

    /// Normalises `text`. The result is `text` itself if nothing changes, and else is in `scratch`.
    ///
    /// With `offsets`, [`Rewrites::restore`] then leads from the result back to `text`.
    #[inline]
    pub fn apply<'a>(
        &self,
        text: &'a str,
        offsets: bool,
        scratch: &'a mut Rewrites,
    ) -> Result<&'a str> {
        let mut draft = scratch.begin(text, text.ceil_char_boundary(1), offsets);
        self.steps.iter().try_for_each(|step| step.apply(&mut draft))?;
        Ok(draft.finish())
    }

    /// What surrounds a cut once the text is normalised, or `None` if some step reaches across it.
    pub(crate) fn carry_cut<'a>(&self, mut known: Surroundings<'a>) -> Option<Surroundings<'a>> {
        if !FAMILIES {
            return Some(known);
        }
        let mut scratch = Rewrites::default();
        for step in &self.steps {
            let can_cut = |&at: &usize| {
                known.neighbours_of(at).is_some_and(|[before, after]| step.can_cut(before, after))
            };
            // Text that we cannot see may change the output, but not between two cuts.
            let at = Some(known.at).filter(can_cut)?;
            let (first, last) =
                ((1..at).find(can_cut)?, (at + 1..known.text.len()).rfind(can_cut)?);
            let mut output_up_to = |end: usize| {
                let mut draft = scratch.begin(&known.text[..end], 0, false);
                step.apply(&mut draft).ok().map(|()| String::from(draft.finish()))
            };
            let (start, at) = (output_up_to(first)?.len(), output_up_to(at)?.len());
            let text = String::from(output_up_to(last)?.get(start..)?);
            known = Surroundings { text: text.into(), at: at.checked_sub(start)? };
        }
        Some(known)
    }

    /// Makes the last step write a space wherever its output would have `▁`, if it can.
    pub(crate) fn spell_with_spaces(&mut self) -> bool {
        self.steps.last_mut().is_some_and(|step| step.spell_with_spaces())
    }
}

fn compile(normalizer: &Normalizer) -> Result<Box<dyn Step>> {
    Ok(match normalizer {
        _ if !FAMILIES => left_out(),
        &Normalizer::Bert { clean_text, space_chinese, strip_accents, lowercase } => {
            bert::step(bert::Options { clean_text, space_chinese, strip_accents, lowercase })
        }
        Normalizer::Nfc => Box::new(Form::NFC.table()),
        Normalizer::Nfd => Box::new(Form::NFD.table()),
        Normalizer::Nfkc => Box::new(Form::NFKC.table()),
        Normalizer::Nfkd => Box::new(Form::NFKD.table()),
        Normalizer::Precompiled(map) => precompiled::step(map)?,
        Normalizer::Lowercase => per_char::lowercase(),
        Normalizer::StripAccents => per_char::strip_accents(),
        &Normalizer::Strip { left, right } => Box::new(strip::Strip { left, right }),
        Normalizer::Replace { pattern, content } => replace::step(pattern, content)?,
        Normalizer::Prepend(prefix) => Box::new(prepend::Prepend(prefix.clone())),
        Normalizer::Nmt => per_char::nmt(),
        Normalizer::ByteLevel => per_char::byte_level(),
        Normalizer::SentencePiece(spec) => sentencepiece::step(spec)?,
    })
}
