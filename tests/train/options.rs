//! Sizes, reserved tokens, and the corpora that break other trainers.

use crate::{tokens, train};
use subword::{
    ErrorKind, Spec, format,
    spec::{Model, PieceKind},
    train::{Kind, Normalization, Options, Phase, Role, Step, Trainer},
};

const KINDS: [Kind; 6] =
    [Kind::ByteBpe, Kind::Bpe, Kind::Unigram, Kind::WordPiece, Kind::Word, Kind::Char];

/// Compiling NFKC is slow without optimisation, and beside the point here.
fn options(kind: Kind, size: u32) -> Options {
    Options::new(kind, size).normalization(Normalization::Identity)
}

/// Lines of made-up words, the short ones common.
fn prose(lines: usize) -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(1);
    let syllables =
        ["ka", "to", "mi", "ren", "sha", "lu", "é", "猫", "ing", "o", " ", " ", " ", ". "];
    let line = |_| (0..40).map(|_| random.choice(syllables).unwrap()).collect();
    (0..lines).map(line).collect()
}

fn refusal(texts: &[&str], options: Options) -> String {
    train(texts, options).unwrap_err().to_string()
}

fn scores(spec: &Spec) -> &[f32] {
    let Model::SentencePiece(model) = &spec.model else { panic!("not a SentencePiece model") };
    &model.scores
}

#[test]
fn the_same_corpus_gives_the_same_bytes_and_the_size_asked_for() {
    let corpus = prose(200);
    for kind in KINDS {
        let size = if kind == Kind::Char { 270 } else { 500 };
        let [one, other] = [(); 2].map(|()| train(&corpus, options(kind, size)).unwrap());
        assert_eq!(one.vocab_size(), size, "{kind:?}");
        assert_eq!(format::to_bytes(&one), format::to_bytes(&other), "{kind:?}");
    }
}

#[test]
fn a_tiny_corpus_gives_a_smaller_vocabulary_and_a_tiny_size_states_the_minimum() {
    let sizes = [(259, 257), (266, 260), (263, 260), (12, 10), (4, 4), (263, 260)];
    for (kind, (most, least)) in KINDS.into_iter().zip(sizes) {
        assert_eq!(train(&["abc"], options(kind, 8000)).unwrap().vocab_size(), most, "{kind:?}");
        for size in [2, least - 1] {
            let message = refusal(&["abc"], options(kind, size));
            assert!(message.contains(&format!("the minimum is {least},")), "{message}");
        }
        assert_eq!(train(&["abc"], options(kind, least)).unwrap().vocab_size(), least);
    }
}

#[test]
fn an_empty_corpus_is_refused() {
    for kind in KINDS {
        for texts in [&[][..], &["", ""]] {
            assert!(refusal(texts, options(kind, 1000)).contains("the corpus is empty"));
        }
    }
}

#[test]
fn a_long_text_with_no_spaces_gives_short_pieces_and_finite_scores() {
    let mut random = fastrand::Rng::with_seed(2);
    let letters: String = (0..1 << 14).map(|_| random.char('a'..='d')).collect();
    let text = [letters + &"z".repeat(1 << 14)];
    for kind in [Kind::Bpe, Kind::Unigram] {
        let spec = train(&text, options(kind, 400).max_piece_length(6)).unwrap();
        assert_eq!(spec.vocab_size(), 400);
        assert!(scores(&spec).iter().all(|score| score.is_finite()));
        assert!(tokens(&spec).contains(&"zzzz") || tokens(&spec).contains(&"zzzzzz"));
    }
    let spec = train(&text, options(Kind::ByteBpe, 400)).unwrap();
    assert_eq!(tokens(&spec).iter().map(|token| token.len()).max(), Some(256));
}

#[test]
fn unigram_finds_the_words_that_a_text_was_made_of() {
    let words = ["river", "stone", "cloud", "maple", "ember", "frost"];
    let mut random = fastrand::Rng::with_seed(3);
    let line = |_| (0..8).map(|_| random.choice(words).unwrap()).collect();
    let corpus: Vec<String> = (0..300).map(line).collect();
    let mut options = options(Kind::Unigram, 3 + 18 + 6);
    options.sentencepiece.byte_fallback = Some(false);
    options.sentencepiece.add_dummy_prefix = false;
    let spec = train(&corpus, options).unwrap();
    assert!(words.iter().all(|word| tokens(&spec)[3..9].contains(word)), "{:?}", tokens(&spec));
}

