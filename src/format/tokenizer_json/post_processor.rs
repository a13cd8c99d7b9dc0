//! `post_processor`, both ways. Each of its spellings is a template, a trimming of offsets, or both.

use super::shared::{flatten, sequence, write_byte_level};
use crate::{
    Result,
    error::bail,
    format::{
        json::{Field, Names, Object, name_of},
        templates,
        vocabulary::check_id,
    },
    spec::{Slot, Spec, Template, TrimOffsets},
};
use alloc::{format, string::String, vec, vec::Vec};

const SEQUENCES: &Names<u8> = &[("A", 0), ("B", 1)];

/// Places in one template. The longest real ones have five.
const MAX_SLOTS: usize = 1024;

pub fn read(field: &Field, spec: &mut Spec) -> Result<()> {
    flatten(field, "processors", &mut |name, field| {
        let id = |key| read_id(&field.get(key).at(1));
        let template = match name {
            "ByteLevel" => None,
            "BertProcessing" => Some(templates::bert(id("cls")?, id("sep")?)),
            "RobertaProcessing" => Some(templates::roberta(id("cls")?, id("sep")?)),
            "TemplateProcessing" => Some(read_template(field)?),
            _ => return Err(field.get("type").unsupported()),
        };
        let trims = matches!(name, "ByteLevel" | "RobertaProcessing")
            && field.get("trim_offsets").flag_or(true)?;
        if (trims && spec.trim_offsets.is_some()) || (template.is_some() && spec.template.is_some())
        {
            bail!(Unsupported, "post_processor applies two templates, or trims twice: keep one");
        }
        if trims {
            let add_prefix_space = field.get("add_prefix_space").flag_or(true)?;
            spec.trim_offsets = Some(TrimOffsets { add_prefix_space });
        }
        spec.template = template.or(spec.template.take());
        Ok(())
    })
}

fn read_id(field: &Field) -> Result<u32> {
    check_id("post_processor", field.integer()?)
}

fn read_template(field: &Field) -> Result<Template> {
    let tokens = field.get("special_tokens");
    Ok(Template {
        single: read_slots(&field.get("single"), &tokens, &SEQUENCES[..1])?,
        pair: read_slots(&field.get("pair"), &tokens, SEQUENCES)?,
    })
}

fn read_slots(field: &Field, tokens: &Field, sequences: &Names<u8>) -> Result<Vec<Slot>> {
    let (pieces, mut slots) = (field.items()?, Vec::new());
    if field.is_null() {
        return Err(field.expected("a list"));
    }
    for piece in &pieces {
        let (text, token) = (piece.get("Sequence"), piece.get("SpecialToken"));
        // Version 1.0 wraps each piece and names its token. Version 2.0 has the ids in place.
        let (inner, sequence, ids) = match (text.is_stated(), token.is_stated()) {
            (true, _) => (&text, text.get("id"), *piece),
            (_, true) => (&token, piece.get("seq"), tokens.get(token.get("id").text()?)),
            _ => (piece, piece.get("seq"), *piece),
        };
        let (type_id, ids) = (inner.get("type_id").type_id()?, ids.get("ids"));
        if sequence.is_stated() {
            slots.push(Slot::Text { sequence: sequence.one_of(sequences)?, type_id });
        } else if ids.is_null() {
            return Err(ids.expected("a list"));
        }
        for id in ids.items()? {
            slots.push(Slot::Token { id: read_id(&id)?, type_id });
        }
        if slots.len().max(pieces.len()) > MAX_SLOTS {
            bail!(LimitExceeded, "post_processor has a template of over {MAX_SLOTS} places");
        }
    }
    Ok(slots)
}

pub fn write(spec: &Spec) -> Option<Object> {
    let trim = spec.trim_offsets.map(|trim| write_byte_level(trim.add_prefix_space, true));
    let template = spec.template.as_ref().map(|template| write_template(template, spec));
    sequence("processors", trim.into_iter().chain(template).collect())
}

fn write_template(template: &Template, spec: &Spec) -> Object {
    let (mut tokens, mut named) = (Object::default(), Vec::<(u32, String)>::new());
    let mut name_token = |id| {
        if let Some((_, name)) = named.iter().find(|(known, _)| *known == id) {
            return name.clone();
        }
        let added = spec.added_tokens.iter().find(|token| token.id == id);
        let spelling =
            added.map(|token| &*token.content).or(spec.vocab.get(id)).unwrap_or_default();
        let is_taken = named.iter().any(|(_, name)| name == spelling);
        let name = if is_taken { format!("{spelling}#{id}") } else { spelling.into() };
        let entry = Object::default().with("id", &name).with("ids", &vec![id]);
        tokens.add(&name, &entry.with("tokens", &vec![spelling]));
        named.push((id, name.clone()));
        name
    };
    let mut write_slot = |slot: &Slot| {
        let (kind, name, type_id) = match *slot {
            Slot::Text { sequence, type_id } => {
                ("Sequence", name_of(SEQUENCES, sequence).into(), type_id)
            }
            Slot::Token { id, type_id } => ("SpecialToken", name_token(id), type_id),
        };
        Object::default().with(kind, &Object::default().with("id", &name).with("type_id", &type_id))
    };
    let mut object = Object::typed("TemplateProcessing");
    for (key, slots) in [("single", &template.single), ("pair", &template.pair)] {
        object.add(key, &slots.iter().map(&mut write_slot).collect::<Vec<_>>());
    }
    object.with("special_tokens", &tokens)
}
