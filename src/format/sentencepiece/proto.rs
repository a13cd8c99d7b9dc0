//! The fields of SentencePiece's `ModelProto` that bear on tokenizing. The rest record its training.

use alloc::{string::String, vec::Vec};
use prost::Message;

#[derive(Message)]
#[prost(skip_debug)]
pub struct Model {
    #[prost(message, repeated, tag = 1)]
    pub pieces: Vec<Piece>,
    #[prost(message, required, tag = 2)]
    pub trainer: Trainer,
    #[prost(message, optional, tag = 3)]
    pub normalizer: Option<Normalizer>,
    #[prost(message, optional, tag = 5)]
    pub denormalizer: Option<Normalizer>,
}

#[derive(Message)]
#[prost(skip_debug)]
pub struct Piece {
    #[prost(string, required, tag = 1)]
    pub text: String,
    #[prost(float, required, tag = 2)]
    pub score: f32,
    #[prost(int32, required, tag = 3, default = 1)]
    pub kind: i32,
}

#[derive(Message)]
#[prost(skip_debug)]
pub struct Trainer {
    #[prost(int32, required, tag = 3, default = 1)]
    pub model_type: i32,
    #[prost(int32, required, tag = 4)]
    pub vocab_size: i32,
    #[prost(bool, required, tag = 24)]
    pub treat_whitespace_as_suffix: bool,
    #[prost(bool, required, tag = 35)]
    pub byte_fallback: bool,
    #[prost(int32, required, tag = 40)]
    pub unk_id: i32,
    #[prost(int32, required, tag = 41)]
    pub bos_id: i32,
    #[prost(int32, required, tag = 42)]
    pub eos_id: i32,
    #[prost(int32, required, tag = 43)]
    pub pad_id: i32,
    #[prost(string, required, tag = 44, default = " ⁇ ")]
    pub unk_surface: String,
    #[prost(string, required, tag = 45, default = "<unk>")]
    pub unk_piece: String,
    #[prost(string, required, tag = 46, default = "<s>")]
    pub bos_piece: String,
    #[prost(string, required, tag = 47, default = "</s>")]
    pub eos_piece: String,
    #[prost(string, required, tag = 48, default = "<pad>")]
    pub pad_piece: String,
}

#[derive(Message)]
#[prost(skip_debug)]
pub struct Normalizer {
    #[prost(string, required, tag = 1)]
    pub name: String,
    #[prost(bytes = "vec", required, tag = 2)]
    pub precompiled_charsmap: Vec<u8>,
    #[prost(bool, required, tag = 3, default = true)]
    pub add_dummy_prefix: bool,
    #[prost(bool, required, tag = 4, default = true)]
    pub remove_extra_whitespaces: bool,
    #[prost(bool, required, tag = 5, default = true)]
    pub escape_whitespaces: bool,
}