#[test]
fn reserved_tokens_take_the_ids_asked_for_and_then_the_lowest() {
    let role = |token: Option<&str>, id| Role { token: token.map(String::from), id };
    let options = options(Kind::Unigram, 300)
        .unk(role(None, Some(2)))
        .bos(role(None, Some(-1)))
        .eos(role(Some("<end>"), Some(299)))
        .pad(role(Some("<fill>"), None))
        .special_tokens(vec!["<mask>".into()])
        .user_defined_symbols(vec!["ka".into()]);
    let spec = train(&prose(50), options).unwrap();
    let tokens = tokens(&spec);
    assert_eq!(tokens[..5], ["<fill>", "<mask>", "<unk>", "ka", "<0x00>"]);
    assert_eq!(tokens[299..], ["<end>"]);
    assert_eq!(spec.settings.roles.bos, None);
    assert_eq!(tokens.iter().filter(|token| token.contains("ka")).count(), 1);
    assert!(matches!(&spec.model, Model::SentencePiece(m) if m.kinds[3] == PieceKind::UserDefined));
}

#[test]
fn a_merge_never_spells_a_special_token() {
    let options = options(Kind::ByteBpe, 1000).special_tokens(vec!["Ġab".into()]);
    let spec = train(&[" ab ab abc<|endoftext|>"], options).unwrap();
    assert_eq!(tokens(&spec)[..2], ["<|endoftext|>", "Ġab"]);
    assert_eq!(tokens(&spec)[258..], ["ab", "abc", "Ġabc"]);
}

#[test]
fn options_that_cannot_be_met_are_named() {
    type Edit = fn(&mut Options);
    let cases: [(Edit, &str); 9] = [
        (|o| o.unk.id = Some(-1), "needs an unknown token"),
        (|o| o.pad.id = Some(1000), "<pad> cannot have id 1000"),
        (|o| o.pad.id = Some(999), "the corpus yields only"),
        (|o| (o.bos.id, o.eos.id) = (Some(1), Some(1)), "while <s> has id 1"),
        (|o| o.special_tokens = vec!["<x>".into(); 2], "\"<x>\" is reserved twice"),
        (|o| o.user_defined_symbols = vec!["a b".into()], "spell each space as ▁"),
        (|o| o.user_defined_symbols = vec![String::new()], "cannot be empty"),
        (|o| o.character_coverage = Some(f64::NAN), "coverage"),
        (|o| o.max_piece_length = Some(0), "longest piece"),
    ];
    for (edit, cause) in cases {
        let mut options = options(Kind::Bpe, 1000);
        edit(&mut options);
        let message = refusal(&["abc"], options);
        assert!(message.contains(cause), "{message}");
    }
    let huge = Trainer::new(options(Kind::Bpe, u32::MAX)).err().unwrap();
    assert_eq!(huge.kind(), ErrorKind::LimitExceeded);
}

#[test]
fn every_phase_pauses_and_reports_its_progress() {
    let mut trainer = Trainer::new(options(Kind::Unigram, 1000)).unwrap();
    prose(500).iter().for_each(|line| trainer.feed(line).unwrap());
    let mut training = trainer.start().unwrap();
    let mut seen = vec![training.progress()];
    while let Step::Paused(rest) = training.step().unwrap() {
        seen.push(rest.progress());
        training = rest;
    }
    let phases: Vec<_> = seen.chunk_by(|a, b| a.phase == b.phase).collect();
    let names: Vec<_> = phases.iter().map(|steps| steps[0].phase).collect();
    assert_eq!(names, [Phase::Preparing, Phase::Seeding, Phase::Pruning]);
    for steps in phases {
        assert!(steps.is_sorted_by(|a, b| a.fraction <= b.fraction));
        assert!(steps.iter().all(|step| (0.0..=1.0).contains(&step.fraction)));
    }
}
