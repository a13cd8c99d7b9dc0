//! The parts that several stages of a tokenizer.json have in common.

use crate::{
    Result,
    format::json::{Field, Names, Object, name_of},
    pattern::from_tiktoken,
    spec::{Metaspace, Pattern, Prepend},
};
use alloc::vec::Vec;

pub const PREPENDS: &Names<Prepend> =
    &[("always", Prepend::Always), ("first", Prepend::First), ("never", Prepend::Never)];

/// Calls `visit` with the type and the fields of each component, through nested sequences, whose
/// children are under `children`.
pub fn flatten(
    field: &Field,
    children: &str,
    visit: &mut dyn FnMut(&str, &Field) -> Result<()>,
) -> Result<()> {
    if field.is_null() {
        return Ok(());
    }
    let list = field.get(children);
    // The oldest files leave out some types.
    let implied =
        [(children, "Sequence"), ("clean_text", "BertNormalizer"), ("strip_left", "Strip")];
    let name = match implied.iter().find(|(key, _)| field.get(key).is_stated()) {
        Some((_, name)) => field.get("type").text_or(name)?,
        None => field.get("type").text()?,
    };
    match name {
        "Sequence" if list.is_null() => Err(list.expected("a list")),
        "Sequence" => list.items()?.iter().try_for_each(|child| flatten(child, children, visit)),
        name => visit(name, field),
    }
}

/// No component, the only one, or a sequence of them.
#[inline(never)]
pub fn sequence(children: &str, mut components: Vec<Object>) -> Option<Object> {
    match components.len() {
        0 | 1 => components.pop(),
        _ => Some(Object::typed("Sequence").with(children, &components)),
    }
}

pub fn read_pattern(component: &Field) -> Result<Pattern> {
    let pattern = component.get("pattern");
    let regex = pattern.get("Regex");
    match (pattern.get("String").as_text(), regex.as_text()) {
        (Some(text), None) => Ok(Pattern::Literal(text.into())),
        (None, Some(regex)) => Ok(Pattern::Regex(regex.into())),
        // Version 2.0 says which dialect it is in.
        _ if regex.is_object() => {
            let is_fancy =
                regex.get("syntax").one_of(&[("oniguruma", false), ("fancy_regex", true)])?;
            let source = regex.get("pattern").text()?;
            Ok(Pattern::Regex(if is_fancy { from_tiktoken(source)?.0 } else { source.into() }))
        }
        _ => Err(pattern.expected(r#"{"String": …} or {"Regex": …}"#)),
    }
}

/// Starts a component that looks for `pattern`.
#[inline(never)]
pub fn with_pattern(name: &str, pattern: &Pattern) -> Object {
    let pattern = match pattern {
        Pattern::Literal(text) => Object::default().with("String", text),
        Pattern::Regex(regex) => Object::default().with("Regex", regex),
    };
    Object::typed(name).with("pattern", &pattern)
}

pub fn read_metaspace(field: &Field) -> Result<Metaspace> {
    let prepend = field.get("prepend_scheme").one_of_or(PREPENDS, Prepend::Always)?;
    Ok(Metaspace {
        replacement: field.get("replacement").char()?,
        prepend: if field.get("add_prefix_space").flag_or(true)? {
            prepend
        } else {
            Prepend::Never
        },
        split: field.get("split").flag_or(true)?,
    })
}

#[inline(never)]
pub fn write_metaspace(metaspace: &Metaspace) -> Object {
    Object::typed("Metaspace")
        .with("replacement", &metaspace.replacement)
        .with("prepend_scheme", &name_of(PREPENDS, metaspace.prepend))
        .with("split", &metaspace.split)
}

/// tokenizers has one `ByteLevel` for three stages, and wants all its fields in each.
#[inline(never)]
pub fn write_byte_level(add_prefix_space: bool, use_regex: bool) -> Object {
    Object::typed("ByteLevel")
        .with("add_prefix_space", &add_prefix_space)
        .with("trim_offsets", &true)
        .with("use_regex", &use_regex)
}
