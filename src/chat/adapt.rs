//! Finds the shapes in which a template takes a conversation's messages.
//!
//! They are tried as given first, so a prompt that transformers gets right is transformers'.

use super::{
    audit::{Defect, Shown, audit, unjoinable_part},
    message::{Layout, Message, NoContent, PartKind, Shape, get_text, read_part},
    render::Renderer,
    text::{Field, Text},
};
use crate::{ErrorKind, Result, error::error};
use alloc::vec::Vec;

/// Messages in their shapes, and what the template makes of them.
pub struct Attempt<'a> {
    pub messages: Vec<Message<'a>>,
    pub text: Text,
    defects: Vec<Defect>,
}

pub struct Adapter<'a> {
    pub renderer: &'a Renderer<'a>,
    pub generation_prompt: bool,
}

/// A template's refusal is worth another try in another shape. A passed limit ends the search.
fn recover<T>(result: Result<T>) -> Result<Result<T>> {
    match result {
        Err(error) if error.kind() != ErrorKind::ChatTemplate => Err(error),
        result => Ok(result),
    }
}

fn shapes() -> impl Iterator<Item = Shape> {
    const LAYOUTS: [Layout; 3] = [Layout::AsGiven, Layout::String, Layout::Structure];
    const NO_CONTENT: [NoContent; 3] = [NoContent::Absent, NoContent::Null, NoContent::Empty];
    (0..27).map(|i| Shape {
        content: LAYOUTS[i / 9],
        arguments: LAYOUTS[i / 3 % 3],
        no_content: NO_CONTENT[i % 3],
    })
}

/// Whether each way in which `shape` departs from the given one makes a difference.
fn is_new(shape: Shape, messages: &[Message]) -> bool {
    let departs = [
        shape.content != Layout::AsGiven,
        shape.arguments != Layout::AsGiven,
        shape.no_content != NoContent::Absent,
    ];
    (0..3).all(|way| !departs[way] || messages.iter().any(|it| it.is_changed_by(shape)[way]))
}

