//! Text that may spell no special token gets the tokens of a vocabulary that lacks them.

use crate::support::*;
use subword::{
    AllowedSpecial, Sample, Spec, TextOptions, Tokenizer,
    spec::{AddedToken, Bpe, Merge, Model, Normalizer, PreTokenizer, Unigram, WordPiece},
};

const TOKENS: [&str; 11] = ["?", "<", "s", ">", "a", "<s", "<s>", "##s", "##>", "##a", "##<s>"];
const UNKNOWN: Option<u32> = Some(0);
const START: u32 = 6;

fn added(id: u32, content: &str, special: bool) -> AddedToken {
    AddedToken { id, content: content.into(), special, ..AddedToken::default() }
}

fn with_start_token(model: Model) -> Spec {
    let mut spec = Spec::new(vocab_of(&TOKENS.map(String::from)), model);
    spec.added_tokens = vec![added(START, "<s>", true)];
    spec.normalizers = vec![Normalizer::Nfkc];
    spec.pre_tokenizers = vec![PreTokenizer::WhitespaceSplit];
    spec
}

fn encode(tokenizer: &Tokenizer, text: &str, options: TextOptions) -> String {
    spellings(tokenizer, &tokenize(tokenizer, text, options).ids).join(" ")
}

fn allowing(allowed_special: AllowedSpecial) -> TextOptions {
    TextOptions::default().allowed_special(allowed_special)
}

#[test]
fn no_model_spells_a_special_token() {
    let merges =
        vec![Merge { left: 1, right: 2, result: 5 }, Merge { left: 5, right: 3, result: 6 }];
    let bpe = |ignore_merges| Bpe { merges: merges.clone(), ignore_merges, ..Bpe::default() };
    let unigram =
        Unigram { scores: vec![-1.0; TOKENS.len()], unknown: UNKNOWN, byte_fallback: false };
    let wordpiece =
        WordPiece { unknown: UNKNOWN, continuing_prefix: "##".into(), max_word_chars: 9 };
    for (model, wanted) in [
        (Model::Bpe(bpe(false)), "a <s >"),
        (Model::Bpe(bpe(true)), "a <s >"),
        (Model::Unigram(unigram), "a <s >"),
        (Model::WordPiece(wordpiece), "a <s ##>"),
        (Model::WordLevel { unknown: UNKNOWN }, "a ?"),
    ] {
        let tokenizer = Tokenizer::new(with_start_token(model)).unwrap();
        // The second text only spells it once it is normalised.
        for text in ["a <s>", "a ＜s＞", "a <s>"] {
            assert_eq!(encode(&tokenizer, text, allowing(AllowedSpecial::All)), "a <s>");
            assert_eq!(encode(&tokenizer, text, allowing(AllowedSpecial::None)), wanted);
            let whole = 0..text.len();
            let plain = TextOptions::default().plain(std::slice::from_ref(&whole));
            assert_eq!(encode(&tokenizer, text, plain), wanted);
            tokenizer.warm_up();
        }
    }
}

#[test]
fn no_sample_spells_a_special_token() {
    let unigram =
        Unigram { scores: vec![-1.0; TOKENS.len()], unknown: UNKNOWN, byte_fallback: false };
    let tokenizer = Tokenizer::new(with_start_token(Model::Unigram(unigram))).unwrap();
    for seed in 0..50 {
        let sample = Some(Sample::default().seed(seed));
        let options = allowing(AllowedSpecial::None).sample(sample);
        assert!(!tokenize(&tokenizer, "<s>a<s>", options).ids.contains(&START));
    }
}

#[test]
fn chat_markers_count_as_special_but_other_added_tokens_do_not() {
    let mut spec = with_start_token(Model::WordLevel { unknown: UNKNOWN });
    let contents = ["<｜User｜>", "<think>", "<table>", "assistant"];
    spec.added_tokens.extend(contents.iter().zip(20..).map(|(text, id)| added(id, text, false)));
    spec.settings.chat_templates = vec![("default".into(), "assistant<think>".into())];
    let (tokenizer, text) = (Tokenizer::new(spec).unwrap(), contents.join(" "));

    assert_eq!(tokenizer.control_ids().collect::<Vec<_>>(), [START, 20, 21]);
    let with = |allowed| encode(&tokenizer, &text, allowing(allowed));
    assert_eq!(with(AllowedSpecial::ByFormat), text);
    assert_eq!(with(AllowedSpecial::None), "? ? <table> assistant");
    assert_eq!(with(AllowedSpecial::Only(&[21])), "? <think> <table> assistant");
}
