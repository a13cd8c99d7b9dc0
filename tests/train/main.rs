//! Training: the fast BPE against a plain one, losslessness, and awkward corpora and options.

mod lossless;
mod options;
mod oracle;

use proptest::test_runner::{Config, RngSeed};
use subword::{
    Result, Spec,
    train::{Options, Trainer},
};

fn train(texts: &[impl AsRef<str>], options: Options) -> Result<Spec> {
    let mut trainer = Trainer::new(options)?;
    texts.iter().try_for_each(|text| trainer.feed(text.as_ref()))?;
    trainer.start()?.finish()
}

fn tokens(spec: &Spec) -> Vec<&str> {
    spec.vocab.iter().map(|(_, token)| token).collect()
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() }
}
