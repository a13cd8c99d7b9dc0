//! Leaves spaces out of spans, as RoBERTa's post-processor does.

use crate::{Spec, Tokens, spec::TrimOffsets};
use alloc::vec::Vec;

/// How many spaces a token starts with, and ends with.
pub type Spaces = [u32; 2];

pub struct Trimmer {
    add_prefix_space: bool,
    /// By id. Built on first use.
    spaces: Vec<Spaces>,
}

impl Trimmer {
    pub fn new(TrimOffsets { add_prefix_space }: TrimOffsets) -> Self {
        Self { add_prefix_space, spaces: Vec::new() }
    }

    /// Trims the last `count` tokens, which are those of `text`. `noted` has the spaces of
    /// those that are spelled by their text, by the places of their spans.
    pub fn trim(
        &mut self,
        spec: &Spec,
        text: &str,
        tokens: &mut Tokens,
        count: usize,
        mut noted: &[(usize, Spaces)],
    ) {
        if self.spaces.is_empty() {
            self.spaces.extend(
                (0..spec.vocab.len())
                    .map(|id| spaces_around(spec.vocab.get(id).unwrap_or_default())),
            );
        }
        let (ids, first) = (&tokens.ids[tokens.ids.len() - count..], tokens.spans.len() - count);
        for ((&id, span), place) in ids.iter().zip(&mut tokens.spans[first..]).zip(first..) {
            let Some(covered) = text.get(span[0] as usize..span[1] as usize) else { continue };
            let [mut leading, trailing] = match noted {
                [(at, spaces), rest @ ..] if *at == place => {
                    noted = rest;
                    *spaces
                }
                _ => self.spaces.get(id as usize).copied().unwrap_or_default(),
            };
            if self.add_prefix_space && leading == 1 && (place == first || span[0] == 0) {
                leading = 0;
            }
            let mut kept = covered.chars();
            (0..leading).for_each(|_| _ = kept.next());
            span[0] = span[1] - kept.as_str().len() as u32;
            // tokenizers leaves the end alone if there are not so many characters before it.
            if trailing > 0 && text[..span[1] as usize].chars().nth(trailing as usize - 1).is_some()
            {
                (0..trailing).for_each(|_| _ = kept.next_back());
                span[1] = span[0] + kept.as_str().len() as u32;
            }
        }
    }
}

pub fn spaces_around(token: &str) -> Spaces {
    let is_space = |&c: &char| c == 'Ġ' || c.is_whitespace();
    [
        token.chars().take_while(is_space).count() as u32,
        token.chars().rev().take_while(is_space).count() as u32,
    ]
}
