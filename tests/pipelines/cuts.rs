//! Whatever rests on safe cuts gives the ids of the whole text, in every recorded pipeline.

use crate::recording::{open_pipeline, pipelines};
use fastrand::Rng;
use serde_json::{Value, json};
use subword::{
    AllowedSpecial, Result, Tokenizer,
    budget::Budget,
    inputs::{Batch, Detail, EncodeOptions, EncodeStream, Part},
    spec::{Side, patterns},
};

/// What split patterns tell apart, for the pipelines whose own texts do not.
const KINDS: &[&str] = &[
    "a", "s", "l", "re", "B", "L", "中", "文", "ſ", "\u{301}", "1", "23", "½", "'", "/", ".", "🦜",
    "\u{1}", " ", " ", "  ", "\t", "\n", "\r\n", "\u{A0}",
];

/// A tokenizer, a text that it can encode, and how.
struct Trial<'a> {
    tokenizer: &'a Tokenizer,
    text: &'a str,
    options: EncodeOptions<'a>,
    ids: Vec<u32>,
    random: &'a mut Rng,
}

/// The recorded pipelines, and one with each well-known pattern in which any word shows.
fn all_pipelines() -> Vec<Value> {
    let mut all = pipelines();
    let known = [patterns::GPT2, patterns::CL100K, patterns::O200K].map(|pattern| {
        json!({ "type": "Split", "pattern": { "Regex": pattern }, "behavior": "Isolated", "invert": false })
    });
    let others = crate::recording::recorded("tests/recorded/patterns.json");
    for pre_tokenizer in others.iter().map(|case| &case["pre_tokenizer"]).chain(&known) {
        let vocab = json!({ "?": 0, "a": 1, " ": 2, "\n": 3, "1": 4, "'": 5, "'s": 6 });
        let model = json!({ "type": "WordLevel", "vocab": vocab, "unk_token": "?" });
        let file = json!({ "pre_tokenizer": pre_tokenizer, "model": model });
        all.push(json!({ "seed": pre_tokenizer, "json": file }));
    }
    // Where a special token is not allowed, its character is unknown, and fuses with its neighbours.
    let model =
        json!({ "type": "Unigram", "unk_id": 0, "vocab": [["?", 0], ["中", -1], ["a", -1]] });
    let special = json!({ "id": 1, "content": "中", "special": true, "normalized": false });
    let file = json!({ "added_tokens": [special], "model": model });
    all.push(json!({ "seed": "a banned character", "json": file, "allows": false }));
    all
}

/// About `len` bytes, made of scraps of the pipeline's own texts, which its vocabulary suits.
fn text_for(pipeline: &Value, len: usize, random: &mut Rng) -> String {
    let cases = pipeline["cases"].as_array().into_iter().flatten();
    let own: String = cases.map(|case| case["text"].as_str().unwrap()).collect();
    let mut text = String::new();
    while text.len() < len {
        let start = own.floor_char_boundary(random.usize(..=own.len()));
        let scrap = &own[start..own.ceil_char_boundary(start + random.usize(1..24))];
        let scrap = if own.is_empty() { random.choice(KINDS).unwrap() } else { scrap };
        text += &scrap.repeat(if random.u8(..30) == 0 { random.usize(2..30) } else { 1 });
    }
    text
}

/// Runs `check` on a text of `len` bytes for each pipeline. It says whether the text was cut, as
/// most must be.
fn for_each_trial(len: usize, least_share_cut: f64, check: impl Fn(&mut Trial) -> Result<bool>) {
    let (mut trials, mut cut) = (0, 0);
    for (pipeline, seed) in all_pipelines().iter().zip(0..) {
        // Shown only if the test fails.
        println!("seed {}", pipeline["seed"]);
        let (tokenizer, random) = (&open_pipeline(pipeline).unwrap(), &mut Rng::with_seed(seed));
        let text = &text_for(pipeline, len, random);
        let allows = pipeline["allows"].as_bool().unwrap_or(random.u8(..4) > 0);
        let options = EncodeOptions::default().detail(Detail::Ids).allowed_special(if allows {
            AllowedSpecial::All
        } else {
            AllowedSpecial::None
        });
        let Ok(whole) = tokenizer.encode_batch([&text[..]], &options) else { continue };
        let mut trial = Trial { tokenizer, text, options, ids: whole.tokens.ids, random };
        (trials, cut) = (trials + 1, cut + u32::from(check(&mut trial).unwrap()));
    }
    assert!(f64::from(cut) > least_share_cut * f64::from(trials), "{cut} of {trials} were cut");
}

