//! The tokens that give a conversation its structure, and where a prompt spells them.

use super::text::{Origin, Text};
use crate::{spec::AddedToken, text::marker::is_chat_marker};
use alloc::{boxed::Box, vec::Vec};
use core::ops::Range;
use hashbrown::HashMap;

/// A marker as a prompt spells it.
#[derive(Clone, Debug)]
pub struct Spelling {
    pub range: Range<usize>,
    pub id: u32,
    /// The template wrote it, rather than its input.
    pub is_authored: bool,
}

/// Every special token, and each other added token that marks a turn or that the template writes.
pub struct Markers {
    ids: HashMap<Box<[u8]>, u32>,
    /// For each first byte, the lengths of the markers that start with it, longest first.
    lengths: Vec<Vec<usize>>,
    /// By id.
    is_marker: Vec<bool>,
}

impl Markers {
    /// `written` is all the text that the template holds.
    pub fn new(added: &[AddedToken], written: &str) -> Self {
        let lengths = alloc::vec![Vec::new(); 256];
        let mut markers = Self { ids: HashMap::new(), lengths, is_marker: Vec::new() };
        let is_marker = |AddedToken { content, special, .. }: &&AddedToken| {
            *special || is_chat_marker(content, || written.contains(content))
        };
        for token in added.iter().filter(is_marker) {
            let (bytes, id) = (token.content.as_bytes(), token.id as usize);
            let Some(&first) = bytes.first() else { continue };
            markers.ids.insert(bytes.into(), token.id);
            let lengths = &mut markers.lengths[usize::from(first)];
            if let Err(place) = lengths.binary_search_by(|len| bytes.len().cmp(len)) {
                lengths.insert(place, bytes.len());
            }
            markers.is_marker.resize(markers.is_marker.len().max(id + 1), false);
            markers.is_marker[id] = true;
        }
        markers
    }

    pub fn has(&self, id: u32) -> bool {
        self.is_marker.get(id as usize) == Some(&true)
    }

    pub fn id_of(&self, spelling: &str) -> Option<u32> {
        self.ids.get(spelling.as_bytes()).copied()
    }

    /// Each marker in `text`, in order. The template's own are found first, so none can hide them.
    pub fn find(&self, text: &Text) -> Vec<Spelling> {
        let mut authored = Vec::new();
        let is_trusted = |origin| matches!(origin, Origin::Template | Origin::Word);
        let runs: Vec<_> = text.runs.iter().filter(|run| run.start < run.end).collect();
        for stretch in runs.split(|run| !is_trusted(run.origin)) {
            if let (Some(first), Some(last)) = (stretch.first(), stretch.last()) {
                self.scan(text, first.start..last.end, true, &mut authored);
            }
        }
        // A role may complete a marker, but not spell all of one.
        authored.retain(|Spelling { range, .. }| {
            let mut within = text.runs_touching(range.start + 1..range.end - 1);
            within.any(|run| run.origin == Origin::Template)
        });

        let (mut all, mut scanned) = (Vec::new(), 0);
        for spelling in authored {
            self.scan(text, scanned..spelling.range.start, false, &mut all);
            scanned = spelling.range.end;
            all.push(spelling);
        }
        self.scan(text, scanned..text.len(), false, &mut all);
        all
    }

    /// Takes the leftmost and longest matches `within` a range.
    fn scan(&self, text: &Text, within: Range<usize>, is_authored: bool, out: &mut Vec<Spelling>) {
        let (bytes, mut at) = (&text.string.as_bytes()[..within.end], within.start);
        while at < bytes.len() {
            let start = at;
            at += 1;
            for &len in &self.lengths[usize::from(bytes[start])] {
                if let Some(&id) = bytes.get(start..start + len).and_then(|it| self.ids.get(it)) {
                    at = start + len;
                    out.push(Spelling { range: start..at, id, is_authored });
                    break;
                }
            }
        }
    }
}
