//! BERT's kind. Its pieces are learned as BPE's are, but one that continues a word is a token of
//! its own, `##ing`, and the merges are forgotten.

use super::job::{Job, precompiled};
use crate::{
    Result, Spec,
    spec::{Decoder, Model, Normalizer, PreTokenizer, Slot, Template, WordPiece},
    train::{
        bpe,
        counts::WordCounts,
        options::Options,
        spelling::{BREAK, CharArray, Spelling, common_chars},
        steps::Pace,
        vocabulary::Vocabulary,
    },
};
use alloc::{format, vec, vec::Vec};

const PREFIX: &str = "##";

/// A longer word is unknown, as in BERT, so there is nothing to learn from it.
const MAX_WORD_CHARS: u32 = 100;

pub(super) fn stages(options: &Options) -> Result<(Vec<Normalizer>, Vec<PreTokenizer>)> {
    let lowercase = options.lowercases();
    let mut normalizers = precompiled(options)?;
    normalizers.push(Normalizer::Bert {
        clean_text: true,
        space_chinese: true,
        strip_accents: lowercase,
        lowercase,
    });
    Ok((normalizers, vec![PreTokenizer::Bert]))
}

pub(super) async fn learn(mut job: Job, words: WordCounts, pace: &Pace) -> Result<Spec> {
    let [starts, continuations] = add_alphabet(&mut job, &words, pace).await?;
    let spell = |word: &str, symbols: &mut Vec<u32>| {
        if word.len() <= MAX_WORD_CHARS as usize || word.chars().count() <= MAX_WORD_CHARS as usize
        {
            let mut chars = word.chars();
            symbols.extend(chars.next().map(|c| starts.get(c)));
            symbols.extend(chars.map(|c| continuations.get(c)));
        }
    };
    let spelling = Spelling::new(words, pace, spell).await;
    bpe::learn(spelling, &mut job.vocabulary, PREFIX, job.options.longest_piece(), pace).await?;

    let template = template(&job.vocabulary);
    let model = Model::WordPiece(WordPiece {
        unknown: job.vocabulary.reserved_id(&job.vocabulary.roles.unk),
        continuing_prefix: PREFIX.into(),
        max_word_chars: MAX_WORD_CHARS,
    });
    let spec = job.into_spec(model, Decoder::WordPiece { prefix: PREFIX.into(), cleanup: true })?;
    Ok(Spec { template: Some(template), ..spec })
}

/// Adds each character, and again with the prefix if it is ever seen inside a word.
async fn add_alphabet(
    job: &mut Job,
    words: &WordCounts,
    pace: &Pace,
) -> Result<[CharArray<u32>; 2]> {
    let chars = common_chars(words, job.options.coverage(), pace).await;
    let mut continues = CharArray::new(false);
    for (word, _) in words.iter() {
        word.chars().skip(1).for_each(|c| *continues.entry(c) = true);
        pace.worked(word.len()).await;
    }
    let starts = chars.iter().map(|&(c, _)| (false, c));
    let continuations = chars.iter().filter(|&&(c, _)| continues.get(c)).map(|&(c, _)| (true, c));
    let alphabet = starts.chain(continuations);
    job.vocabulary.require_room(alphabet.clone().count(), "the corpus's characters")?;

    let mut ids = [CharArray::new(BREAK), CharArray::new(BREAK)];
    for (inside, c) in alphabet {
        let token = format!("{}{c}", if inside { PREFIX } else { "" });
        *ids[usize::from(inside)].entry(c) = job.vocabulary.add(&token)?;
    }
    Ok(ids)
}

/// `[CLS] A [SEP]` and `[CLS] A [SEP] B [SEP]`.
fn template(vocabulary: &Vocabulary) -> Template {
    let token = |role, type_id| vocabulary.reserved_id(role).map(|id| Slot::Token { id, type_id });
    let text = |sequence| Some(Slot::Text { sequence, type_id: sequence });
    let (cls, sep) = (&vocabulary.roles.cls, &vocabulary.roles.sep);
    let slots = [token(cls, 0), text(0), token(sep, 0), text(1), token(sep, 1)];
    let present = |slots: &[Option<Slot>]| slots.iter().flatten().copied().collect();
    Template { single: present(&slots[..3]), pair: present(&slots) }
}
