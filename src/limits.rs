//! The largest inputs that are accepted. Anything larger is refused at once.

/// Bits in a token id. The tables keep other things in the rest of its `u32`.
pub(crate) const ID_BITS: u32 = 21;
pub(crate) const ID_MASK: u32 = (1 << ID_BITS) - 1;

/// The highest token id: twice the largest published vocabulary.
pub const MAX_ID: u32 = ID_MASK - 1;

/// Bytes of UTF-8 in the text of one call.
pub const MAX_TEXT_BYTES: usize = 256 << 20;

/// Bytes in one tokenizer file.
pub const MAX_FILE_BYTES: usize = 256 << 20;

/// Tokens that padding or overflow windows may bring one batch to.
pub const MAX_BATCH_TOKENS: usize = 1 << 26;

/// Overflow windows of one text or pair.
pub const MAX_WINDOWS: usize = 1 << 18;

/// Chunks of one text.
pub const MAX_CHUNKS: usize = 1 << 22;
