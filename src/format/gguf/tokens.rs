//! A GGUF file's tokens, and which of them are picked out of text as they are.

use super::metadata::{Metadata, kind};
use crate::{
    Result,
    error::{bail, error},
    spec::{AddedToken, PieceKind, Vocab},
};
use alloc::{format, vec::Vec};

pub const GGML: &str = "tokenizer.ggml.";

/// llama.cpp takes these for control tokens whatever the file says, as many files have them wrong.
const ALWAYS_CONTROL: &str = "<|eot_id|> <|eom_id|> <|eot|> <|im_end|> <|end|> <|return|> <|call|> \
    <|flush|> <|calls|> <|endoftext|> <|end_of_text|> <end_of_turn> <end_of_utterance> <EOT> _<EOT> \
    [EOT] [EOS] <eos> <turn|> <|tool_response> <｜end▁of▁sentence｜> [e~[ <|ifm|im_end|> \
    <|channel|> <|message|> <|start|> <|constrain|> \
    <|fim_prefix|> <fim-prefix> <fim_prefix> <｜fim▁begin｜> <PRE> ▁<PRE> <|code_prefix|> <|prefix|> \
    <|fim_suffix|> <fim-suffix> <fim_suffix> <｜fim▁hole｜> <SUF> ▁<SUF> <|code_suffix|> <|suffix|> \
    <|fim_middle|> <fim-middle> <fim_middle> <｜fim▁end｜> <MID> ▁<MID> <|code_middle|> <|middle|> \
    <|fim_pad|> <fim-pad> <fim_pad> <PAD> [PAD] \
    <|fim_repo|> <|repo_name|> <fim-repo> <REPO> <reponame> <|file_sep|> </s>";

/// With one of these in the vocabulary, as in Gemma 4, `</s>` is HTML's.
const NO_END_TAG: [&str; 2] = ["<|tool_response>", "<rfl:parameter name=\""];

pub struct Tokens {
    pub vocab: Vocab,
    /// By id.
    pub kinds: Vec<PieceKind>,
    pub scores: Vec<f32>,
}

impl Tokens {
    #[inline(never)]
    pub fn read(file: &Metadata) -> Result<Self> {
        let texts = file.get([GGML, "tokens"], &[kind::STRING], true)?;
        let texts = texts.ok_or_else(|| error!(InvalidFile, "{GGML}tokens is missing"))?;
        let types = file.get([GGML, "token_type"], &[kind::I32], true)?;
        let scores = file.get([GGML, "scores"], &[kind::F32, kind::I32], true)?;
        let mut tokens = Self { vocab: Vocab::default(), kinds: Vec::new(), scores: Vec::new() };
        for (id, text) in texts.enumerate() {
            let (Some(kind), Some(score)) = (
                types.map_or(Some(1), |types| types.word(id)),
                scores.map_or(Some(0), |scores| scores.word(id)),
            ) else {
                bail!(InvalidFile, "there are more tokens than types or scores");
            };
            // llama.cpp reads tokens as C strings, and names the empty ones.
            let text = text?;
            match text.as_bytes() {
                [] | [0, ..] => tokens.vocab.push(&format!("[EMPTY_{id}]"))?,
                _ => tokens.vocab.push(text)?,
            };
            let may_be_marker = text.ends_with(['>', ']', '[']) && text.len() > 3;
            tokens.kinds.push(match kind {
                _ if may_be_marker && ALWAYS_CONTROL.split(' ').any(|one| one == text) => {
                    PieceKind::Control
                }
                2 | 3 => PieceKind::Control,
                4 => PieceKind::UserDefined,
                5 => PieceKind::Unused,
                6 => PieceKind::Byte,
                _ => PieceKind::Normal,
            });
            let is_float = scores.is_some_and(|scores| scores.kind == kind::F32);
            tokens.scores.push(if is_float { f32::from_bits(score) } else { score as i32 as f32 });
        }
        if let Some(id) = tokens.vocab.find("</s>")
            && NO_END_TAG.iter().any(|token| tokens.vocab.find(token).is_some())
        {
            tokens.kinds[id as usize] = PieceKind::Normal;
        }
        Ok(tokens)
    }

    /// The control and the user-defined tokens.
    #[inline(never)]
    pub fn added(&self, file: &Metadata) -> Result<Vec<AddedToken>> {
        // A file cannot say which tokens take in whitespace, so llama.cpp goes by these names.
        let is = |key, names: &str| -> Result<bool> {
            let mut value = alloc::string::String::from(file.text(key)?.unwrap_or_default());
            value.make_ascii_lowercase();
            Ok(names.split(' ').any(|name| value.contains(name)))
        };
        let strips_mask = is([GGML, "pre"], "jina-v2-de jina-v2-es jina-v2-code mmbert")?
            || is(["general.", "architecture"], "nomic-bert-moe jina-bert-v3")?;
        let is_phi3 = is(["general.", "name"], "phi-3 phi3")?;
        let is_modern_bert = is(["general.", "name"], "modern-bert")?;

        let mut added = Vec::new();
        for ((id, text), &kind) in self.vocab.iter().zip(&self.kinds) {
            if matches!(kind, PieceKind::Control | PieceKind::UserDefined) {
                added.push(AddedToken {
                    id,
                    content: text.into(),
                    special: kind == PieceKind::Control,
                    lstrip: strips_mask && text == "<mask>" || is_modern_bert && text == "[MASK]",
                    rstrip: is_phi3 && !["<unk>", "<s>", "<|endoftext|>"].contains(&text),
                    ..AddedToken::default()
                });
            }
        }
        Ok(added)
    }
}
