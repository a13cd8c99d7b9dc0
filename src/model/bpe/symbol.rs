//! What BPE works on.

/// A token in the making. It starts where the one before it ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Zeroable)]
pub struct Symbol {
    pub id: u32,
    pub end: u32,
}
