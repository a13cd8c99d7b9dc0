//! A spec's decoders as a chain of steps, and the general way to run it.

use super::{
    limit::check_length,
    pieces::Pieces,
    step::{Context, LeadingSpaces, State, Step},
    utf8::{Invalid, Replacement},
};
use crate::{
    Result, Spec,
    error::bail,
    features::{FAMILIES, left_out},
    pattern::Matcher,
    reserve::TryGrow,
    spec::{Decoder, Normalizer, Pattern, PieceKind, Prepend},
    table::char_map::CharMap,
};
use alloc::{borrow::Cow, string::String, vec::Vec};
use core::mem::swap;

/// Real files have four at most, and every token passes through them all.
const MAX_DECODERS: usize = 64;

/// Replacements in a row multiply, so that a small file could make decoding take for ever.
const MAX_GROWTH: usize = 1024;

/// WordPiece's `cleanup`, in the order in which it applies.
const CLEANUP: [(&str, &str); 11] = [
    (" .", "."),
    (" ?", "?"),
    (" !", "!"),
    (" ,", ","),
    (" ' ", "'"),
    (" n't", "n't"),
    (" 'm", "'m"),
    (" do not", " don't"),
    (" 's", "'s"),
    (" 've", "'ve"),
    (" 're", "'re"),
];

/// What goes into the chain.
pub(super) struct Token<'a> {
    pub text: Cow<'a, str>,
    pub kind: PieceKind,
}

/// How far a text has come through the chain.
#[derive(Clone, Debug, Default)]
pub(super) struct Progress {
    /// One for each step, from the first token on.
    states: Vec<State>,
    input: Pieces,
    output: Pieces,
}

pub(super) struct Chain {
    steps: Vec<Step>,
    /// How many steps come before the first that sees tokens joined.
    unjoined: usize,
}

impl Chain {
    pub fn new(spec: &Spec) -> Result<Self> {
        let mut steps = Vec::new();
        match &spec.decoders {
            None => steps.push(Step::Space { unless_prefix: None }),
            Some(decoders) if decoders.len() > MAX_DECODERS => {
                bail!(LimitExceeded, "the tokenizer has more than {MAX_DECODERS} decoders")
            }
            Some(decoders) => {
                for decoder in decoders {
                    lower(decoder, spec, &mut steps)?;
                }
            }
        }
        if steps.iter().map(Step::growth).fold(1, usize::saturating_mul) > MAX_GROWTH {
            bail!(LimitExceeded, "the decoders can make a token over {MAX_GROWTH} times as long");
        }
        let joins = |step: &Step| matches!(step, Step::Fuse | Step::Mend(_));
        Ok(Self { unjoined: steps.iter().position(joins).unwrap_or(steps.len()), steps })
    }

    /// Whether, past the start of a text, each token stands for fixed bytes.
    ///
    /// That holds if the steps before the join look at one token at a time, and those after it
    /// only mend the bytes or strip the start of the text.
    pub fn settles(&self) -> bool {
        let mut is_fused = false;
        self.steps.iter().enumerate().all(|(place, step)| {
            is_fused |= matches!(step, Step::Fuse);
            match step {
                Step::EndWords(_) | Step::DropRepeats => false,
                Step::Fuse | Step::Mend(_) => true,
                Step::Strip { stop: 0, .. } if is_fused => true,
                _ => place < self.unjoined,
            }
        })
    }

    /// Whether a chain that [`settles`](Self::settles) has done so, and holds nothing back.
    pub fn has_settled(&self, progress: &Progress) -> bool {
        let fresh = State::default();
        self.steps.iter().enumerate().all(|(place, step)| {
            let state = progress.states.get(place).unwrap_or(&fresh);
            match step {
                Step::Space { .. }
                | Step::Replace { in_first: Some(_), .. }
                | Step::ReadPieces { .. } => state.past_start,
                Step::Strip { start, .. } if place >= self.unjoined => state.stripped == *start,
                _ => state.held.is_empty(),
            }
        })
    }

