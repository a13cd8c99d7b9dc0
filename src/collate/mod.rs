//! Batches for training: packed rows and masked tokens.
