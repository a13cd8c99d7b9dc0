//! Encodes a text that comes a part at a time.

use super::{
    batch::Batch,
    early_stop::likely_bytes,
    options::{Detail, EncodeOptions},
    template::Frame,
};
use crate::{
    AllowedSpecial, Error, Result, Tokenizer,
    error::{bail, error},
    limits::MAX_TEXT_BYTES,
    reserve::Reserve,
    text::utf8::{char_len, checked_start, invalid_at},
    tokenizer::Cuts,
};
use alloc::{string::String, vec::Vec};

/// Counting goes by so many bytes at a time, whose ids stay in the processor's cache.
const COUNTED_AT_ONCE: usize = 128 << 10;

/// Turns a text into ids as it comes, in memory that does not grow with it.
///
/// The ids that it gives join to those of [`Tokenizer::encode`], wherever the parts were cut. It
/// holds back the text after the last place where no later text can change a token: about a
/// hundred bytes. Once it has refused a part, it refuses all until it has been flushed.
///
/// ```
/// use subword::{Tokenizer, format, inputs::EncodeStream};
///
/// let vocab = b"[UNK]\n[CLS]\n[SEP]\nplay\n##ing\n";
/// let bert = Tokenizer::new(format::read(vocab, &Default::default())?)?;
/// let (mut stream, mut ids) = (EncodeStream::new(&Default::default())?, Vec::<u32>::new());
/// for part in ["pl", "ay playi", "ng"] {
///     ids.extend(stream.push(&bert, part)?);
/// }
/// ids.extend(stream.flush(&bert)?);
/// assert_eq!(ids, bert.encode("play playing")?);
/// # Ok::<(), subword::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct EncodeStream {
    /// All but the ids of [`AllowedSpecial::Only`], which are in `allowed`.
    options: EncodeOptions<'static>,
    allowed: Option<Vec<u32>>,
    progress: Progress,
    /// The latest ids.
    row: Batch,
}

/// How far one text has come.
#[derive(Clone, Debug, Default)]
struct Progress {
    /// The context of the last cut, and then the text that is held back.
    text: String,
    /// The length of that context, which is 0 until there has been a cut.
    context: usize,
    /// Whether the cut is inside a word, and then Unigram's score up to it.
    is_in_word: bool,
    score: f64,
    /// No cut was found before this place in `text`.
    searched: usize,
    /// The first bytes of a character.
    partial: Vec<u8>,
    /// The bytes of whole characters so far.
    taken: u64,
    refusal: Option<Error>,
}

impl EncodeStream {
    /// A stream at the start of a text. It cannot truncate, pad or sample.
    pub fn new(options: &EncodeOptions) -> Result<Self> {
        if !options.can_take_parts() || options.padding.is_some() {
            bail!(InvalidArgument, "a stream gives only ids, and cannot truncate, pad or sample");
        }
        let (allowed_special, allowed) = match options.allowed_special {
            AllowedSpecial::Only(ids) => (AllowedSpecial::None, Some(ids.into())),
            AllowedSpecial::ByFormat => (AllowedSpecial::ByFormat, None),
            AllowedSpecial::All => (AllowedSpecial::All, None),
            AllowedSpecial::None => (AllowedSpecial::None, None),
        };
        let options = EncodeOptions {
            add_special_tokens: options.add_special_tokens,
            allowed_special,
            ..EncodeOptions::default()
        };
        Ok(Self { options, allowed, progress: Progress::default(), row: Batch::default() })
    }

    /// Takes the next part of the text, and gives the ids that it settles.
    pub fn push(&mut self, tokenizer: &Tokenizer, text: &str) -> Result<&[u32]> {
        let taken = self.progress.take_text(text);
        self.settle(tokenizer, taken, false)
    }

    /// Like [`push`](Self::push), for UTF-8 that may start or end inside a character.
    pub fn push_bytes(&mut self, tokenizer: &Tokenizer, bytes: &[u8]) -> Result<&[u32]> {
        let taken = self.progress.take_bytes(bytes);
        self.settle(tokenizer, taken, false)
    }

    /// Ends the text, gives the rest of its ids, and returns to the start of a text.
    pub fn flush(&mut self, tokenizer: &Tokenizer) -> Result<&[u32]> {
        let taken = self.progress.check_whole_chars();
        let settled = self.settle(tokenizer, taken, true).map(drop);
        self.progress = Progress::default();
        settled.map(|()| &self.row.tokens.ids[..])
    }

