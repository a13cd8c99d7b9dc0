//! Training from a tokenizer that exists.
//!
//! To *extend* one, its model spells each word of the corpus, and merging goes on from those tokens.
//! To train one *like* it is to extend it after it has forgotten all that it learned.

mod alphabet;
mod model;
mod origins;
mod reserved;
mod scores;

use super::{
    bpe,
    corpus::Corpus,
    counts::WordCounts,
    options::AdaptOptions,
    spans::{SPACE, SpanRules},
    spelling::{BREAK, Spelling},
    steps::Pace,
    unigram,
    vocabulary::Vocabulary,
};
use crate::{
    Result, Spec,
    error::bail,
    spec::{AddedToken, Algorithm, Model, PieceKind},
};
use alloc::{string::String, vec::Vec};
use model::{BareModel, algorithm, describe_next, kind, lowest_score, marks};

pub use origins::original_ids;

/// A tokenizer that is about to gain tokens.
pub(super) struct Adaptation {
    spec: Spec,
    options: AdaptOptions,
    is_extension: bool,
    /// For a vocabulary in SentencePiece's style, what its pieces may not span.
    rules: Option<SpanRules>,
    longest: u32,
}

impl Adaptation {
    pub fn like(base: Spec, options: AdaptOptions) -> Result<Self> {
        let mut adaptation = Self::new(base, options, false)?;
        reserved::forget_learned(&mut adaptation.spec)?;
        adaptation.reserve()
    }

    pub fn extend(base: Spec, options: AdaptOptions) -> Result<Self> {
        let (had, size) = (base.vocab_size(), options.vocab_size);
        if size <= had {
            bail!(
                InvalidArgument,
                option = "vocab_size",
                "the final size, {size}, must be above the {had} that the tokenizer has already"
            );
        }
        Self::new(base, options, true)?.reserve()
    }

    fn new(mut spec: Spec, options: AdaptOptions, is_extension: bool) -> Result<Self> {
        options.check()?;
        if matches!(&spec.model, Model::SentencePiece(model) if model.whitespace_as_suffix) {
            bail!(Unsupported, "a model that puts {SPACE} after its words cannot be trained from");
        }
        // The files that it came from hold the old vocabulary, and must not be saved with the new.
        spec.settings.origin = Default::default();
        reserved::take_in_added_tokens(&mut spec)?;

        let mut probe = Corpus::through(&spec, None)?;
        probe.read("a b")?;
        let words = probe.into_counts();
        let has_spaces = words.iter().any(|(word, _)| word.contains(SPACE));
        let is_whole_words = algorithm(&spec.model) == Algorithm::Word;
        // As in transformers, a new vocabulary may span whatever the pipeline leaves in one word.
        let needs_rules = has_spaces && (words.len() == 1 || is_extension && !is_whole_words);
        let has_piece = |test: fn(&str) -> bool| spec.vocab.iter().any(|(_, piece)| test(piece));
        let rules = needs_rules.then(|| SpanRules {
            by_script: !is_whole_words,
            digits_alone: !is_whole_words
                && !has_piece(|piece| {
                    piece.trim_start_matches(SPACE).len() > 1
                        && piece.chars().all(|c| c == SPACE || c.is_ascii_digit())
                }),
            space_runs: !is_whole_words && has_piece(|piece| piece == "▁▁"),
        });
        let is_short =
            !is_whole_words && (has_spaces || algorithm(&spec.model) == Algorithm::Unigram);
        let longest = options.max_piece_length.unwrap_or(if is_short { 16 } else { 256 });
        Ok(Self { spec, options, is_extension, rules, longest })
    }

    /// Adds the special tokens of the options.
    fn reserve(mut self) -> Result<Self> {
        let special = |content| AddedToken { content, special: true, ..AddedToken::default() };
        self.spec.add_tokens(self.options.special_tokens.drain(..).map(special).collect())?;
        reserved::take_in_added_tokens(&mut self.spec)?;
        let (size, reserved) = (self.options.vocab_size, self.spec.vocab_size());
        if size <= reserved {
            bail!(
                InvalidArgument,
                option = "vocab_size",
                "a size of {size} leaves no room beside the {reserved} tokens that are kept"
            );
        }
        Ok(self)
    }

