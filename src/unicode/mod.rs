//! Properties of characters.
