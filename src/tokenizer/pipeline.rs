//! From a text to its words: added tokens, normalisers, added tokens again, pre-tokenizers.

use super::{
    added::{AddedTokens, Rule, Segment},
    gate::Gate,
    joined::{Joined, Target},
    output::{EncodeWords, Output},
    respelling::{can_read_bytes, can_read_spaces},
    trim::Spaces,
};
use crate::{
    Result, Spec, Tokens, Words,
    error::bail,
    features::FAMILIES,
    limits::MAX_TEXT_BYTES,
    model::{Spelling, kept_whole},
    normalize::Normalizers,
    spec::{AddedToken, Model},
    split::{PreTokenizers, spell_with_spaces},
    text::rewrite::Rewrites,
};
use alloc::{string::String, vec::Vec};
use core::ops::Range;

pub struct Pipeline {
    /// How the words that come out relate to the vocabulary.
    pub spelling: Spelling,
    pub in_raw_text: AddedTokens,
    pub normalizers: Normalizers,
    pub in_normalized_text: AddedTokens,
    pub pre_tokenizers: PreTokenizers,
    /// Unigram's unknown token, if spans are trimmed: tokenizers spells it as the text that it took.
    trimmed_unknown: Option<u32>,
    /// 1 if the first word starts the text even after the normalisers have dropped what was before
    /// it, as for SigLIP. In tokenizers it does not.
    least_head: usize,
    /// Spans are trimmed, for which each added token's spaces are noted.
    trims: bool,
}

/// What the caller of [`Pipeline::run`] wants.
#[derive(Clone, Copy, Default)]
pub struct Wanted {
    pub offsets: bool,
    /// Words that may span many parts of the text, with [added tokens](Words::tokens) among them.
    pub joins: bool,
}

/// What the stages write to.
#[derive(Default)]
pub struct Scratch {
    normalized: Rewrites,
    pre_tokenized: Rewrites,
    words: Words,
    joined: Joined,
    /// For the last text's tokens that are spelled by their text, the place of each and its spaces.
    pub noted_spaces: Vec<(usize, Spaces)>,
}

impl Pipeline {
    #[inline(never)]
    pub fn new(spec: &Spec) -> Result<Self> {
        let reads_bytes = !FAMILIES || can_read_bytes(spec);
        let mut normalizers = Normalizers::new(&spec.normalizers)?;
        let mut pre_tokenizers = PreTokenizers::new(&spec.pre_tokenizers, reads_bytes)?;
        let keep_normalized = spec
            .added_tokens
            .iter()
            .any(|token| token.normalized && (token.lstrip || token.rstrip));
        let spelling = if reads_bytes {
            Spelling::Bytes
        } else if can_read_spaces(spec)
            && spell_with_spaces(&mut pre_tokenizers, || {
                !keep_normalized && normalizers.spell_with_spaces()
            })
        {
            Spelling::PlainSpaces
        } else {
            Spelling::AsWritten
        };

        let spellings = added_spellings(spec, &normalizers)?;
        let added = |normalized| {
            let tokens = spec.added_tokens.iter().zip(&spellings);
            let tokens = tokens.filter(move |(token, _)| token.normalized == normalized);
            tokens.map(|(token, spelling)| (spelling.as_str(), Rule::of(token)))
        };
        let pieces = kept_whole(spec).map(|(id, piece)| {
            let mut text = Vec::new();
            spelling.push_text(piece, &mut text);
            (String::from_utf8(text).unwrap_or_default(), Rule::plain(id))
        });
        let pieces: Vec<_> = pieces.collect();
        let pieces = pieces.iter().map(|(text, rule)| (text.as_str(), *rule));
        Ok(Self {
            spelling,
            in_raw_text: AddedTokens::new(&added(false).collect::<Vec<_>>()),
            normalizers,
            in_normalized_text: AddedTokens::new(&pieces.chain(added(true)).collect::<Vec<_>>()),
            pre_tokenizers,
            trims: spec.trim_offsets.is_some(),
            least_head: matches!(spec.model, Model::SentencePiece(_)).into(),
            trimmed_unknown: match &spec.model {
                Model::Unigram(model) => spec.trim_offsets.and(model.unknown),
                _ => None,
            },
        })
    }

