//! The steps that decoders are made of.
//!
//! A step maps a list of tokens to another. After a step that joins tokens, the next sees one long
//! token a piece at a time, and holds back only as much of it as it cannot yet decide on.

use super::{
    literal::{find, replace},
    pieces::Pieces,
    utf8::{self, Invalid, REPLACEMENT, Replacement},
};
use crate::{
    Result,
    features::{FAMILIES, left_out},
    pattern::Matcher,
    spec::PieceKind,
    table::char_map::CharMap,
    text::{byte_level, utf8::char_len},
};
use alloc::{borrow::ToOwned, string::String, vec::Vec};
use core::mem::take;

const METASPACE: &[u8] = "▁".as_bytes();

pub(super) enum Step {
    /// Puts a space before each token but the first, unless it has this prefix, which is dropped.
    Space { unless_prefix: Option<String> },
    /// Replaces each `pattern`, in the first token with something else if that is given.
    Replace { pattern: String, content: String, in_first: Option<&'static str> },
    /// Replaces each match. A regex may look any distance ahead, so it waits for the whole token.
    ReplaceMatches { regex: Matcher, content: String },
    /// Turns each of these suffixes into a space, but in the last token drops it.
    EndWords(String),
    /// Drops a character up to so many times from either end of each token.
    Strip { content: String, start: u32, stop: u32 },
    /// Drops whitespace from either end of each token.
    Trim,
    /// Drops a token that equals the one before.
    DropRepeats,
    /// Drops empty tokens.
    DropEmpty,
    /// Joins all the tokens.
    Fuse,
    /// Turns a token of the byte alphabet into its bytes, and leaves any other as it is.
    ReadAlphabet,
    /// Turns each run of tokens such as `<0x41>` into one token of those bytes.
    ReadByteTokens,
    /// Reads each of SentencePiece's pieces by its kind.
    ReadPieces { unknown_surface: String, leading: LeadingSpaces },
    /// Rewrites each token by the longest matches in a character map.
    Map(CharMap),
    /// Makes each token valid UTF-8. It follows each of the three steps that give bytes.
    Mend(Replacement),
}

/// What SentencePiece does with a `▁` at the start of a piece, while the text is still empty.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LeadingSpaces {
    Keep,
    DropOne,
    DropAll,
}

/// What a step remembers between pieces.
#[derive(Clone, Debug, Default)]
pub(super) struct State {
    /// Input that it could not yet decide on.
    pub held: Vec<u8>,
    /// The start of the text, with its own rules, is over.
    pub past_start: bool,
    /// `Strip`: how much of its `start` this token has used up.
    pub stripped: u32,
    /// `Strip`: characters that go out only if the token goes on.
    trailing: u32,
    /// Some of the current token has been consumed.
    mid_token: bool,
    /// A token has gone out, but not yet its end.
    is_open: bool,
    /// `Mend`: the open token is a U+FFFD, which nothing may join.
    is_replacement: bool,
    /// `DropRepeats`: the token before. `EndWords`, `Trim`: its undecided end.
    /// `ReadAlphabet`: scratch.
    previous: Vec<u8>,
}

/// What all the steps are told about the token that set them off.
#[derive(Clone, Copy)]
pub(super) struct Context {
    pub kind: PieceKind,
    pub invalid: Invalid,
}

impl Step {
    /// The most that it can multiply a token's length by, where that is up to the file.
    pub fn growth(&self) -> usize {
        match self {
            Self::Replace { pattern, content, .. } if !pattern.is_empty() => {
                content.len().div_ceil(pattern.len()).max(1)
            }
            Self::Replace { content, .. } | Self::ReplaceMatches { content, .. } => {
                content.len() + 1
            }
            Self::EndWords(suffix) if suffix.is_empty() => 2,
            _ => 1,
        }
    }

    /// Takes the next piece of a token, which `ends` there or not.
    pub fn feed(
        &self,
        state: &mut State,
        (piece, ends): (&[u8], bool),
        context: Context,
        out: &mut Pieces,
    ) -> Result<()> {
        let mut held = take(&mut state.held);
        let used = if held.is_empty() {
            let used = self.consume(state, piece, ends, context, out)?;
            held.extend_from_slice(&piece[used..]);
            used
        } else {
            held.extend_from_slice(piece);
            let used = self.consume(state, &held, ends, context, out)?;
            held.drain(..used);
            used
        };
        state.mid_token = !ends && (state.mid_token || used > 0);
        state.held = held;
        Ok(())
    }

