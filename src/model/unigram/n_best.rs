//! The `n` most probable spellings of a text.

use super::viterbi::{UNKNOWN, Unigram};
use crate::{Result, Tokens, model::sink::Sink, table::id_set::IdSet, text::utf8::char_len};
use alloc::{collections::VecDeque, vec, vec::Vec};

/// The best spellings of the text so far, which grow a word at a time.
pub struct NBest {
    n: usize,
    /// The best first.
    spellings: Vec<Way>,
    /// A tree of the tokens of all ways: each id, and the link before it.
    links: Vec<(u32, Link)>,
}

type Link = Option<u32>;

#[derive(Clone, Copy)]
struct Way {
    score: f64,
    last: Link,
    /// The token that it ends with but which has no link yet.
    next: u32,
}

impl NBest {
    pub fn new(n: usize) -> Self {
        Self { n, spellings: vec![Way { score: 0.0, last: None, next: 0 }], links: Vec::new() }
    }

    /// Appends a token that every spelling has.
    pub fn push_token(&mut self, id: u32) {
        for way in &mut self.spellings {
            way.last = link(&mut self.links, way.last, id);
        }
    }

    /// Appends a word: Viterbi, with the `n` best ways kept at each byte in place of one.
    pub fn push_word(&mut self, model: &Unigram, word: &[u8]) -> Result<()> {
        let mut ahead: VecDeque<Vec<Way>> = VecDeque::new();
        let (mut at, mut stand_ins) = (0, Tokens::default());
        while at < word.len() {
            model.edges(&word[at..], IdSet::EMPTY, |len, id, score| {
                ahead.resize(ahead.len().max(len), Vec::new());
                let best = &mut ahead[len - 1];
                for way in &self.spellings {
                    let way = Way { score: way.score + score, last: way.last, next: id };
                    best.insert(best.partition_point(|other| other.score >= way.score), way);
                    best.truncate(self.n);
                }
            });
            let len = char_len(word[at]);
            self.spellings = ahead.drain(..len).next_back().unwrap_or_default();
            for way in &mut self.spellings {
                stand_ins.clear();
                model.emit(
                    &[(way.next, len as u32)],
                    &mut Sink::new(&word[at..at + len], at, false, &mut stand_ins)?,
                )?;
                let before = way.last.filter(|_| at > 0).map(|last| self.links[last as usize].0);
                let is_fused = way.next == UNKNOWN
                    && before == model.unknown().id
                    && before == Some(stand_ins.ids[0]);
                for &id in stand_ins.ids.iter().filter(|_| !is_fused) {
                    way.last = link(&mut self.links, way.last, id);
                }
            }
            at += len;
        }
        Ok(())
    }

    /// The ids of each spelling, and its score.
    pub fn finish(self) -> Vec<(Vec<u32>, f64)> {
        let ids = |last: Link| {
            let step = |link: Link| link.map(|link| self.links[link as usize]);
            let mut ids: Vec<_> = core::iter::successors(step(last), |link| step(link.1))
                .map(|link| link.0)
                .collect();
            ids.reverse();
            ids
        };
        self.spellings.iter().map(|way| (ids(way.last), way.score)).collect()
    }
}

fn link(links: &mut Vec<(u32, Link)>, before: Link, id: u32) -> Link {
    links.push((id, before));
    Some(links.len() as u32 - 1)
}