    /// How the chain replaces bytes that are not UTF-8.
    pub fn replacement(&self) -> Replacement {
        match self.steps.get(self.unjoined) {
            Some(Step::Mend(replacement)) => *replacement,
            _ => Replacement::PerSequence,
        }
    }

    /// Runs the next token through, or with `None` the end of the text. Appends what comes out.
    pub fn feed(
        &self,
        token: Option<&Token>,
        progress: &mut Progress,
        invalid: Invalid,
        bytes: &mut Vec<u8>,
    ) -> Result<()> {
        run(&self.steps, token, token.is_none(), progress, invalid, bytes)
    }

    /// Appends the bytes that `token` stands for once the chain has settled.
    pub fn read_settled(
        &self,
        token: &Token,
        progress: &mut Progress,
        bytes: &mut Vec<u8>,
    ) -> Result<()> {
        if progress.states.is_empty() {
            self.skip_start(progress);
        }
        run(&self.steps[..self.unjoined], Some(token), true, progress, Invalid::Keep, bytes)
    }

    /// The bytes of `token` as the last of a text, without any space that only parts it from others.
    pub fn read_alone(&self, token: &Token) -> Result<Vec<u8>> {
        let (mut progress, mut bytes) = (Progress::default(), Vec::new());
        self.skip_start(&mut progress);
        if let Some(Step::Space { unless_prefix }) = self.steps.first() {
            let continues = |prefix: &String| token.text.starts_with(prefix.as_str());
            progress.states[0].past_start = unless_prefix.as_ref().is_some_and(continues);
        }
        run(&self.steps, Some(token), true, &mut progress, Invalid::Keep, &mut bytes)?;
        Ok(bytes)
    }

    /// The bytes of `token` with others on both sides, in a chain that never settles.
    pub fn read_between(&self, token: &Token) -> Result<Vec<u8>> {
        let next = Token { text: "\0".into(), kind: PieceKind::Normal };
        let read = |tokens: &[Option<&Token>]| {
            let (mut progress, mut bytes) = (Progress::default(), Vec::new());
            self.skip_start(&mut progress);
            let feed = |&token| self.feed(token, &mut progress, Invalid::Keep, &mut bytes);
            tokens.iter().try_for_each(feed).map(|()| bytes)
        };
        let (mut bytes, of_next) =
            (read(&[Some(token), Some(&next), None])?, read(&[Some(&next), None])?);
        bytes.truncate(bytes.len().saturating_sub(of_next.len()));
        Ok(bytes)
    }

    fn skip_start(&self, progress: &mut Progress) {
        progress.states.resize(self.steps.len(), State::default());
        for (place, (step, state)) in self.steps.iter().zip(&mut progress.states).enumerate() {
            state.past_start = !matches!(step, Step::DropRepeats);
            state.stripped = if place >= self.unjoined { u32::MAX } else { 0 };
        }
    }
}

fn run(
    steps: &[Step],
    token: Option<&Token>,
    is_last: bool,
    Progress { states, input, output }: &mut Progress,
    invalid: Invalid,
    bytes: &mut Vec<u8>,
) -> Result<()> {
    if states.len() < steps.len() {
        states.resize(steps.len(), State::default());
    }
    input.clear();
    if let Some(token) = token {
        input.push(token.text.as_bytes());
        input.end_token();
    }
    let context = Context { kind: token.map_or(PieceKind::Normal, |token| token.kind), invalid };
    let mut is_joined = false;
    for (step, state) in steps.iter().zip(states) {
        is_joined |= matches!(step, Step::Fuse | Step::Mend(_));
        // WordPiece's clean-up is eleven of these, and few tokens have any of their patterns.
        if let Step::Replace { pattern, in_first: None, .. } = step
            && !is_joined
            && !has_part(input.bytes(), pattern.as_bytes())
        {
            continue;
        }
        output.clear();
        for piece in input.iter() {
            step.feed(state, piece, context, output)?;
        }
        if is_last {
            step.finish(state, output);
        }
        output.check()?;
        swap(input, output);
    }
    bytes.try_extend_from_slice(input.bytes())?;
    check_length(bytes.len())
}

