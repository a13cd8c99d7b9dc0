//! Reads only one end of a long text, when only so many of its tokens matter.

use crate::{Result, TextOptions, Tokenizer, Tokens, spec::Side, tokenizer::Cuts};

/// How much of a text a call needs: more than `count` tokens of one end. The rest of the text then
/// cannot change its result, so the cost follows `count` and not the text.
#[derive(Clone, Copy, Debug)]
pub struct EarlyStop<'a> {
    /// The end that is read.
    pub end: Side,
    pub(crate) count: usize,
    pub(crate) options: TextOptions<'a>,
    /// Which cuts the reading may stop at.
    pub(crate) cuts: Cuts,
}

impl EarlyStop<'_> {
    /// The length to read of a text of `len`, once `tried` has proved too little; at first that is
    /// 0. `None` means all of the text.
    pub fn next_reach(&self, tried: usize, len: usize) -> Option<usize> {
        let reach = likely_bytes(self.count).max(tried.saturating_mul(4));
        // Stopping early is not worth the risk of another try unless it saves most of the text.
        (reach < len / 3).then_some(reach)
    }

    /// Whether `part`, which is the wanted end of a text, can stand in for the whole text. This is
    /// for callers to whom a text is costly to fetch.
    pub fn is_enough(&self, tokenizer: &Tokenizer, part: &str, scratch: &mut Tokens) -> bool {
        // The part may stop within a word, which a vocabulary with no unknown token can refuse.
        let Ok(Some(ragged)) = self.try_part(tokenizer, part, scratch) else { return false };
        tokenizer.tokenize_into(ragged, &self.options, scratch).is_ok()
    }

    /// Puts in `tokens` enough of those at the wanted end of `text`, or else all of them.
    pub(super) fn tokenize(
        &self,
        tokenizer: &Tokenizer,
        text: &str,
        tokens: &mut Tokens,
    ) -> Result<()> {
        let mut tried = 0;
        while let Some(reach) = self.next_reach(tried, text.len()) {
            let part = match self.end {
                Side::Left => &text[..text.floor_char_boundary(reach)],
                Side::Right => &text[text.floor_char_boundary(text.len() - reach)..],
            };
            if self.try_part(tokenizer, part, tokens)?.is_some() {
                return Ok(());
            }
            tried = reach;
        }
        tokens.clear();
        tokenizer.tokenize_into(text, &self.options, tokens)
    }

    /// Puts in `tokens` those of `part` that no text beyond it could change. If they are enough,
    /// gives the text past the cut.
    fn try_part<'t>(
        &self,
        tokenizer: &Tokenizer,
        part: &'t str,
        tokens: &mut Tokens,
    ) -> Result<Option<&'t str>> {
        let (cutter, options) = (tokenizer.cutter(&self.options, self.cuts), &self.options);
        tokens.clear();
        let ragged = match self.end {
            Side::Left => {
                let Some(cut) = cutter.last(part, 0) else { return Ok(None) };
                tokenizer.tokenize_into(&part[..cut.at], options, tokens)?;
                &part[cut.at..]
            }
            Side::Right => {
                let Some(cut) = cutter.first(part) else { return Ok(None) };
                let (text, context) = (&part[cut.context..], cut.at - cut.context);
                tokenizer.tokenize_after(text, context, None, options, tokens)?;
                &part[..cut.at]
            }
        };
        Ok((tokens.ids.len() > self.count).then_some(ragged))
    }
}

/// A length of text that most often holds more than `count` tokens.
pub(crate) fn likely_bytes(count: usize) -> usize {
    count.saturating_mul(6).saturating_add(768)
}
