//! What decoding leaves out.

/// The options of decoding. A `bool` stands for `skip_special_tokens` alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DecodeOptions {
    /// Leave out special tokens, such as `[CLS]` and padding.
    pub skip_special_tokens: bool,
    /// Leave out ids that have no token, as in a model's padded tail, where they would be refused.
    pub skip_unknown_ids: bool,
}

impl From<bool> for DecodeOptions {
    fn from(skip_special_tokens: bool) -> Self {
        Self { skip_special_tokens, ..Self::default() }
    }
}
