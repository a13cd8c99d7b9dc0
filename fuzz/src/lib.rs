//! What must hold of any spec, whichever target made it. A refusal is fine; a panic is a finding.

pub mod specs;

use subword::{
    Sample, Spec, TextOptions, Tokenizer, Tokens,
    decode::Stream,
    format::{self, ReadOptions},
    inputs::{EncodeOptions, EncodeStream},
};

/// Some of everything that stages treat specially.
pub const TEXT: &str = " The text's  reading<s> ﬁne e\u{301}\r\n12345 你好 🦜<tag>[SEP] ";

/// Saved bytes open as the same spec, and no writer panics.
pub fn check_saving(spec: &Spec) {
    if let Ok(bytes) = format::to_bytes(spec) {
        let reopened = format::read(&bytes, &ReadOptions::default()).expect("saved bytes open");
        assert_eq!(reopened.vocab, spec.vocab);
        assert_eq!(reopened.added_tokens, spec.added_tokens);
        assert_eq!(reopened.template, spec.template);
    }
    let _ = format::to_files(spec);
}

/// The engine's ways to encode and decode `text` agree with each other.
pub fn check_engine(spec: Spec, text: &str) {
    let Ok(tokenizer) = Tokenizer::new(spec) else { return };
    let cold = tokenizer.encode(text);
    if text.len().is_multiple_of(8) {
        tokenizer.warm_up();
        assert_eq!(tokenizer.encode(text).ok(), cold.ok(), "warming up changes no id");
    }
    let tokenize = |text, options| {
        let mut tokens = Tokens::default();
        tokenizer.tokenize_into(text, &options, &mut tokens).map(|()| tokens).ok()
    };
    let plain = TextOptions::default();
    let Some(Tokens { ids, .. }) = tokenize(text, plain) else { return };

    let tokens = tokenize(text, plain.offsets(true)).expect("offsets are free");
    assert_eq!(tokens.ids, ids, "offsets and a warm cache change no id");
    assert_eq!((tokens.spans.len(), tokens.words.len()), (ids.len(), ids.len()));
    for [start, end] in tokens.spans {
        assert!(text.get(start as usize..end as usize).is_some(), "a span is whole characters");
    }
    let bare = EncodeOptions::default().add_special_tokens(false);
    let (mut stream, mut streamed) = (EncodeStream::new(&bare).expect("it can stream"), vec![]);
    for part in text.as_bytes().chunks(7) {
        streamed.extend_from_slice(stream.push_bytes(&tokenizer, part).expect("it encodes whole"));
    }
    streamed.extend_from_slice(stream.flush(&tokenizer).expect("it encodes whole"));
    let whole = tokenizer.encode_batch([text], &bare).expect("it encodes whole");
    assert_eq!(streamed, whole.tokens.ids, "a stream gives the ids of the whole");
    tokenize(text, plain.sample(Sample::default()).offsets(true));
    let _ = tokenizer.n_best(text, 3);

    let Ok(decoded) = tokenizer.decode(&ids, false) else { return };
    let (mut stream, mut streamed, mut piece) = (Stream::new(false), String::new(), String::new());
    for id in ids {
        stream.push(&tokenizer, &[id], &mut piece).expect("ids that decode also stream");
        streamed += &piece;
    }
    stream.flush(&tokenizer, &mut piece).expect("ids that decode also stream");
    streamed += &piece;
    assert_eq!(streamed, decoded);
}

/// Both checks, for a spec that came from a file. One with a far id would only slow the run.
pub fn check_opened(spec: subword::Result<Spec>) {
    if let Some(spec) = spec.ok().filter(|spec| spec.vocab_size() < 10_000) {
        check_saving(&spec);
        check_engine(spec, TEXT);
    }
}
