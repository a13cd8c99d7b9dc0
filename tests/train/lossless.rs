//! Decoding gives back the normalised text, whatever the corpus held.

use crate::{seeded, train};
use proptest::prelude::*;
use subword::{
    TextOptions, Tokenizer, Tokens,
    train::{Kind, Normalization, Options},
};

/// Common letters, so that pieces are learned, among spaces, markers and any character at all.
/// `▁` is left out: SentencePiece cannot tell it from a space.
const TEXT: &str = "([a-d]{1,5}| |  |\n|ﬁ|e\u{301}|猫|<s>|<0x41>|<sep>|[^▁]){0,30}";

fn round_trip(tokenizer: &mut Tokenizer, text: &str) -> String {
    let mut tokens = Tokens::default();
    tokenizer.tokenize_into(text, &TextOptions::default(), &mut tokens).unwrap();
    tokenizer.decode(&tokens.ids, false).unwrap()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn with_no_rules_any_text_comes_back(
        corpus in prop::collection::vec(TEXT, 0..20),
        texts in prop::collection::vec(TEXT, 10),
        kind in prop::sample::select(vec![Kind::ByteBpe, Kind::Bpe, Kind::Unigram, Kind::Char]),
        size in 261..400u32,
        split_by_script: bool,
    ) {
        let mut options = Options::new(kind, size);
        options.normalization = Some(Normalization::Identity);
        options.user_defined_symbols = vec!["<sep>".into()];
        options.sentencepiece.remove_extra_whitespaces = false;
        options.sentencepiece.split_by_script = split_by_script;
        let corpus = [corpus, vec!["a".into()]].concat();
        let mut tokenizer = Tokenizer::new(train(&corpus, options).unwrap()).unwrap();
        for text in corpus.iter().chain(&texts) {
            prop_assert_eq!(&round_trip(&mut tokenizer, text), text);
        }
    }
}
