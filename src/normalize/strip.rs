//! Drops whitespace from the ends.

use super::step::Step;
use crate::{Result, text::rewrite::Draft};

pub struct Strip {
    pub left: bool,
    pub right: bool,
}

impl Step for Strip {
    fn apply(&self, draft: &mut Draft) -> Result<()> {
        draft.rewrite(&mut |writer| {
            let text = writer.text;
            let rest = if self.left { text.trim_start() } else { text };
            let kept = if self.right { rest.trim_end() } else { rest };
            let start = text.len() - rest.len();
            writer.delete(0..start);
            writer.delete(start + kept.len()..text.len());
            Ok(())
        })?;
        Ok(())
    }

    fn can_cut(&self, before: char, _: char) -> bool {
        !before.is_whitespace()
    }
}
