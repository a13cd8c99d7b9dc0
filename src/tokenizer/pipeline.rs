//! From a text to its words: added tokens, normalisers, added tokens again, pre-tokenizers.

use super::{
    AllowedSpecial, TextOptions,
    trim::{Spaces, spaces_around},
};
use crate::{
    Result, Span, Spec, Tokens, Words,
    added::{AddedTokens, Rule, Segment},
    error::bail,
    limits::MAX_TEXT_BYTES,
    model::{Spelling, kept_whole},
    normalize::Normalizers,
    regex::RegexEngine,
    rewrite::Rewrites,
    spec::{AddedToken, Algorithm, Model, PieceKind, PreTokenizer},
    split::{PreTokenizers, spell_with_spaces},
};
use alloc::{string::String, vec::Vec};
use core::ops::Range;

pub struct Pipeline {
    /// How the words that come out relate to the vocabulary.
    pub spelling: Spelling,
    allows_special: bool,
    in_raw_text: AddedTokens,
    normalizers: Normalizers,
    in_normalized_text: AddedTokens,
    pre_tokenizers: PreTokenizers,
    normalized: Rewrites,
    pre_tokenized: Rewrites,
    words: Words,
    /// For each added token of the last text, the place of its span and the spaces that it took.
    pub added_spaces: Vec<(usize, Spaces)>,
}

/// Where the tokens of one text go.
pub struct Output<'a> {
    pub tokens: &'a mut Tokens,
    pub offsets: bool,
    /// The number of the next word.
    pub word: u32,
    added_spaces: &'a mut Vec<(usize, Spaces)>,
}

impl Output<'_> {
    /// Counts a word, whose tokens are those added since the last.
    #[inline]
    pub fn end_word(&mut self) {
        if self.offsets {
            self.tokens.words.resize(self.tokens.spans.len(), self.word);
            self.word += 1;
        }
    }

    /// Adds the token that `text[span]` spells, unless its neighbour has taken all of that.
    fn push_added(&mut self, id: u32, text: &str, span: Range<usize>) {
        if span.is_empty() {
            return;
        }
        self.tokens.ids.push(id);
        if self.offsets {
            self.added_spaces.push((self.tokens.spans.len(), spaces_around(&text[span.clone()])));
            self.tokens.spans.push([span.start as u32, span.end as u32]);
        }
        self.end_word();
    }
}

/// Adds the tokens of a text's words, with spans in that text.
pub type EncodeWords<'a> = dyn FnMut(&str, &mut Words, &mut Output) -> Result<()> + 'a;

impl Pipeline {
    #[inline(never)]
    pub fn new(spec: &Spec, regex: RegexEngine) -> Result<Self> {
        let reads_bytes = can_read_bytes(spec);
        let mut normalizers = Normalizers::new(&spec.normalizers, regex)?;
        let mut pre_tokenizers = PreTokenizers::new(&spec.pre_tokenizers, regex, reads_bytes)?;
        let keep_normalized = spec
            .added_tokens
            .iter()
            .any(|token| token.normalized && (token.lstrip || token.rstrip));
        let spelling = if reads_bytes {
            Spelling::Bytes
        } else if can_read_spaces(spec)
            && spell_with_spaces(&mut normalizers, &mut pre_tokenizers, keep_normalized)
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
            allows_special: !spec.settings.split_special_tokens,
            in_raw_text: AddedTokens::new(&added(false).collect::<Vec<_>>()),
            normalizers,
            in_normalized_text: AddedTokens::new(&pieces.chain(added(true)).collect::<Vec<_>>()),
            pre_tokenizers,
            normalized: Rewrites::default(),
            pre_tokenized: Rewrites::default(),
            words: Words::default(),
            added_spaces: Vec::new(),
        })
    }

    /// Adds the added tokens of `text` itself, hands its words to `encode`, and leads every span
    /// back to `text`.
    pub fn run(
        &mut self,
        text: &str,
        options: &TextOptions,
        tokens: &mut Tokens,
        encode: &mut EncodeWords,
    ) -> Result<()> {
        if text.len() > MAX_TEXT_BYTES {
            bail!(
                LimitExceeded,
                "the text has {} bytes; the limit for one call is {MAX_TEXT_BYTES}",
                text.len()
            );
        }
        let gate = Gate::new(options, self.allows_special);
        self.added_spaces.clear();
        let mut out = Output {
            tokens,
            offsets: options.offsets,
            word: 0,
            added_spaces: &mut self.added_spaces,
        };
        let keeps_edits = options.offsets || !options.plain.is_empty();

        let search = gate.lets_any(&self.in_raw_text);
        for Segment { text: raw, token } in
            self.in_raw_text.split(text, search, |rule, found| gate.lets(rule, || found))
        {
            let mark = out.tokens.spans.len();
            self.normalizers.apply(&text[raw.clone()], keeps_edits, &mut self.normalized)?;
            let normalized = self.normalized.output(&text[raw.clone()]);
            let head = if raw.start == 0 { self.normalized.head() } else { 0 };
            let in_text = |found: Range<usize>| {
                let mut span = [[found.start as u32, found.end as u32]];
                self.normalized.restore(&mut span);
                raw.start + span[0][0] as usize..raw.start + span[0][1] as usize
            };
            let search = gate.lets_any(&self.in_normalized_text);
            for part in self
                .in_normalized_text
                .split(normalized, search, |rule, found| gate.lets(rule, || in_text(found)))
            {
                if !part.text.is_empty() {
                    let (start, mark) = (part.text.start, out.tokens.spans.len());
                    let (scratch, words) = (&mut self.pre_tokenized, &mut self.words);
                    let head = head.saturating_sub(start);
                    let cut = self.pre_tokenizers.apply(
                        &normalized[part.text],
                        head,
                        out.offsets,
                        scratch,
                        words,
                    )?;
                    encode(cut, words, &mut out)?;
                    lead_back(&mut out.tokens.spans[mark..], scratch, start);
                }
                if let Some((id, span)) = part.token {
                    out.push_added(id, normalized, span);
                }
            }
            lead_back(&mut out.tokens.spans[mark..], &self.normalized, raw.start);
            if let Some((id, span)) = token {
                out.push_added(id, text, span);
            }
        }
        Ok(())
    }

    /// The length of the longest added token, or `None` if some stage may look further ahead than
    /// the next word or two.
    pub fn look_ahead(&self) -> Option<usize> {
        let is_local = self.normalizers.is_local() && self.pre_tokenizers.is_local();
        is_local.then_some(self.in_raw_text.longest.max(self.in_normalized_text.longest))
    }

    pub fn shrink(&mut self) {
        (self.normalized, self.pre_tokenized, self.words, self.added_spaces) = Default::default();
    }
}

