//! Puts a prefix before any text that is not empty.

use super::step::Step;
use crate::{Result, text::rewrite::Draft};
use alloc::string::String;

pub struct Prepend(pub String);

impl Step for Prepend {
    fn apply(&self, draft: &mut Draft) -> Result<()> {
        draft.rewrite(&mut |writer| {
            if !writer.text.is_empty() {
                writer.replace(0..0, &self.0, writer.char_after(0));
            }
            Ok(())
        })?;
        Ok(())
    }

    fn can_cut(&self, _: char, _: char) -> bool {
        true
    }
}
