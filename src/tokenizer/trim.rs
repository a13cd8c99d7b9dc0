//! Leaves spaces out of spans, as RoBERTa's post-processor does.

use crate::{Spec, Tokens, spec::TrimOffsets};
use alloc::{boxed::Box, vec::Vec};
use once_cell::race::OnceBox;

/// How many spaces a token starts with, and ends with.
pub type Spaces = [u32; 2];

pub struct Trimmer {
    add_prefix_space: bool,
    /// By id. Built on first use.
    spaces: OnceBox<Vec<Spaces>>,
}

impl Trimmer {
    pub fn new(TrimOffsets { add_prefix_space }: TrimOffsets) -> Self {
        Self { add_prefix_space, spaces: OnceBox::new() }
    }

    /// Trims the last `count` tokens, which are those of `text`. `noted` has the spaces of
    /// those that are spelled by their text, by the places of their spans.
    pub fn trim(
        &self,
        spec: &Spec,
        text: &str,
        tokens: &mut Tokens,
        count: usize,
        mut noted: &[(usize, Spaces)],
    ) {
        let of_token = |id| spaces_around(spec.vocab.get(id).unwrap_or_default());
        let by_id =
            self.spaces.get_or_init(|| Box::new((0..spec.vocab.len()).map(of_token).collect()));
        let (ids, first) = (&tokens.ids[tokens.ids.len() - count..], tokens.spans.len() - count);
        for ((&id, span), place) in ids.iter().zip(&mut tokens.spans[first..]).zip(first..) {
            let Some(covered) = text.get(span[0] as usize..span[1] as usize) else { continue };
            let [mut leading, trailing] = match noted {
                [(at, spaces), rest @ ..] if *at == place => {
                    noted = rest;
                    *spaces
                }
                _ => by_id.get(id as usize).copied().unwrap_or_default(),
            };
            if self.add_prefix_space && leading == 1 && (place == first || span[0] == 0) {
                leading = 0;
            }
            // A space that a stage put before a word has the span of the word's first letter.
            let has_letters = trailing == 0 || covered.chars().nth(1).is_some();
            if leading == 1 && has_letters && !covered.starts_with(is_space) {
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

fn is_space(c: char) -> bool {
    c == 'Ġ' || c.is_whitespace()
}

pub fn spaces_around(token: &str) -> Spaces {
    [
        token.chars().take_while(|&c| is_space(c)).count() as u32,
        token.chars().rev().take_while(|&c| is_space(c)).count() as u32,
    ]
}