/// Turns spans in a stage's output into spans in the text whose part from `start` was its input.
#[inline]
fn lead_back(spans: &mut [Span], rewrites: &Rewrites, start: usize) {
    if !spans.is_empty() {
        rewrites.restore(spans);
        if start > 0 {
            spans.as_flattened_mut().iter_mut().for_each(|at| *at += start as u32);
        }
    }
}

/// Which added tokens one call lets the text spell.
#[derive(Clone, Copy)]
struct Gate<'a> {
    /// `None` for all.
    special_ids: Option<&'a [u32]>,
    plain: &'a [Range<usize>],
}

impl<'a> Gate<'a> {
    fn new(options: &TextOptions<'a>, allows_special: bool) -> Self {
        let special_ids = match options.allowed_special {
            AllowedSpecial::All => None,
            AllowedSpecial::ByFormat if allows_special => None,
            AllowedSpecial::ByFormat | AllowedSpecial::None => Some(&[][..]),
            AllowedSpecial::Only(ids) => Some(ids),
        };
        Self { special_ids, plain: options.plain }
    }

    fn lets_any(self, tokens: &AddedTokens) -> bool {
        tokens.has_ordinary || self.special_ids.is_none_or(|ids| !ids.is_empty())
    }

    fn lets(self, rule: &Rule, place: impl FnOnce() -> Range<usize>) -> bool {
        let is_plain = |found: Range<usize>| {
            let next = self.plain.partition_point(|plain| plain.end <= found.start);
            self.plain.get(next).is_some_and(|plain| plain.start < found.end)
        };
        (!rule.special || self.special_ids.is_none_or(|ids| ids.contains(&rule.id)))
            && (self.plain.is_empty() || !is_plain(place()))
    }
}

/// Whether byte-level respelling comes last, and the model does nothing with the spelling itself.
fn can_read_bytes(spec: &Spec) -> bool {
    let Model::Bpe(model) = &spec.model else { return false };
    let has_every_byte = || {
        let is_byte =
            |token: &str| token.parse().is_ok_and(|c| crate::byte_level::to_byte(c).is_some());
        spec.vocab.iter().filter(|(_, token)| is_byte(token)).nth(255).is_some()
    };
    matches!(spec.pre_tokenizers.last(), Some(PreTokenizer::ByteLevel { .. }))
        && model.continuing_prefix.is_empty()
        && model.end_suffix.is_empty()
        && (model.unknown.is_none() && !model.byte_fallback || has_every_byte())
}

/// Whether `▁` is an ordinary token wherever it stands, and so never spelled out in bytes.
#[inline(never)]
fn can_read_spaces(spec: &Spec) -> bool {
    let Some((id, _)) = spec.vocab.iter().find(|&(_, token)| token == "▁") else { return false };
    match &spec.model {
        Model::Bpe(model) => model.continuing_prefix.is_empty() && model.end_suffix.is_empty(),
        Model::SentencePiece(model) => {
            model.algorithm != Algorithm::Word && model.kinds[id as usize] == PieceKind::Normal
        }
        Model::Unigram(model) => model.unknown != Some(id),
        Model::WordPiece(_) | Model::WordLevel { .. } => false,
    }
}

/// What is looked for in the text, for each added token.
pub fn added_spellings(spec: &Spec, normalizers: &Normalizers) -> Result<Vec<String>> {
    let mut scratch = Rewrites::default();
    let spell = |token: &AddedToken| match token.normalized {
        true => normalizers.apply(&token.content, false, &mut scratch).map(String::from),
        false => Ok(token.content.clone()),
    };
    spec.added_tokens.iter().map(spell).collect()
}
