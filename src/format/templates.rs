//! The templates that files ask for by name.

use crate::spec::{Slot, Template};
use alloc::{vec, vec::Vec};

/// `[CLS] A [SEP] B [SEP]`, where `B` and its `[SEP]` have the type id 1.
pub fn bert(cls: u32, sep: u32) -> Template {
    let single = row(Some(cls), 0, Some(sep), 0);
    Template { pair: [single.clone(), row(None, 1, Some(sep), 1)].concat(), single }
}

/// `<s> A </s> </s> B </s>`, with one type id.
pub fn roberta(cls: u32, sep: u32) -> Template {
    let single = row(Some(cls), 0, Some(sep), 0);
    Template { pair: [single.clone(), row(Some(sep), 1, Some(sep), 0)].concat(), single }
}

/// Each text between its own start and end token, if there is one.
pub fn each_text(start: Option<u32>, end: Option<u32>) -> Template {
    let single = row(start, 0, end, 0);
    Template { pair: [single.clone(), row(start, 1, end, 0)].concat(), single }
}

#[inline(never)]
fn row(before: Option<u32>, sequence: u8, after: Option<u32>, type_id: u8) -> Vec<Slot> {
    let token = |id| Slot::Token { id, type_id };
    let slots = vec![before.map(token), Some(Slot::Text { sequence, type_id }), after.map(token)];
    slots.into_iter().flatten().collect()
}