    pub fn corpus(&self) -> Result<Corpus> {
        Corpus::through(&self.spec, self.rules)
    }

    pub async fn learn(mut self, words: WordCounts, pace: &Pace) -> Result<Spec> {
        let mut vocabulary =
            Vocabulary::after(self.spec.vocab.clone(), self.options.vocab_size as usize);
        self.spec.added_tokens.iter().for_each(|token| vocabulary.forbid(&token.content));
        let algorithm = algorithm(&self.spec.model);
        let singles = if algorithm == Algorithm::Word {
            let is_new = |word: &&str| {
                !vocabulary.contains(word) && word.chars().nth(self.longest as usize).is_none()
            };
            words
                .iter()
                .map(|(word, _)| word)
                .filter(is_new)
                .take(vocabulary.room())
                .map(String::from)
                .collect()
        } else {
            let (coverage, is_extension) = (self.options.character_coverage, self.is_extension);
            alphabet::missing_chars(&self.spec, &vocabulary, &words, coverage, is_extension, pace)
                .await?
        };

        if algorithm == Algorithm::Unigram && !self.is_extension {
            let chars: Vec<char> = singles.iter().flat_map(|token| token.chars()).collect();
            let pieces = unigram::learn(words, &chars, vocabulary.room(), self.longest, pace).await;
            self.add(pieces, &mut vocabulary)?;
        } else {
            let lowest = lowest_score(&self.spec);
            self.add(singles.into_iter().map(|token| (token, lowest)).collect(), &mut vocabulary)?;
            if matches!(algorithm, Algorithm::Bpe | Algorithm::Unigram) {
                self.merge(words, &mut vocabulary, pace).await?;
            }
        }
        Ok(self.spec)
    }

    /// Adds tokens with their scores.
    fn add(&mut self, pieces: Vec<(String, f64)>, vocabulary: &mut Vocabulary) -> Result<()> {
        for (piece, score) in pieces {
            // A normaliser may have made a reserved token of other text.
            if !vocabulary.contains(&piece) {
                vocabulary.add(&piece)?;
                describe_next(&mut self.spec.model, PieceKind::Normal, unigram::rounded(score));
            }
        }
        self.spec.vocab = vocabulary.vocab().clone();
        Ok(())
    }

    /// Fills the vocabulary by merging the tokens that the model gives to each word.
    async fn merge(
        &mut self,
        words: WordCounts,
        vocabulary: &mut Vocabulary,
        pace: &Pace,
    ) -> Result<()> {
        let spec = &mut self.spec;
        let first = spec.vocab.len();
        // The spelling of a byte or of the unknown token is not the text that it stands for.
        let symbol = |id| if kind(spec, id) == PieceKind::Normal { id } else { BREAK };
        let symbols: Vec<u32> = (0..first).map(symbol).collect();
        let mut model = BareModel::new(&spec.vocab, &spec.model)?;
        let spell = move |word: &str, spelling: &mut Vec<u32>| {
            // A word that the model refuses to spell has nothing to teach.
            spelling.extend(
                model.encode(word).unwrap_or_default().iter().map(|&id| symbols[id as usize]),
            );
        };
        let spelling = Spelling::new(words, pace, spell).await;
        let merges =
            bpe::learn(spelling, vocabulary, marks(&spec.model).0, self.longest, pace).await?;
        spec.vocab = vocabulary.finish()?;
        match &mut spec.model {
            Model::Bpe(model) => model.merges.extend(merges),
            Model::WordPiece(_) => {}
            model if algorithm(model) == Algorithm::Bpe => scores::rank_last(spec, first),
            _ => scores::outscore_parts(spec, first, pace).await,
        }
        Ok(())
    }
}