    /// There are no more tokens.
    pub fn finish(&self, state: &mut State, out: &mut Pieces) {
        if FAMILIES && let Self::EndWords(suffix) = self {
            release_word(state, suffix, b"", out);
        }
        if take(&mut state.is_open) || matches!(self, Self::Fuse) {
            out.end_token();
        }
    }

    /// Handles as much of `text` as can be decided, and says how much: all of it if the token ends.
    fn consume(
        &self,
        state: &mut State,
        text: &[u8],
        ends: bool,
        context: Context,
        out: &mut Pieces,
    ) -> Result<usize> {
        let (mut used, mut passes_end) = (text.len(), ends);
        match self {
            Self::Fuse => {
                out.push(text);
                passes_end = false;
            }
            Self::Mend(replacement) => {
                used = if ends { text.len() } else { utf8::whole_length(text) };
                mend(state, &text[..used], *replacement, context.invalid, out);
                state.is_open &= !ends;
            }
            Self::ReadAlphabet if !ends => return Ok(0),
            Self::ReadAlphabet => {
                let bytes = &mut state.previous;
                bytes.clear();
                let spelled = utf8::as_str(text).is_some_and(|t| byte_level::push_bytes(t, bytes));
                out.push(if spelled { bytes } else { text });
            }
            _ if !FAMILIES => left_out(),
            Self::Space { unless_prefix } => {
                let prefix = unless_prefix.as_ref().map(String::as_bytes);
                if !state.past_start || state.mid_token {
                    out.push(text);
                } else if let Some(rest) = prefix.and_then(|prefix| text.strip_prefix(prefix)) {
                    out.push(rest);
                } else if !ends && prefix.is_some_and(|prefix| prefix.starts_with(text)) {
                    return Ok(0);
                } else {
                    out.push(b" ");
                    out.push(text);
                }
                state.past_start |= ends;
            }
            Self::Replace { pattern, content, in_first } => {
                let content = in_first.filter(|_| !state.past_start).unwrap_or(content);
                used = replace(text, ends, pattern.as_bytes(), content.as_bytes(), out);
                state.past_start |= ends;
            }
            Self::EndWords(suffix) => {
                release_word(state, suffix, b" ", out);
                used = find(text, ends, suffix.as_bytes());
                out.push(&text[..used]);
                if ends {
                    state.previous.extend_from_slice(&text[used..]);
                    (state.is_open, passes_end, used) = (true, false, text.len());
                }
            }
            Self::Strip { content, start, stop } => {
                strip(state, text, content.as_bytes(), [*start, *stop], out);
                if ends {
                    (state.stripped, state.trailing) = (0, 0);
                }
            }
            Self::Trim => trim(state, &String::from_utf8_lossy(text), ends, out),
            Self::Map(map) => used = apply_map(map, text, ends, out),
            Self::DropEmpty => {
                out.push(text);
                passes_end &= state.mid_token || !text.is_empty();
            }
            Self::ReadByteTokens => {
                let may_be_byte = !state.mid_token && text.len() <= 6 && text.starts_with(b"<");
                if may_be_byte && !ends {
                    return Ok(0);
                }
                passes_end &=
                    !push_byte_or(state, byte_of(text).filter(|_| may_be_byte), text, out);
            }
            _ if !ends => return Ok(0),
            Self::ReplaceMatches { regex, content } => {
                let (text, mut copied) = (String::from_utf8_lossy(text), 0);
                regex.find_all(&text, &mut |found| {
                    out.push(text.as_bytes().get(copied..found.start).unwrap_or_default());
                    out.push(content.as_bytes());
                    copied = found.end;
                })?;
                out.push(text.as_bytes().get(copied..).unwrap_or_default());
            }
            Self::DropRepeats => {
                passes_end = !state.past_start || state.previous != text;
                if passes_end {
                    out.push(text);
                    text.clone_into(&mut state.previous);
                }
                state.past_start = true;
            }
            Self::ReadPieces { unknown_surface, leading } => {
                let byte = byte_of(text).filter(|_| context.kind == PieceKind::Byte);
                passes_end = !push_byte_or(state, byte, b"", out);
                match context.kind {
                    _ if byte.is_some() => state.past_start = true,
                    PieceKind::Control => {}
                    PieceKind::Unknown => {
                        out.push(unknown_surface.as_bytes());
                        state.past_start |= !unknown_surface.is_empty();
                    }
                    _ => read_piece(state, text, *leading, out),
                }
            }
        }
        if passes_end {
            out.end_token();
        }
        Ok(used)
    }
}

