//! From tokens to a model's input: templates, truncation, padding and batches.
