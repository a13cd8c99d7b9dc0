//! Refuses a prompt that lacks a whole message, call, tool or document, as transformers' may.

use super::{
    adapt::Attempt,
    audit::{Defect, Shown, is_blank},
    message::{Message, function_of, get},
    render::Renderer,
    text::{Field, Origin, Piece},
};
use crate::{Result, error::bail, format::json::Value as Json};
use alloc::vec::Vec;
use hashbrown::HashSet;

pub fn refuse_losses(renderer: &Renderer, Attempt { messages, text, .. }: &Attempt) -> Result<()> {
    let (shown, mut forgettable) = (Shown::of(text), Vec::new());
    for (index, message) in messages.iter().enumerate() {
        for piece in pieces(message).filter(|&piece| shown.forms(piece) == 0) {
            // A template that prints the piece while its message is the last forgets it on purpose.
            let kind = (piece.field, message.calls().is_empty());
            let is_shown_last = || {
                let shorter = renderer.render(&messages[..=index], false);
                shorter.is_ok_and(|text| Shown::of(&text).forms(piece) != 0)
            };
            let may_be_thought = message.role() == "assistant"
                && matches!(piece.field, Field::Content | Field::Reasoning);
            if !(may_be_thought && (forgettable.contains(&kind) || is_shown_last())) {
                return Err(Defect { piece, is_quoted: false, is_fatal: true }.to_error(message));
            }
            if !forgettable.contains(&kind) {
                forgettable.push(kind);
            }
        }
    }

    let listed: HashSet<_> = (text.runs.iter())
        .filter_map(|run| match run.origin {
            Origin::Listed(list, item) => Some((list, item)),
            _ => None,
        })
        .collect();
    for (list, json) in &renderer.lists {
        let Json::List(items) = json else { continue };
        let is_lost = |&(i, item): &(u32, _)| !is_blank(item) && !listed.contains(&(*list, i));
        if let Some((item, _)) = (0..).zip(items).find(is_lost) {
            let name = list.name();
            bail!(
                ChatTemplate,
                "the chat template has no place for {name}[{item}], and would leave it out"
            );
        }
    }
    Ok(())
}

/// What holds the text of `message`, but for its parts, which no prompt may lack.
fn pieces<'a>(message: &'a Message) -> impl Iterator<Item = Piece> + 'a {
    let has_text = |json: Option<&Json>| json.is_some_and(|it| !is_blank(it));
    let content = message.content().filter(|_| message.part_list().is_none());
    let fields = [(Field::Content, content), (Field::Reasoning, message.reasoning())];
    let fields = fields.into_iter().filter(move |it| has_text(it.1)).map(|(field, _)| (field, 0));
    // A template may have its own spelling for the name of a built-in tool.
    let calls = (0..).zip(message.calls()).map(move |(item, call)| {
        let has_arguments = has_text(get(function_of(call), "arguments"));
        (if has_arguments { Field::Arguments } else { Field::CallName }, item)
    });
    fields.chain(calls).map(|(field, item)| message.piece(field, item))
}