/// Ends the token before, now that it is known whether it was the last.
fn release_word(state: &mut State, suffix: &str, content: &[u8], out: &mut Pieces) {
    if take(&mut state.is_open) {
        replace(&state.previous, true, suffix.as_bytes(), content, out);
        state.previous.clear();
        out.end_token();
    }
}

fn strip(state: &mut State, mut text: &[u8], content: &[u8], limits: [u32; 2], out: &mut Pieces) {
    let [start, stop] = limits;
    while state.stripped < start && !text.is_empty() {
        match text.strip_prefix(content) {
            Some(rest) => (text, state.stripped) = (rest, state.stripped + 1),
            None => state.stripped = start,
        }
    }
    let mut run = 0;
    while let Some(rest) = text.strip_suffix(content) {
        (text, run) = (rest, run + 1);
    }
    if !text.is_empty() {
        (0..take(&mut state.trailing)).for_each(|_| out.push(content));
        out.push(text);
    }
    let withheld = run.min(stop.saturating_sub(state.trailing));
    state.trailing += withheld;
    (withheld..run).for_each(|_| out.push(content));
}

/// Whitespace goes out only once other text has come on both sides of it.
fn trim(state: &mut State, text: &str, ends: bool, out: &mut Pieces) {
    let is_space = |c: char| c.is_whitespace() || matches!(c, '\x1c'..='\x1f');
    let text = if state.past_start { text } else { text.trim_start_matches(is_space) };
    let (kept, spaces) = text.as_bytes().split_at(text.trim_end_matches(is_space).len());
    if !kept.is_empty() {
        out.push(&take(&mut state.previous));
        out.push(kept);
        state.past_start = true;
    }
    state.previous.extend_from_slice(spaces);
    if ends {
        (state.previous, state.past_start) = (Vec::new(), false);
    }
}

/// Rewrites `text` up to where a longer match may yet come, and says how far that is.
fn apply_map(map: &CharMap, text: &[u8], ends: bool, out: &mut Pieces) -> usize {
    let mut rest = text;
    while let Some(&first) = rest.first() {
        if !ends && map.may_go_on(rest) {
            break;
        }
        let own = &rest[..char_len(first).clamp(1, rest.len())];
        let (len, new) =
            map.longest(rest).map_or((own.len(), own), |(len, new)| (len, new.as_bytes()));
        out.push(new);
        rest = &rest[len..];
    }
    text.len() - rest.len()
}

/// The byte that a token such as `<0x41>` stands for.
fn byte_of(token: &[u8]) -> Option<u8> {
    let digits = token.strip_prefix(b"<0x")?.strip_suffix(b">").filter(|d| d.len() == 2)?;
    u8::from_str_radix(utf8::as_str(digits)?, 16).ok()
}

/// Adds `byte` to the open run and says so, or else ends the run and adds `text`.
fn push_byte_or(state: &mut State, byte: Option<u8>, text: &[u8], out: &mut Pieces) -> bool {
    if state.is_open && byte.is_none() {
        out.end_token();
    }
    out.push(byte.as_ref().map_or(text, core::slice::from_ref));
    state.is_open = byte.is_some();
    state.is_open
}

fn read_piece(state: &mut State, piece: &[u8], leading: LeadingSpaces, out: &mut Pieces) {
    let drops = !state.past_start && leading != LeadingSpaces::Keep;
    let rest = piece.strip_prefix(METASPACE).filter(|_| drops).unwrap_or(piece);
    replace(rest, true, METASPACE, b" ", out);
    state.past_start |= !if leading == LeadingSpaces::DropAll { rest } else { piece }.is_empty();
}

fn mend(state: &mut State, text: &[u8], how: Replacement, invalid: Invalid, out: &mut Pieces) {
    utf8::for_each_part(text, how, |part, is_invalid| {
        // Byte fallback makes a token of each byte that it replaces.
        let stands_alone = is_invalid && how == Replacement::PerByte;
        if state.is_open && (stands_alone || state.is_replacement) {
            out.end_token();
        }
        out.push(if is_invalid && invalid == Invalid::Replace { REPLACEMENT } else { part });
        (state.is_open, state.is_replacement) = (true, stands_alone);
    });
}
