//! Cuts a text or a pair to the model's length, and keeps the rest as further windows if asked.

use super::{
    batch::Batch,
    early_stop::EarlyStop,
    input::{Input, Sequence},
    options::EncodeOptions,
    template::Frame,
};
use crate::limits::{MAX_BATCH_TOKENS, MAX_WINDOWS};
use crate::spec::{Side, Truncation};
use crate::{
    Result, Span, TextOptions, Tokenizer, Tokens, error::bail, reserve::TryGrow, tokenizer::Cuts,
};
use core::ops::Range;

/// The truncation of one call, with every default settled.
pub(super) struct Truncator<'a> {
    tokenizer: &'a Tokenizer,
    options: &'a EncodeOptions<'a>,
    max_length: usize,
    strategy: Truncation,
    side: Side,
    /// The tokens that windows share, if there are to be windows.
    stride: Option<usize>,
}

impl<'a> Truncator<'a> {
    /// Settles the truncation, and refuses what no text could meet.
    pub fn plan(
        tokenizer: &'a Tokenizer,
        options: &'a EncodeOptions,
        has_pairs: bool,
    ) -> Result<Option<Self>> {
        let Some(strategy) = options.strategy() else { return Ok(None) };
        let spec = tokenizer.spec();
        let max_length = options.truncation_length(spec)?;
        let room = Frame::new(spec, options, has_pairs).room(max_length, "max_length")?;
        let stride = options.stride as usize;
        if options.overflow || stride > 0 {
            check_stride(stride, room)?;
        }
        let side = options.truncation_side.unwrap_or(spec.settings.truncation_side);
        let stride = options.overflow.then_some(stride);
        Ok(Some(Self { tokenizer, options, max_length, strategy, side, stride }))
    }

