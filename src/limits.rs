//! The largest inputs that are accepted. Anything larger is refused at once.

/// Bits in a token id. Three ids fit in one 64-bit entry of the merge table.
pub(crate) const ID_BITS: u32 = 21;

/// The highest token id: twice the largest published vocabulary.
pub const MAX_ID: u32 = (1 << ID_BITS) - 2;

/// Bytes of UTF-8 in the text of one call.
pub const MAX_TEXT_BYTES: usize = 256 << 20;

/// Bytes in one tokenizer file.
pub const MAX_FILE_BYTES: usize = 256 << 20;
