//! Respells what transformers' Jinja reads and minijinja does not.

use super::{
    call::{Result, invalid},
    environment::GENERATION,
};
use alloc::{format, string::String};
use minijinja::{
    machinery::{Token, tokenize},
    syntax::SyntaxConfig,
};

/// Operators in one tag, and `elif`s in one template. minijinja recurses once for each.
const MAX_CHAIN: usize = 1000;

pub struct Source {
    pub text: String,
    /// It marks the assistant's text with `{% generation %}`.
    pub has_generation_blocks: bool,
}

pub fn translate(source: &str, syntax: &SyntaxConfig) -> Result<Source> {
    // Jinja reads every kind of line break as a line feed.
    let source = source.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let mut out = Source { text: String::new(), has_generation_blocks: false };
    let (mut copied, mut is_tag) = (0, false);
    let (mut operators, mut branches) = (0, 0);
    for token in tokenize(&source, false, syntax.clone()) {
        let (token, span) = token?;
        let (start, end) = (span.start_offset as usize, span.end_offset as usize);
        match token {
            Token::BlockStart | Token::VariableStart => operators = 0,
            Token::Ident("elif") => branches += 1,
            // These are all that a long list or dict is made of.
            Token::Str(_) | Token::String(_) | Token::Int(_) | Token::Comma | Token::Colon => {}
            Token::BraceOpen | Token::BraceClose | Token::BracketClose => {}
            _ => operators += 1,
        }
        if operators.max(branches) > MAX_CHAIN {
            return Err(invalid(format!("it chains over {MAX_CHAIN} operators or branches")));
        }
        let respelled = match token {
            // transformers' own tag is a `{% call %}` block under another name.
            Token::Ident("generation") if is_tag => {
                out.has_generation_blocks = true;
                Some(format!("call {GENERATION}()"))
            }
            Token::Ident("endgeneration") if is_tag => Some("endcall".into()),
            Token::String(_) => Some(respell_escapes(&source[start..end])),
            _ => None,
        };
        if let Some(respelled) = respelled {
            out.text.extend([&source[copied..start], &respelled]);
            copied = end;
        }
        is_tag = matches!(token, Token::BlockStart);
    }
    out.text += &source[copied..];
    Ok(out)
}

/// A string's escapes are Python's in Jinja, and nearer to JSON's in minijinja.
fn respell_escapes(mut literal: &str) -> String {
    let mut out = String::new();
    while let Some((before, escape)) = literal.split_once('\\') {
        let code = escape.strip_prefix('U').and_then(|digits| digits.get(..8));
        let wide = code.and_then(|digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?));
        let (first, mut rest) = escape.split_at(escape.ceil_char_boundary(1));
        out += before;
        match (first, wide) {
            (_, Some(wide)) => {
                out.push(wide);
                rest = &rest[8..];
            }
            ("/", _) => out += r"\\/",
            ("a", _) => out += r"\x07",
            ("v", _) => out += r"\x0b",
            ("\n", _) => {}
            _ => out.extend(["\\", first]),
        }
        literal = rest;
    }
    out + literal
}
