//! What a pool needs: one text in parts for its workers, and the padding of rows that it has joined.

use crate::call::{Call, with_call};
use crate::{failure::Outcome, state::with_state, tokenizers::Handle};
use subword::inputs::{Detail, Pad, Part};
use subword::{spec::Side, utf8};
use wasm_bindgen::prelude::*;

/// Where a cut's context starts in the stretch that ends at `end`, and where the cut is. They count
/// UTF-16 units, or with `in_bytes` bytes. A stretch that is not UTF-8 has no cut.
#[wasm_bindgen(js_name = findCut)]
pub fn find_cut(handle: Handle, flags: u32, end: usize, in_bytes: bool) -> Outcome<Vec<u32>> {
    with_call(handle, flags, |Call { tokenizer, options, inbox, scratch }| {
        let stretch = utf8::checked(inbox.bytes(0..end)).unwrap_or_default();
        let cut = tokenizer.find_cut(stretch, &options.for_encoding());
        let mut places = cut.map_or(Vec::new(), |cut| vec![cut.start as u32, cut.end as u32]);
        if !in_bytes {
            scratch.utf16.build(stretch)?;
            scratch.utf16.convert(&mut places, 0);
        }
        Ok(places)
    })
}

/// Encodes the part that ends at `end` and starts with `context` bytes of its cut's. Gives the
/// number of tokens.
#[wasm_bindgen(js_name = encodePart)]
pub fn encode_part(
    handle: Handle,
    flags: u32,
    context: usize,
    end: usize,
    is_last: bool,
) -> Outcome<usize> {
    with_call(handle, flags, |Call { tokenizer, options, inbox, scratch }| {
        let part = Part { text: inbox.text(0..end), context, is_last };
        tokenizer.encode_part_into(part, &options.for_encoding(), &mut scratch.batch)?;
        Ok(scratch.batch.tokens.ids.len())
    })
}

/// Stands for the width of the longest row.
const NO_WIDTH: u32 = u32::MAX;

/// How a call with these options pads, for `padRows`, which may be another thread's.
#[wasm_bindgen(js_name = planPadding)]
pub fn plan_padding(handle: Handle, flags: u32) -> Outcome<Option<Vec<u32>>> {
    with_call(handle, flags, |Call { tokenizer, options, .. }| {
        Ok(Pad::plan(tokenizer, &options.for_encoding(), 0)?.map(|pad| {
            let (is_left, width) =
                (pad.side == Side::Left, pad.width.map_or(NO_WIDTH, |n| n as u32));
            vec![pad.id, pad.type_id.into(), is_left.into(), width, pad.multiple_of as u32]
        }))
    })
}

/// Makes room in the last batch for the package to copy rows into.
#[wasm_bindgen(js_name = resizeBatch)]
pub fn resize_batch(rows: usize, tokens: usize, has_offsets: bool) -> Outcome<()> {
    let detail = if has_offsets { Detail::Offsets } else { Detail::Masks };
    with_state(|state| Ok(state.scratch.batch.resize(rows, tokens, detail)?))
}

/// Pads the last batch, and gives the number of its tokens.
#[wasm_bindgen(js_name = padRows)]
pub fn pad_rows(plan: &[u32]) -> Outcome<usize> {
    let [id, type_id, is_left, width, multiple_of] = plan.try_into().expect("it is a plan");
    let pad = Pad {
        id,
        type_id: type_id as u8,
        side: if is_left != 0 { Side::Left } else { Side::Right },
        width: (width != NO_WIDTH).then_some(width as usize),
        multiple_of: multiple_of as usize,
    };
    with_state(|state| {
        pad.apply(&mut state.scratch.batch)?;
        Ok(state.scratch.batch.tokens.ids.len())
    })
}