    fn settle(&mut self, tokenizer: &Tokenizer, taken: Result<()>, is_end: bool) -> Result<&[u32]> {
        let earlier = self.progress.refusal.take().map_or(Ok(()), Err);
        match earlier.and(taken).and_then(|()| self.encode_held(tokenizer, is_end)) {
            Ok(()) => Ok(&self.row.tokens.ids),
            Err(refusal) => {
                self.progress = Progress { refusal: Some(refusal.clone()), ..Progress::default() };
                Err(refusal)
            }
        }
    }

    /// Encodes what is held up to its last cut, or at the end of the text all of it.
    fn encode_held(&mut self, tokenizer: &Tokenizer, is_end: bool) -> Result<()> {
        let Self { options, allowed, progress: held, row } = self;
        let frame = Frame::new(tokenizer.spec(), options, false);
        let mut options = options.for_text(0, 0);
        if let Some(ids) = allowed {
            options.allowed_special = AllowedSpecial::Only(ids);
        }
        row.reset(Detail::Ids);

        let mut cut = None;
        if !is_end {
            let cutter = tokenizer.cutter(&options, Cuts::InOrder);
            cut = cutter.last(&held.text, held.searched).filter(|_| frame.takes_parts());
            held.searched = cutter.horizon(&held.text);
            if cut.is_none() {
                return held.check_length();
            }
        }
        let text = &held.text[..cut.map_or(held.text.len(), |cut| cut.at)];
        frame.for_part(held.context == 0, is_end).push_row(0, row, &mut |_, tokens| {
            let cuts_a_word = held.is_in_word || cut.is_some_and(|cut| cut.is_in_word);
            let score = cuts_a_word.then_some(&mut held.score);
            tokenizer.tokenize_after(text, held.context, score, &options, tokens)
        })?;
        if let Some(cut) = cut {
            held.text.drain(..cut.context);
            (held.context, held.searched) = (cut.at - cut.context, held.searched - cut.context);
            held.is_in_word = cut.is_in_word;
            if !cut.is_in_word {
                held.score = 0.0;
            }
        }
        Ok(())
    }
}

impl Progress {
    fn take_text(&mut self, text: &str) -> Result<()> {
        if !text.is_empty() {
            self.check_whole_chars()?;
        }
        self.text.make_room(text.len())?;
        self.text.push_str(text);
        self.taken += text.len() as u64;
        Ok(())
    }

    fn take_bytes(&mut self, mut bytes: &[u8]) -> Result<()> {
        if let Some(&first) = self.partial.first() {
            let missing = (char_len(first) - self.partial.len()).min(bytes.len());
            let mut character = core::mem::take(&mut self.partial);
            character.extend_from_slice(bytes.split_off(..missing).unwrap_or_default());
            self.take_from_char_start(&character)?;
        }
        if bytes.is_empty() { Ok(()) } else { self.take_from_char_start(bytes) }
    }

    fn take_from_char_start(&mut self, bytes: &[u8]) -> Result<()> {
        let text = checked_start(bytes, self.taken)?;
        self.take_text(text)?;
        self.partial.extend_from_slice(&bytes[text.len()..]);
        Ok(())
    }

    fn check_whole_chars(&self) -> Result<()> {
        self.partial.first().map_or(Ok(()), |&byte| Err(invalid_at(self.taken, byte)))
    }

    fn check_length(&self) -> Result<()> {
        (self.text.len() <= MAX_TEXT_BYTES).then_some(()).ok_or_else(|| {
            error!(
                LimitExceeded,
                "the text has more than {MAX_TEXT_BYTES} bytes in a row with no place where this \
                 tokenizer can cut it and keep every token"
            )
        })
    }
}

/// How many bytes [`count_up_to`] reads before it first looks at the limit.
pub(crate) fn first_step(limit: usize) -> usize {
    likely_bytes(limit).min(COUNTED_AT_ONCE)
}

/// The number of ids of `text`, or if they are more than `limit`, some number above that.
pub(crate) fn count_up_to(
    tokenizer: &Tokenizer,
    mut text: &str,
    limit: usize,
    options: &EncodeOptions,
) -> Result<usize> {
    let (mut stream, mut count) = (EncodeStream::new(options)?, 0);
    let mut step = first_step(limit);
    while text.len() > step {
        let (part, rest) = text.split_at(text.floor_char_boundary(step));
        count += stream.push(tokenizer, part)?.len();
        if count > limit {
            return Ok(count);
        }
        // Twice as much each time, or text of long tokens would take many steps.
        (text, step) = (rest, (2 * step).min(COUNTED_AT_ONCE));
    }
    stream.progress.take_text(text)?;
    Ok(count + stream.flush(tokenizer)?.len())
}
