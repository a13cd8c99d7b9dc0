use crate::{bpe::RandomBpe, greedy_and_unigram::random_unigram, support::*};
use subword::{
    TextOptions, Tokenizer,
    spec::{AddedToken, Normalizer, Pattern, PreTokenizer, SplitBehavior, patterns},
};

const PARTS: &[&str] =
    &["a", "b", "A", "AAAA", "猫", " ", " ", "    ", "\n", "'s", "1", "\u{301}", "é", "<", "<x>"];

#[test]
fn the_settled_tokens_of_a_beginning_start_those_of_the_whole() {
    let settled = std::cell::Cell::new(0);
    for_seeds(60, |random| {
        let mut spec = if random.bool() {
            RandomBpe::new(random, PARTS).spec
        } else {
            random_unigram(random, PARTS)
        };
        let split = |pattern: &str| PreTokenizer::Split {
            pattern: Pattern::Regex(pattern.into()),
            behavior: SplitBehavior::Isolated,
            invert: false,
        };
        let splits = [
            vec![],
            vec![PreTokenizer::Bert],
            vec![split(patterns::O200K)],
            vec![split(patterns::CL100K)],
        ];
        spec.pre_tokenizers.splice(..0, pick(random, &splits).clone());
        let normalizers =
            [vec![], vec![Normalizer::Strip { left: true, right: true }], vec![Normalizer::Nfd]];
        spec.normalizers = pick(random, &normalizers).clone();
        if let subword::spec::Model::Unigram(model) = &mut spec.model {
            model.unknown = Some(0);
        }
        let (id, content) = (spec.vocab.len(), "<x>".into());
        let (lstrip, normalized) = (random.bool(), random.bool());
        spec.added_tokens =
            vec![AddedToken { id, content, lstrip, normalized, ..AddedToken::default() }];

        let mut tokenizer = Tokenizer::new(spec).unwrap();
        let few: Vec<_> = (0..6).map(|_| *pick(random, PARTS)).collect();
        let text = text_of(random, &few, 300);
        let options = TextOptions { offsets: true, ..TextOptions::default() };
        let whole = tokenize(&mut tokenizer, &text, options);
        for (end, _) in text.char_indices().step_by(7) {
            let beginning =
                tokenize(&mut tokenizer, &text[..end], TextOptions { unfinished: true, ..options });
            let mut wanted = whole.clone();
            wanted.truncate(beginning.ids.len());
            assert_eq!(beginning, wanted, "{:?}", &text[..end]);
            settled.set(settled.get() + beginning.ids.len());
        }
    });
    assert!(settled.get() > 50_000, "only {} tokens were settled", settled.get());
}
