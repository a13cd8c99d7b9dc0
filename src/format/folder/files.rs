//! Files by name.

/// A path and the content there.
pub type File<'a> = (&'a str, &'a [u8]);

pub const TOKENIZER_JSON: &str = "tokenizer.json";
pub const TOKENIZER_CONFIG: &str = "tokenizer_config.json";
pub const TOKENIZER_MODEL: &str = "tokenizer.model";
pub const SPECIAL_TOKENS_MAP: &str = "special_tokens_map.json";
pub const ADDED_TOKENS: &str = "added_tokens.json";
pub const MODEL_CONFIG: &str = "config.json";
pub const CHAT_TEMPLATE: &str = "chat_template.jinja";
pub const PROCESSOR_TEMPLATE: &str = "chat_template.json";
pub const TEMPLATES_FOLDER: &str = "additional_chat_templates";
/// A tokenizer class of the model's own.
pub const OWN_CODE: &str = "tokenization*.py";

/// The last part of a path.
#[inline(never)]
pub fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Whether the file's name is `pattern` in any letter case. One `*` may stand for anything.
#[inline(never)]
pub fn is_named(path: &str, pattern: &str) -> bool {
    let name = base_name(path).to_ascii_lowercase();
    match pattern.split_once('*') {
        Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => name == pattern,
    }
}

#[inline(never)]
pub fn find<'a>(files: &[File<'a>], pattern: &str) -> Option<File<'a>> {
    files.iter().copied().find(|(path, _)| is_named(path, pattern))
}

/// The name of the chat template that this file holds, if it holds one.
pub fn template_name(path: &str) -> Option<&str> {
    let name = base_name(path);
    match name.strip_suffix(".jinja")? {
        "chat_template" => Some("default"),
        stem => path.rsplit(['/', '\\']).nth(1).filter(|&it| it == TEMPLATES_FOLDER).map(|_| stem),
    }
}
