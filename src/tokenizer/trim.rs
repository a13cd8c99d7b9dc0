//! Leaves spaces out of spans, as RoBERTa's post-processor does.

use super::names::Names;
use crate::{Span, Spec, spec::TrimOffsets};
use alloc::vec::Vec;

pub struct Trimmer {
    add_prefix_space: bool,
    /// By id, the spaces at the start and the end of a token. `None` where the text decides, as
    /// for an added token that takes in whitespace. Built on first use.
    spaces: Vec<Option<[u16; 2]>>,
}

impl Trimmer {
    pub fn new(TrimOffsets { add_prefix_space }: TrimOffsets) -> Self {
        Self { add_prefix_space, spaces: Vec::new() }
    }

    pub fn trim(
        &mut self,
        spec: &Spec,
        names: &Names,
        text: &str,
        ids: &[u32],
        spans: &mut [Span],
    ) {
        if self.spaces.is_empty() {
            self.spaces.extend((0..spec.vocab_size()).map(|id| {
                let strips =
                    names.added(spec, id).is_some_and(|token| token.lstrip || token.rstrip);
                let token = names.token(spec, id).filter(|_| !strips)?;
                Some(spaces_around(token).map(|count| count as u16))
            }));
        }
        for (index, (&id, span)) in ids.iter().zip(spans).enumerate() {
            let known = self.spaces.get(id as usize).copied().flatten();
            if known == Some([0, 0]) {
                continue;
            }
            let Some(covered) = text.get(span[0] as usize..span[1] as usize) else { continue };
            let [mut leading, trailing] =
                known.map_or_else(|| spaces_around(covered), |known| known.map(usize::from));
            if self.add_prefix_space && leading == 1 && (index == 0 || span[0] == 0) {
                leading = 0;
            }
            let mut kept = covered.chars();
            (0..leading).for_each(|_| _ = kept.next());
            span[0] = span[1] - kept.as_str().len() as u32;
            // tokenizers leaves the end alone if there are not so many characters before it.
            if trailing > 0 && text[..span[1] as usize].chars().nth(trailing - 1).is_some() {
                (0..trailing).for_each(|_| _ = kept.next_back());
                span[1] = span[0] + kept.as_str().len() as u32;
            }
        }
    }
}

fn spaces_around(token: &str) -> [usize; 2] {
    let is_space = |&c: &char| c == 'Ġ' || c.is_whitespace();
    [token.chars().take_while(is_space).count(), token.chars().rev().take_while(is_space).count()]
}
