//! Cuts a text or a pair to the model's length, and keeps the rest as further windows if asked.

use super::{Batch, EncodeOptions, Input};
use crate::limits::{MAX_BATCH_TOKENS, MAX_WINDOWS};
use crate::spec::{Side, Truncation};
use crate::{Result, Span, Tokenizer, Tokens, error::bail};
use core::ops::Range;

/// The truncation of one call, with every default settled.
pub(super) struct Cut {
    max_length: usize,
    strategy: Truncation,
    side: Side,
    /// The tokens that windows share, if there are to be windows.
    stride: Option<usize>,
}

impl Tokenizer {
    /// The length that truncation cuts to.
    pub(super) fn truncation_length(&self, options: &EncodeOptions) -> Result<usize> {
        let settings = &self.spec().settings;
        let stored = settings.truncation.map(|stored| stored.max_length);
        options.length_or(settings.model_max_length.or(stored), "truncation")
    }

    /// Settles the truncation, and refuses what no text could meet.
    pub(super) fn plan_truncation(
        &self,
        options: &EncodeOptions,
        has_pairs: bool,
    ) -> Result<Option<Cut>> {
        let Some(strategy) = options.strategy() else { return Ok(None) };
        let max_length = self.truncation_length(options)?;
        let room = self.room(max_length, "maxLength", options, has_pairs)?;
        let stride = options.stride as usize;
        if options.overflow || stride > 0 {
            check_stride(stride, room)?;
        }
        let side = options.truncation_side.unwrap_or(self.spec().settings.truncation_side);
        Ok(Some(Cut { max_length, strategy, side, stride: options.overflow.then_some(stride) }))
    }

    /// A number of tokens such that, if a text has more, the rest of it cannot change the result.
    ///
    /// With it, a caller for whom text is costly to fetch can pass only a beginning. In a pair it
    /// holds only if that beginning also has more tokens than the other text.
    pub fn tokens_needed(&self, options: &EncodeOptions) -> Result<Option<usize>> {
        let cut = self.plan_truncation(options, false)?;
        Ok(cut.filter(Cut::keeps_only_head).map(|cut| cut.max_length))
    }

    /// Appends a row for each window of the input at `index`. `uncut` is scratch space.
    pub(super) fn push_windows(
        &self,
        input: &Input,
        index: usize,
        cut: &Cut,
        options: &EncodeOptions,
        uncut: &mut [Tokens; 2],
        batch: &mut Batch,
    ) -> Result<()> {
        let room = self.room(cut.max_length, "maxLength", options, input.pair.is_some())?;
        // Which text has more tokens matters, so the shorter is read whole, and the longer only
        // until it has more than both that and the room.
        let longer = usize::from(input.sequence(1).len() > input.text.len());
        uncut.iter_mut().for_each(Tokens::clear);
        for sequence in [1 - longer, longer] {
            if sequence == 1 && input.pair.is_none() {
                continue;
            }
            let stops_early = sequence == longer && cut.keeps_only_head();
            let needed =
                if stops_early { room.max(uncut[1 - longer].ids.len()) } else { usize::MAX };
            let (text, text_options) =
                (input.sequence(sequence), options.for_text(index, sequence));
            self.tokenize_head(text, needed, &text_options, &mut uncut[sequence])?;
        }

        let lens = [uncut[0].ids.len(), uncut[1].ids.len()];
        let widths = cut.share(room, lens, input.pair.is_some())?;
        let windows = [cut.windows(lens[0], widths[0])?, cut.windows(lens[1], widths[1])?];
        let [firsts, seconds] = [windows[0].count, windows[1].count];
        let rows = firsts.saturating_mul(seconds);
        check_windows(rows, cut.max_length, batch.tokens.ids.len())?;

        let keeps_space = self.spec().trim_offsets.is_some_and(|trim| trim.add_prefix_space);
        for row in 0..rows {
            // The order of tokenizers: the first text's first window, with the second text's
            // further ones, comes last.
            let place = if row == 0 { 0 } else { (row + seconds - 2) % (rows - 1) + 1 };
            let ranges = [windows[0].get(place / seconds), windows[1].get(place % seconds)];
            self.push_row(input, index, options, batch, &mut |_, sequence, tokens| {
                let (from, range, first) = (&uncut[sequence], &ranges[sequence], tokens.ids.len());
                copy_tokens(from, range, tokens);
                if let Some(span) = tokens.spans.get_mut(first)
                    && keeps_space
                    && range.start > 0
                {
                    restore_space(input.sequence(sequence), from.spans[range.start - 1], span);
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}

impl Cut {
    fn keeps_only_head(&self) -> bool {
        self.side == Side::Right && self.stride.is_none()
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
                "the text that truncation may not cut fills all {room} tokens of room; \
                 raise maxLength, or use \"longest_first\""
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
            "stride is {stride}, but a window has room for only {width} tokens of the text, \
             so it would never move on; lower stride, or raise maxLength"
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

fn copy_tokens(from: &Tokens, range: &Range<usize>, to: &mut Tokens) {
    to.ids.extend_from_slice(&from.ids[range.clone()]);
    to.spans.extend_from_slice(from.spans.get(range.clone()).unwrap_or_default());
    to.words.extend_from_slice(from.words.get(range.clone()).unwrap_or_default());
}

/// Gives a window's first token its one trimmed space back. tokenizers trims offsets after it has
/// cut the windows, and takes a space at the start of each for the added prefix, which stays.
fn restore_space(text: &str, before: Span, span: &mut Span) {
    if text.get(before[1] as usize..span[0] as usize) == Some(" ") {
        *span = [before[1], if span[0] == span[1] { before[1] } else { span[1] }];
    }
}