/// For a few bytes, where a call to compare them would take longer than comparing them.
#[inline]
fn has_part(text: &[u8], part: &[u8]) -> bool {
    (0..(text.len() + 1).saturating_sub(part.len()))
        .any(|at| text[at..].iter().zip(part).all(|(a, b)| a == b))
}

/// Appends the steps that do what `decoder` does.
fn lower(decoder: &Decoder, spec: &Spec, steps: &mut Vec<Step>) -> Result<()> {
    let mut push = |step| steps.push(step);
    let replace = |pattern: &str, content: &str| Step::Replace {
        pattern: pattern.into(),
        content: content.into(),
        in_first: None,
    };
    let cleanup_steps = |is_on: bool| {
        let rules = if is_on { &CLEANUP[..] } else { &[] };
        rules.iter().map(move |(pattern, content)| replace(pattern, content))
    };
    match decoder {
        Decoder::ByteLevel => {
            push(Step::ReadAlphabet);
            push(Step::Fuse);
            push(Step::Mend(Replacement::PerSequence));
        }
        _ if !FAMILIES => left_out(),
        Decoder::WordPiece { prefix, cleanup } => {
            push(Step::Space { unless_prefix: Some(prefix.clone()) });
            cleanup_steps(*cleanup).for_each(push);
        }
        Decoder::Metaspace(metaspace) => push(Step::Replace {
            pattern: metaspace.replacement.into(),
            content: " ".into(),
            in_first: (metaspace.prepend != Prepend::Never).then_some(""),
        }),
        Decoder::Bpe { suffix } => push(Step::EndWords(suffix.clone())),
        Decoder::Ctc { pad_token, word_delimiter, cleanup } => {
            push(Step::DropRepeats);
            push(replace(pad_token, ""));
            cleanup_steps(*cleanup).for_each(&mut push);
            if *cleanup {
                push(replace(word_delimiter, " "));
            }
            push(Step::DropEmpty);
        }
        Decoder::Replace { pattern: Pattern::Literal(literal), content } if !literal.is_empty() => {
            push(replace(literal, content));
        }
        Decoder::Replace { pattern, content } => {
            let regex = Matcher::new(pattern)?;
            push(Step::ReplaceMatches { regex, content: content.clone() });
        }
        Decoder::ByteFallback => {
            push(Step::ReadByteTokens);
            push(Step::Mend(Replacement::PerByte));
        }
        Decoder::Denormalize(charsmap) => {
            push(Step::Fuse);
            push(Step::Map(CharMap::new(charsmap)?));
        }
        Decoder::Fuse => push(Step::Fuse),
        Decoder::Trim => push(Step::Trim),
        &Decoder::Strip { content, start, stop } => {
            push(Step::Strip { content: content.into(), start, stop });
        }
        Decoder::SentencePiece { unknown_surface } => {
            let (unknown_surface, leading) = (unknown_surface.clone(), leading_spaces(spec));
            push(Step::ReadPieces { unknown_surface, leading });
            push(Step::Mend(Replacement::PerByte));
        }
    }
    Ok(())
}

fn leading_spaces(spec: &Spec) -> LeadingSpaces {
    let found = spec.normalizers.iter().find_map(|normalizer| match normalizer {
        Normalizer::SentencePiece(n) if n.remove_extra_whitespaces => Some(LeadingSpaces::DropAll),
        Normalizer::SentencePiece(n) if n.add_dummy_prefix => Some(LeadingSpaces::DropOne),
        _ => None,
    });
    found.unwrap_or(LeadingSpaces::Keep)
}
