//! Compiles normalisation rules into SentencePiece's *precompiled character map*.
//!
//! The map is a trie of UTF-8 keys, applied by longest match. Its values point at NUL-terminated
//! replacements: `<the trie's size in bytes, as a u32> <the trie> <the replacements>`.

mod darts;
mod rules;
mod tsv;
mod unicode;

use super::options::Normalization;
use crate::Result;
use alloc::{format, string::String, vec::Vec};
use rules::Rules;

/// The rules' name in a `.model` file.
pub(super) fn name(normalization: &Normalization, fold_case: bool) -> String {
    let base = match normalization {
        Normalization::Identity if !fold_case => "identity",
        Normalization::Nfkc => "nfkc",
        Normalization::NmtNfkc => "nmt_nfkc",
        Normalization::Identity | Normalization::Rules(_) => return "user_defined".into(),
    };
    format!("{base}{}", if fold_case { "_cf" } else { "" })
}

/// The map for `normalization`, which is empty if that changes nothing.
pub(super) fn compile(normalization: &Normalization, fold_case: bool) -> Result<Vec<u8>> {
    let mut rules = match normalization {
        Normalization::Identity => Rules::default(),
        Normalization::Nfkc => unicode::nfkc(),
        Normalization::NmtNfkc => unicode::nmt_nfkc(),
        Normalization::Rules(text) => tsv::parse(text)?,
    };
    if fold_case {
        unicode::fold_case(&mut rules);
    }
    if rules.replacements.is_empty() { Ok(Vec::new()) } else { darts::build(&rules) }
}
