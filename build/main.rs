//! Generates the Unicode tables.

fn main() {}
