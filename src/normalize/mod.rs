//! Normalisers: the stage that rewrites text.
