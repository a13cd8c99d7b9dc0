//! BERT's masking, drawn anew for each batch.

use super::rows::Rows;
use crate::{Result, Tokenizer, decode::special_by_id, error::bail};
use alloc::{vec, vec::Vec};
use fastrand::Rng;

/// The label of a token that the loss leaves out, as PyTorch has it.
pub const IGNORED: i32 = -100;

/// Draws of a random token before giving up on a vocabulary that is nearly all holes.
const MAX_DRAWS: usize = 64;

/// How to [`mask_tokens`](Tokenizer::mask_tokens). BERT's shares are 0.15, 0.8 and 0.1.
#[derive(Clone, Copy, Debug)]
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

/// A masked language model's input and targets.
#[derive(Clone, Debug, PartialEq, Eq)]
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
        let mut masked = Masked { ids: rows.ids.to_vec(), labels: vec![IGNORED; rows.ids.len()] };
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