    /// How much is needed of a text, if not all. Which text of a pair has more tokens matters, so
    /// it is read until it also has more than the `other`.
    pub fn early_stop<'o>(&self, other: usize, options: TextOptions<'o>) -> Option<EarlyStop<'o>> {
        let (end, cuts) = match self.side {
            _ if self.stride.is_some() => return None,
            Side::Right => (Side::Left, Cuts::InOrder),
            Side::Left if options.can_start_at_a_cut() => (Side::Right, Cuts::InAnyOrder),
            Side::Left => return None,
        };
        Some(EarlyStop { end, count: self.max_length.max(other), options, cuts })
    }

    /// Appends a row for each window of the input at `index`. `uncut` is scratch space.
    pub fn push_windows(
        &self,
        input: &Input,
        index: usize,
        uncut: &mut [Tokens; 2],
        batch: &mut Batch,
    ) -> Result<()> {
        let (spec, is_pair) = (self.tokenizer.spec(), input.pair.is_some());
        let frame = Frame::new(spec, self.options, is_pair);
        let room = frame.room(self.max_length, "max_length")?;
        self.tokenize(input, index, uncut)?;

        let lens = [uncut[0].ids.len(), uncut[1].ids.len()];
        let widths = self.share(room, lens, is_pair)?;
        let windows = [self.windows(lens[0], widths[0])?, self.windows(lens[1], widths[1])?];
        let [firsts, seconds] = [windows[0].count, windows[1].count];
        let rows = firsts.saturating_mul(seconds);
        check_windows(rows, self.max_length, batch.tokens.ids.len())?;

        let keeps_space = spec.trim_offsets.is_some_and(|trim| trim.add_prefix_space);
        for row in 0..rows {
            // The order of tokenizers: the first text's first window, with the second text's
            // further ones, comes last.
            let place = if row == 0 { 0 } else { (row + seconds - 2) % (rows - 1) + 1 };
            let ranges = [windows[0].get(place / seconds), windows[1].get(place % seconds)];
            frame.push_row(index, batch, &mut |sequence, tokens| {
                let (from, range, first) = (&uncut[sequence], &ranges[sequence], tokens.ids.len());
                copy_tokens(from, range, tokens)?;
                if let Some(span) = tokens.spans.get_mut(first)
                    && keeps_space
                    && range.start > 0
                {
                    restore_space(input.sequence(sequence), from, range.start, span);
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Reads the shorter text whole, and the longer only as far as it is needed.
    fn tokenize(&self, input: &Input, index: usize, uncut: &mut [Tokens; 2]) -> Result<()> {
        let longer = usize::from(input.pair.is_some_and(|pair| pair.len() > input.text.len()));
        let (shorter, tokenizer) = (1 - longer, self.tokenizer);
        uncut.iter_mut().for_each(Tokens::clear);
        if input.pair.is_some() {
            let options = self.options.for_text(index, shorter);
            input.sequence(shorter).tokenize(tokenizer, &options, &mut uncut[shorter])?;
        }
        let options = self.options.for_text(index, longer);
        match (input.sequence(longer), self.early_stop(uncut[shorter].ids.len(), options)) {
            (Sequence::Text(text), Some(stop)) => {
                stop.tokenize(tokenizer, text, &mut uncut[longer])
            }
            (sequence, _) => sequence.tokenize(tokenizer, &options, &mut uncut[longer]),
        }
    }

    /// How many tokens each of two texts may keep.
    fn share(&self, room: usize, [first, second]: [usize; 2], is_pair: bool) -> Result<[usize; 2]> {
        if first + second <= room {
            return Ok([first, second]);
        }
        Ok(match self.strategy {
            _ if room == 0 => [0, 0],
            Truncation::LongestFirst => {
                let shorter = first.min(second).min(room / 2);
                if first > second { [room - shorter, shorter] } else { [shorter, room - shorter] }
            }
            Truncation::OnlySecond if !is_pair => {
                bail!(InvalidArgument, "truncation \"only_second\" needs a pair; pass one")
            }
            Truncation::OnlyFirst if second < room => [room - second, second],
            Truncation::OnlySecond if first < room => [first, room - first],
            Truncation::OnlyFirst | Truncation::OnlySecond => bail!(
                InvalidArgument,
                option = "max_length",
                "the text that truncation may not cut fills all {room} tokens of room; \
                 allow more, or use \"longest_first\""
            ),
        })
    }

    /// The windows of `width` over a text of `len` tokens.
    fn windows(&self, len: usize, width: usize) -> Result<Windows> {
        let mut windows = Windows { len, width, step: 0, count: 1, side: self.side };
        if let Some(stride) = self.stride
            && len > width
        {
            check_stride(stride, width)?;
            windows.step = width - stride;
            windows.count += (len - width).div_ceil(windows.step);
        }
        Ok(windows)
    }
}

/// Windows that move by `step` towards the `side` that is cut.
struct Windows {
    len: usize,
    width: usize,
    step: usize,
    count: usize,
    side: Side,
}

impl Windows {
    fn get(&self, index: usize) -> Range<usize> {
        let start = index * self.step;
        let end = self.len.min(start + self.width);
        match self.side {
            Side::Right => start..end,
            Side::Left => self.len - end..self.len - start,
        }
    }
}

fn check_stride(stride: usize, width: usize) -> Result<()> {
    if stride >= width {
        bail!(
            InvalidArgument,
            option = "max_length",
            "stride is {stride}, but a window has room for only {width} tokens of the text, \
             so it would never move on; lower stride, or allow longer rows"
        );
    }
    Ok(())
}

fn check_windows(rows: usize, length: usize, tokens_before: usize) -> Result<()> {
    let tokens = rows.saturating_mul(length).saturating_add(tokens_before);
    if rows > MAX_WINDOWS || (rows > 1 && tokens > MAX_BATCH_TOKENS) {
        bail!(
            LimitExceeded,
            "{rows} windows of {length} tokens pass the limit of {MAX_WINDOWS} windows for a text \
             or {MAX_BATCH_TOKENS} tokens in a batch; lower stride, or encode less at a time"
        );
    }
    Ok(())
}

fn copy_tokens(from: &Tokens, range: &Range<usize>, to: &mut Tokens) -> Result<()> {
    to.ids.try_extend_from_slice(&from.ids[range.clone()])?;
    to.spans.try_extend_from_slice(from.spans.get(range.clone()).unwrap_or_default())?;
    to.words.try_extend_from_slice(from.words.get(range.clone()).unwrap_or_default())
}

/// Gives a window's `first` token its one trimmed space back. tokenizers trims offsets after it has
/// cut the windows, and takes a space at the start of each for the added prefix, which stays.
fn restore_space(sequence: Sequence, uncut: &Tokens, first: usize, span: &mut Span) {
    let (word, before) = (uncut.words[first], uncut.spans[first - 1][1]);
    let starts_text = matches!(sequence, Sequence::Words(_)) && word != uncut.words[first - 1];
    if !starts_text && sequence.text_of(word).get(before as usize..span[0] as usize) == Some(" ") {
        *span = [before, if span[0] == span[1] { before } else { span[1] }];
    }
}