#[test]
fn a_stream_gives_the_ids_of_the_whole() {
    for_each_trial(900, 0.6, |Trial { tokenizer, text, options, ids, random }| {
        let (mut stream, mut was_cut) = (EncodeStream::new(options)?, false);
        // A byte at a time, every place is tried. The second text shows that a flush starts anew.
        for longest in [1, 300] {
            let (mut streamed, mut rest) = (Vec::new(), text.as_bytes());
            while !rest.is_empty() {
                let part = rest.split_off(..random.usize(..=longest).min(rest.len())).unwrap();
                streamed.extend_from_slice(stream.push_bytes(tokenizer, part)?);
                let so_far = &text[..text.floor_char_boundary(text.len() - rest.len())];
                assert!(ids.starts_with(&streamed), "after {so_far:?}");
            }
            was_cut |= streamed.len() > ids.len() / 2;
            streamed.extend_from_slice(stream.flush(tokenizer)?);
            assert_eq!(&streamed, ids, "{text:?}");
        }
        Ok(was_cut)
    });
}

#[test]
fn the_parts_of_a_text_give_the_row_of_the_whole() {
    for_each_trial(900, 0.5, |Trial { tokenizer, text, options, ids, .. }| {
        let (mut joined, mut batch, mut last) = (Vec::new(), Batch::default(), 0..0);
        let mut push = |cut: &core::ops::Range<usize>, end: usize| {
            let (text, is_last) = (&text[cut.start..end], end == text.len());
            let part = Part { text, context: cut.len(), is_last };
            tokenizer.encode_part_into(part, options, &mut batch).unwrap();
            joined.extend_from_slice(&batch.tokens.ids);
            assert!(ids.starts_with(&joined), "{part:?}");
        };
        for (start, _) in text.char_indices().step_by(40) {
            let stretch = &text[start..text.floor_char_boundary(start + 250)];
            if let Some(cut) = tokenizer.find_cut(stretch, options)
                && start + cut.end > last.end
            {
                push(&last, start + cut.end);
                last = start + cut.start..start + cut.end;
            }
        }
        push(&last, text.len());
        assert_eq!(&joined, ids);
        Ok(last.end > 0)
    });
}

#[test]
fn stopping_early_changes_no_result() {
    for_each_trial(4000, 0.5, |Trial { tokenizer, text, options, ids, random }| {
        let mut was_cut = true;
        for side in [Side::Left, Side::Right] {
            let cutting = options
                .max_length(random.u32(8..80))
                .truncation_side(side)
                .detail(if side == Side::Right { Detail::Offsets } else { Detail::Masks });
            // Windows need every token, and the first is the truncated row.
            let windows = cutting.overflow(true);
            let whole = tokenizer.encode_batch([*text], &windows)?;
            let mut wanted = whole.tokens.clone();
            wanted.truncate(whole.row_starts[1] as usize);
            assert_eq!(tokenizer.encode_batch([*text], &cutting)?.tokens, wanted);

            let [start, end] = [2000, text.len() - 2000].map(|at| text.floor_char_boundary(at));
            let part = if side == Side::Right { &text[..start] } else { &text[end..] };
            let stop = tokenizer.early_stop("", &cutting)?.unwrap();
            let is_enough = stop.is_enough(tokenizer, part, &mut Default::default());
            if is_enough {
                assert_eq!(tokenizer.encode_batch([part], &cutting)?.tokens, wanted);
            }
            was_cut &= is_enough;
        }
        for limit in [ids.len() / 9, ids.len().saturating_sub(1), ids.len()] {
            let mut budget = Budget::new(limit);
            budget.allowed_special = options.allowed_special;
            assert_eq!(tokenizer.fits(text, &budget)?, ids.len() <= limit);
        }
        Ok(was_cut)
    });
}
