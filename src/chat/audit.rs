//! Finds what a rendering has lost of the messages, or has printed as source code.

use super::{
    message::{
        Layout, Message, NAME_KEY, PartKind, function_of, get, get_text, parse_arguments, read_part,
    },
    text::{Field, Form, Origin, Piece, Text},
};
use crate::{Error, error::error, format::json::Value as Json};
use alloc::{format, string::String, vec::Vec};
use hashbrown::HashMap;

#[derive(Clone, Copy)]
pub struct Defect {
    pub piece: Piece,
    /// It is in the prompt, but quoted.
    pub is_quoted: bool,
    /// The prompt is refused. A lesser defect is one that transformers has too, such as a template's
    /// passing over a role that it does not know; it is only mended if it can be.
    pub is_fatal: bool,
}

/// For each piece in a prompt, the bits of the forms that it has there.
pub struct Shown(HashMap<Piece, u8>);

impl Shown {
    pub fn of(text: &Text) -> Self {
        let mut forms = HashMap::new();
        for run in &text.runs {
            if let Origin::Message(piece, form) = run.origin {
                *forms.entry(piece).or_default() |= form as u8;
            }
        }
        Self(forms)
    }

    pub fn forms(&self, piece: Piece) -> u8 {
        self.0.get(&piece).copied().unwrap_or(0)
    }
}

pub fn is_blank(json: &Json) -> bool {
    match json {
        Json::Text(text) => matches!(text.trim(), "" | "{}"),
        Json::List(items) => items.iter().all(is_blank),
        Json::Object(members) => members.is_empty(),
        // These have no origin, and so cannot be looked for.
        _ => true,
    }
}

pub fn audit(messages: &[Message], text: &Text) -> Vec<Defect> {
    let (shown, mut defects) = (Shown::of(text), Vec::new());
    for message in messages {
        let [new_content, new_arguments, _] = message.is_changed_by(message.shape);
        // Reports a piece that is missing, or whose forms are `wrong`.
        let mut check = |field, item, is_fatal, wrong: &dyn Fn(u8) -> bool| {
            let piece = message.piece(field, item);
            let forms = shown.forms(piece);
            if wrong(forms) {
                defects.push(Defect { piece, is_quoted: forms != 0, is_fatal });
            }
        };
        let is_missing = |forms| forms == 0;
        let is_missing_or_repr = |forms| forms & !(Form::Repr as u8) == 0;
        let is_quoted = |forms| forms & !(Form::Verbatim as u8) != 0;

        if message.part_list().is_none() && message.content().is_some_and(|it| !is_blank(it)) {
            let is_fatal = new_content || get(message.json, NAME_KEY).is_some();
            check(Field::Content, 0, is_fatal, &is_missing_or_repr);
        }
        if message.part_list().is_none() {
            check(Field::PartSyntax, 0, true, &is_quoted);
        }
        for (item, part) in message.parts() {
            check(Field::PartSyntax, item, true, &is_quoted);
            match read_part(part) {
                (PartKind::Media, _) => {}
                (_, Some(text)) if text.trim().is_empty() => {}
                (PartKind::Reasoning, _) => check(Field::Reasoning, item, true, &is_missing),
                _ => check(Field::Content, item, true, &is_missing),
            }
        }
        // An empty list would be printed as `[]`, which has no origin to be found by.
        let is_empty_list = message.part_list().is_some() && message.parts().next().is_none();
        if is_empty_list && !new_content {
            check(Field::Content, 0, false, &|_| true);
        }

        for (item, call) in (0..).zip(message.calls()) {
            let is_named = get(call, NAME_KEY).is_some();
            let Some(arguments) = get(function_of(call), "arguments") else { continue };
            let is_string = matches!(arguments, Json::Text(_)) != new_arguments;
            let is_encoded_twice = |forms| {
                let spells_object = || match arguments {
                    Json::Text(text) => parse_arguments(text).is_some(),
                    _ => true,
                };
                is_string && forms == Form::Json as u8 && spells_object()
            };
            check(Field::Arguments, item, false, &is_encoded_twice);
            if is_named || message.content().is_none() {
                check(Field::CallName, item, is_named, &is_missing);
            }
            if is_named {
                check(Field::Arguments, item, false, &|forms| forms == Form::Repr as u8);
            }
            // A template that knows nothing of calls is beyond mending.
            let knows_calls = shown.forms(message.piece(Field::CallName, item)) != 0;
            if !is_blank(arguments) && (knows_calls || is_named) {
                check(Field::Arguments, item, is_named || new_arguments, &is_missing);
            }
        }
    }
    defects
}

impl Defect {
    /// The other layout of what is defective, for `message`.
    pub fn remedy(&self, message: &Message) -> Layout {
        let (given, layout) = match self.piece.field {
            Field::Arguments => {
                let call = &message.calls()[self.piece.item as usize];
                (get(function_of(call), "arguments"), message.shape.arguments)
            }
            _ => (message.content(), message.shape.content),
        };
        match (layout, given) {
            (Layout::String, _) | (Layout::AsGiven, Some(Json::Text(_))) => Layout::Structure,
            _ => Layout::String,
        }
    }

    pub fn to_error(self, message: &Message) -> Error {
        let Piece { field, item, .. } = self.piece;
        let name = match (field, unjoinable_part(message)) {
            (Field::CallName | Field::Arguments, _) => {
                name_of(message, "tool_calls", message.calls(), item)
            }
            (Field::Reasoning, _) if message.part_list().is_none() => {
                format!("the reasoning of messages[{}]", message.place)
            }
            // The whole list is quoted on account of that part.
            (_, Some(name)) if self.is_quoted => name,
            _ => name_of(message, "content", message.part_list().unwrap_or_default(), item),
        };
        let harm = if self.is_quoted { "print it as an object" } else { "leave it out" };
        error!(ChatTemplate, "the chat template has no place for {name}, and would {harm}")
    }
}

/// The name of a part that keeps the message's content from being joined into one string.
pub fn unjoinable_part(message: &Message) -> Option<String> {
    let (item, _) = message.parts().find(|(_, part)| read_part(part).1.is_none())?;
    Some(name_of(message, "content", message.part_list()?, item))
}

/// What to call one of the `items` under a message's `key`, or all of it if that is no list.
fn name_of(message: &Message, key: &str, items: &[Json], item: u32) -> String {
    let (index, piece) = (message.place, items.get(item as usize));
    match (get_text(piece.unwrap_or(message.json), NAME_KEY), piece) {
        (Some(name), _) => name.into(),
        (_, Some(piece)) => {
            let kind = get_text(piece, "type").unwrap_or("function");
            format!("messages[{index}].{key}[{item}] ({kind})")
        }
        _ => format!("messages[{index}].{key} (role {})", message.role()),
    }
}
