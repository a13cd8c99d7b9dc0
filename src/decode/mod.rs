//! Decoders: the stage that turns ids back into text.
