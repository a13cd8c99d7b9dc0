//! Splitting with the well-known patterns, without a regex engine.
