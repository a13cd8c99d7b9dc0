//! BERT's masking, drawn anew for each batch.

use super::rows::Rows;
use crate::{Result, Tokenizer, decode::special_by_id, error::bail};
use crate::{
    reserve::{TryGrow, filled},
    setters::setters,
};
use alloc::vec::Vec;
use fastrand::Rng;

/// The label of a token that the loss leaves out, as PyTorch has it.
pub const IGNORED: i32 = -100;

/// Draws of a random token before giving up on a vocabulary that is nearly all holes.
const MAX_DRAWS: usize = 64;

/// How to [`mask_tokens`](Tokenizer::mask_tokens). BERT's shares are 0.15, 0.8 and 0.1.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MaskOptions {
    /// The token that hides another.
    pub mask_id: u32,
    /// The share of tokens, or of words, that the model is to predict.
    pub probability: f64,
    /// The share of those that are hidden.
    pub mask_share: f64,
    /// The share of those that become a random token. The rest stay as they are.
    pub random_share: f64,
    /// Choose all of a word's tokens or none.
    pub whole_words: bool,
    /// The same seed gives the same choices.
    pub seed: u64,
}

impl MaskOptions {
    /// BERT's shares, token by token.
    pub fn new(mask_id: u32, seed: u64) -> Self {
        Self {
            mask_id,
            probability: 0.15,
            mask_share: 0.8,
            random_share: 0.1,
            whole_words: false,
            seed,
        }
    }

    setters! {
        probability: f64,
        mask_share: f64,
        random_share: f64,
        whole_words: bool,
    }
}

/// A masked language model's input and targets.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Masked {
    /// The batch's ids, with some replaced.
    pub ids: Vec<u32>,
    /// The original id of each chosen token, and [`IGNORED`] elsewhere.
    pub labels: Vec<i32>,
}

impl Tokenizer {
    /// Chooses tokens for a model to predict. Special and padding tokens are never among them.
    pub fn mask_tokens(&self, rows: &Rows, options: &MaskOptions) -> Result<Masked> {
        if options.whole_words && rows.words.len() != rows.ids.len() {
            bail!(InvalidArgument, "masking whole words needs a batch that has word ids");
        }
        let is_special = special_by_id(self.spec());
        let is_ordinary = |id: u32| is_special.get(id as usize) == Some(&false);
        let mut random = Rng::with_seed(options.seed);
        let random_token = |random: &mut Rng| {
            let mut draws = (0..MAX_DRAWS).map(|_| random.u32(..is_special.len() as u32));
            draws.find(|&id| is_ordinary(id) && self.id_to_token(id).is_some())
        };
        let mut masked = Masked { ids: Vec::new(), labels: filled(IGNORED, rows.ids.len())? };
        masked.ids.try_extend_from_slice(rows.ids)?;
        for row in rows.ranges()? {
            let (mut word, mut is_chosen) = (None, false);
            for at in row {
                let id = rows.ids[at];
                if rows.special_tokens_mask[at] != 0 || !is_ordinary(id) {
                    word = None;
                    continue;
                }
                let previous = word.replace((rows.words.get(at), rows.sequence_ids.get(at)));
                if !options.whole_words || word != previous {
                    is_chosen = random.f64() < options.probability;
                }
                if is_chosen {
                    masked.labels[at] = id as i32;
                    let action = random.f64();
                    if action < options.mask_share {
                        masked.ids[at] = options.mask_id;
                    } else if action < options.mask_share + options.random_share {
                        masked.ids[at] = random_token(&mut random).unwrap_or(id);
                    }
                }
            }
        }
        Ok(masked)
    }
}