impl<'a> Adapter<'a> {
    pub fn adapt(&self, messages: &[Message<'a>]) -> Result<Attempt<'a>> {
        let (mut raised, mut defective, mut without_calls) = (None, None, None::<Attempt>);
        for shape in shapes().filter(|&shape| is_new(shape, messages)) {
            // DeepSeek's template passes over a call unless its content is null. No other is helped.
            if let Some(first) = &without_calls {
                let is_alike = first.messages.iter().any(|it| it.shape.content == shape.content);
                if shape.no_content != NoContent::Null || !is_alike {
                    continue;
                }
            }
            let shaped = messages.iter().map(|&message| Message { shape, ..message }).collect();
            let mut attempt = match recover(self.attempt(shaped))? {
                Ok(attempt) => attempt,
                Err(error) => {
                    // The first complaint may be only about parts, so the one about strings is kept.
                    let is_joined = shape == Shape { content: Layout::String, ..Shape::default() };
                    raised = raised.filter(|_| !is_joined).or(Some(error));
                    continue;
                }
            };
            attempt = self.mend(attempt, false, Layout::String)?;
            attempt = self.mend(attempt, false, Layout::Structure)?;
            attempt = self.mend(attempt, true, Layout::Structure)?;
            attempt = self.mend(attempt, true, Layout::String)?;
            let fatal = attempt.defects.iter().copied().find(|defect| defect.is_fatal);
            if let Some(defect) = self.lost_media(&attempt)?.or(fatal) {
                defective.get_or_insert(defect.to_error(&messages[defect.piece.message as usize]));
            } else if attempt.defects.iter().any(|defect| defect.piece.field == Field::CallName) {
                without_calls.get_or_insert(attempt);
            } else {
                return Ok(attempt);
            }
        }
        let raised = raised.map(|error| match messages.iter().find_map(unjoinable_part) {
            Some(name) => error!(ChatTemplate, "{error}; it may have no place for {name}"),
            None => error,
        });
        without_calls.ok_or_else(|| defective.or(raised).expect("the given shape is always tried"))
    }

    fn attempt(&self, messages: Vec<Message<'a>>) -> Result<Attempt<'a>> {
        let text = self.renderer.render(&messages, self.generation_prompt)?;
        let mut defects = audit(&messages, &text);
        self.excuse_forgetting(&messages, &mut defects);
        Ok(Attempt { messages, text, defects })
    }

    /// A template may forget an earlier turn's reasoning on purpose. It shows that by printing the
    /// same piece while its message is the last. One look serves for all pieces of a kind.
    fn excuse_forgetting(&self, messages: &[Message], defects: &mut Vec<Defect>) {
        let mut excused = Vec::new();
        defects.retain(|&Defect { piece, is_quoted, is_fatal }| {
            let (index, is_text) = (piece.message as usize, piece.field != Field::Arguments);
            if !is_fatal || is_quoted || !is_text || messages[index].role() != "assistant" {
                return true;
            }
            let kind = (piece.field, piece.item, messages[index].calls().is_empty());
            if !excused.iter().any(|&(seen, _)| seen == kind) {
                let shorter = self.renderer.render(&messages[..=index], false);
                excused.push((kind, shorter.is_ok_and(|text| Shown::of(&text).forms(piece) != 0)));
            }
            !excused.contains(&(kind, true))
        });
    }

    /// Gives `layout` to the defective contents, or else `arguments`, that it improves.
    fn mend(&self, before: Attempt<'a>, arguments: bool, layout: Layout) -> Result<Attempt<'a>> {
        // A fatal defect outweighs any number of others.
        let harm = |attempt: &Attempt| {
            let mut harm = alloc::vec![0u32; attempt.messages.len()];
            for defect in &attempt.defects {
                let total = &mut harm[defect.piece.message as usize];
                *total = total.saturating_add(if defect.is_fatal { 1 << 12 } else { 1 });
            }
            harm
        };
        let mut messages = before.messages.clone();
        for defect in &before.defects {
            let index = defect.piece.message as usize;
            let field = defect.piece.field;
            let is_in_scope = field != Field::CallName && (field == Field::Arguments) == arguments;
            if is_in_scope && defect.remedy(&before.messages[index]) == layout {
                let Shape { content, arguments: of_calls, .. } = &mut messages[index].shape;
                *(if arguments { of_calls } else { content }) = layout;
            }
        }
        // The second round leaves out the changes that did no good in the first.
        for _ in 0..2 {
            if messages.iter().zip(&before.messages).all(|(new, old)| new.shape == old.shape) {
                break;
            }
            let Ok(after) = recover(self.attempt(messages.clone()))? else { break };
            let mut is_all_better = true;
            for (i, (new, old)) in harm(&after).into_iter().zip(harm(&before)).enumerate() {
                if new > old || new == old && messages[i].shape != before.messages[i].shape {
                    messages[i] = before.messages[i];
                    is_all_better = false;
                }
            }
            if is_all_better {
                return Ok(after);
            }
        }
        Ok(before)
    }

    /// Media leaves no text of its own. It has a place if the prompt differs without it.
    fn lost_media(&self, attempt: &Attempt<'a>) -> Result<Option<Defect>> {
        let mut placed = Vec::new();
        for (index, message) in attempt.messages.iter().enumerate() {
            for (item, part) in message.parts().filter(|it| read_part(it.1).0 == PartKind::Media) {
                let kind = (message.role(), get_text(part, "type"));
                if placed.contains(&kind) {
                    continue;
                }
                let mut without = attempt.messages.clone();
                // With no media left, the parts must not turn into a string.
                without[index].shape.content = Layout::AsGiven;
                without[index].hidden_media = kind.1;
                let text = recover(self.renderer.render(&without, self.generation_prompt))?;
                if text.is_ok_and(|text| text.string == attempt.text.string) {
                    let piece = message.piece(Field::Content, item);
                    return Ok(Some(Defect { piece, is_quoted: false, is_fatal: true }));
                }
                placed.push(kind);
            }
        }
        Ok(None)
    }
}