    /// Adds the added tokens of `text` itself, hands its words to `encode`, and leads every span
    /// back to `text`.
    #[inline]
    pub fn run(
        &self,
        text: &str,
        gate: &Gate,
        wanted: Wanted,
        tokens: &mut Tokens,
        scratch: &mut Scratch,
        encode: &mut EncodeWords,
    ) -> Result<()> {
        if text.len() > MAX_TEXT_BYTES {
            bail!(
                LimitExceeded,
                "the text has {} bytes; the limit for one call is {MAX_TEXT_BYTES}",
                text.len()
            );
        }
        let Wanted { offsets, joins } = wanted;
        scratch.noted_spaces.clear();
        let may_spell = |tokens: &AddedTokens, text| gate.lets_any(tokens) && tokens.are_in(text);
        if !text.is_empty() && !may_spell(&self.in_raw_text, text) {
            // Most texts are one part, and a short one would feel the loops that look for more.
            let Scratch { normalized: edits, pre_tokenized, words, noted_spaces, .. } = scratch;
            self.normalizers.apply(text, offsets, edits)?;
            let normalized = edits.output(text);
            if !(FAMILIES && may_spell(&self.in_normalized_text, normalized)) {
                let out = &mut Output { tokens, offsets, word: 0, noted_spaces };
                if normalized.is_empty() {
                    return Ok(());
                }
                let head = edits.head().max(self.least_head);
                self.pre_tokenizers.apply(normalized, head, offsets, pre_tokenized, words)?;
                let cut = pre_tokenized.output(normalized);
                return self.encode_part(cut, words, [(pre_tokenized, 0), (edits, 0)], out, encode);
            }
        }
        let joins = FAMILIES && joins && !(offsets && self.trims);
        self.run_in_parts(text, gate, Wanted { offsets, joins }, tokens, scratch, encode)
    }

    /// Encodes the `words` of `cut`, which the `stages` made, each from some place of its input on.
    #[inline(always)]
    fn encode_part(
        &self,
        cut: &str,
        words: &mut Words,
        stages: [(&Rewrites, usize); 2],
        out: &mut Output,
        encode: &mut EncodeWords,
    ) -> Result<()> {
        let mark = out.tokens.spans.len();
        encode(cut, words, out)?;
        if FAMILIES && let Some(id) = self.trimmed_unknown {
            out.note_spaces(id, cut, mark);
        }
        for (rewrites, start) in stages {
            out.lead_back(mark, rewrites, start);
        }
        Ok(())
    }

    /// For a text that spells added tokens, whose parts between those go through the stages apart.
    #[inline(never)]
    fn run_in_parts(
        &self,
        text: &str,
        gate: &Gate,
        Wanted { offsets, joins }: Wanted,
        tokens: &mut Tokens,
        Scratch { normalized: edits, pre_tokenized, words, joined, noted_spaces }: &mut Scratch,
        encode: &mut EncodeWords,
    ) -> Result<()> {
        joined.clear();
        let out = Output { tokens, offsets, word: 0, noted_spaces };
        let target = &mut Target { text, out, encode };

        let (tokens, search) = (&self.in_raw_text, gate.lets_any(&self.in_raw_text));
        let segments = tokens.split(text, search, |rule, found| gate.lets(rule, || found));
        for Segment { text: raw, token } in segments {
            self.normalizers.apply(&text[raw.clone()], offsets || gate.needs_places(), edits)?;
            let normalized = edits.output(&text[raw.clone()]);
            let head = if raw.start == 0 { edits.head().max(self.least_head) } else { 0 };
            let joins_parts = joins && edits.is_verbatim();
            let in_text = |found: Range<usize>| {
                let mut span = [[found.start as u32, found.end as u32]];
                edits.restore(&mut span);
                raw.start + span[0][0] as usize..raw.start + span[0][1] as usize
            };
            let (tokens, accept) =
                (&self.in_normalized_text, |rule: &Rule, found| gate.lets(rule, || in_text(found)));
            for part in tokens.split(normalized, FAMILIES && gate.lets_any(tokens), accept) {
                if !part.text.is_empty() {
                    let (start, is_all) = (part.text.start, part.text.len() == text.len());
                    let (text, head) = (&normalized[part.text], head.saturating_sub(start));
                    self.pre_tokenizers.apply(text, head, offsets, pre_tokenized, words)?;
                    let cut = pre_tokenized.output(text);
                    let is_verbatim = pre_tokenized.is_verbatim();
                    if !(joins_parts
                        && is_verbatim
                        && !is_all
                        && joined.take_words(raw.start + start, words, target)?)
                    {
                        joined.flush(target)?;
                        let stages = [(&*pre_tokenized, start), (&*edits, raw.start)];
                        self.encode_part(cut, words, stages, &mut target.out, target.encode)?;
                    }
                }
                if let Some((id, span)) = part.token
                    && !(joins_parts
                        && joined.take_token(
                            id,
                            raw.start + span.start..raw.start + span.end,
                            target,
                        )?)
                {
                    let mark = joined.flush(target)?;
                    target.out.push_added(id, normalized, span)?;
                    target.out.lead_back(mark, edits, raw.start);
                }
            }
            if let Some((id, span)) = token
                && !(joins_parts && joined.take_token(id, span.clone(), target)?)
            {
                joined.flush(target)?;
                target.out.push_added(id, text, span)?;
            }
        }
        joined.flush(target).map(drop)
    }
}

/// What is looked for in the text, for each added token.
pub fn added_spellings(spec: &Spec, normalizers: &Normalizers) -> Result<Vec<String>> {
    let mut scratch = Rewrites::default();
    let spell = |token: &AddedToken| match FAMILIES && token.normalized {
        true => normalizers.apply(&token.content, false, &mut scratch).map(String::from),
        false => Ok(token.content.clone()),
    };
    spec.added_tokens.iter().map(spell).collect()
}
