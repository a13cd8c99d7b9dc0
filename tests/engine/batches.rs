//! With the feature `rayon`, `encode_batch` spreads its work, and `encode_batch_into` does not.

use crate::{bpe::RandomBpe, support::*};
use subword::{
    Sample, Tokenizer,
    inputs::{Batch, Detail, EncodeOptions, Input, Padding, Truncate},
    spec::Truncation,
};

#[test]
fn a_batch_is_the_same_on_any_number_of_threads() {
    const PARTS: &[&str] = &["a", "b", "猫", " "];
    for_seeds(1, |random| {
        let tokenizer = Tokenizer::new(RandomBpe::new(random, PARTS).spec).unwrap();
        let texts: Vec<_> = (0..400).map(|_| text_of(random, PARTS, 400)).collect();
        let pairs: Vec<Input> = texts.iter().map(|text| (&text[..], "ab").into()).collect();
        let windows = EncodeOptions::default().max_length(40).overflow(true).stride(3);
        for options in [
            EncodeOptions::default().padding(Padding::Longest).pad_token(0),
            EncodeOptions::default().sample(Sample::default().seed(7)),
            windows.detail(Detail::Offsets),
            // It is refused, and so for the same row.
            windows.max_length(1).stride(0).truncation(Truncate::By(Truncation::OnlySecond)),
        ] {
            let mut serial = Batch::default();
            let outcome = tokenizer.encode_batch_into(&pairs, &options, &mut serial);
            assert_eq!(outcome.is_err(), options.max_length == Some(1));
            assert!(tokenizer.encode_batch(pairs.clone(), &options) == outcome.map(|()| serial));
        }
    });
}
