//! Learns a tokenizer from a corpus.
//!
//! The corpus streams through the stages that the tokenizer will have, and only the counts of its
//! distinct words are kept. The same corpus and options always give the same result.
//!
//! ```
//! use subword::train::{Kind, Options, Trainer};
//!
//! let mut trainer = Trainer::new(Options::new(Kind::ByteBpe, 259))?;
//! trainer.feed("low lower lowest")?;
//! let spec = trainer.start()?.finish()?;
//! assert_eq!(spec.vocab.get(258), Some("low"));
//! # Ok::<(), subword::Error>(())
//! ```

mod adapt;
mod bpe;
mod charsmap;
mod corpus;
mod counts;
mod kinds;
mod options;
mod spans;
mod spelling;
mod steps;
mod unigram;
mod vocabulary;

use crate::{Result, Spec, error::bail, limits::MAX_TEXT_BYTES};
use adapt::Adaptation;
use corpus::Corpus;
use kinds::Job;
use vocabulary::Vocabulary;

pub use adapt::original_ids;
pub use options::{AdaptOptions, Kind, Normalization, Options, Role, SentencePieceOptions};
pub use steps::{Phase, Progress, Step, Training};

/// Reads a corpus, and then starts a [`Training`] on it.
pub struct Trainer {
    plan: Plan,
    corpus: Corpus,
}

#[allow(clippy::large_enum_variant, reason = "there is only ever one")]
enum Plan {
    Fresh(Job),
    Adapted(Adaptation),
}

impl Trainer {
    /// Checks the options, and compiles their normalisation rules.
    pub fn new(options: Options) -> Result<Self> {
        options.check()?;
        let vocabulary = Vocabulary::new(&options)?;
        let job = Job::new(options, vocabulary)?;
        Ok(Self { corpus: Corpus::new(&job)?, plan: Plan::Fresh(job) })
    }

    /// For a new vocabulary with the kind of model, the pipeline, the special tokens and the
    /// templates of `base`.
    pub fn like(base: Spec, options: AdaptOptions) -> Result<Self> {
        Self::adapting(Adaptation::like(base, options)?)
    }

    /// For `base` with further tokens. No id moves, and [`original_ids`] spells the new ones.
    pub fn extend(base: Spec, options: AdaptOptions) -> Result<Self> {
        Self::adapting(Adaptation::extend(base, options)?)
    }

    fn adapting(adaptation: Adaptation) -> Result<Self> {
        Ok(Self { corpus: adaptation.corpus()?, plan: Plan::Adapted(adaptation) })
    }

    /// Counts the words of one text, such as a line or a document. No token spans two texts.
    pub fn feed(&mut self, text: &str) -> Result<()> {
        if text.len() > MAX_TEXT_BYTES {
            bail!(LimitExceeded, "a text is over {} MiB; feed it in parts", MAX_TEXT_BYTES >> 20);
        }
        self.corpus.read(text)
    }

    /// Ends the corpus.
    pub fn start(self) -> Result<Training> {
        let Self { plan, corpus } = self;
        let words = corpus.into_counts();
        if words.is_empty() {
            bail!(InvalidArgument, "the corpus is empty: it has no words to learn from");
        }
        Ok(Training::new(async move |pace| match plan {
            Plan::Fresh(job) => job.learn(words, &pace).await,
            Plan::Adapted(adaptation) => adaptation.learn(words, &pace).await,
        }))
    }
}
