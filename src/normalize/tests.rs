use super::*;
use crate::spec::{Pattern, SentencePieceNormalizer};

fn compiled(normalizers: &[Normalizer]) -> Normalizers {
    Normalizers::new(normalizers).unwrap()
}

#[test]
fn unchanged_text_is_not_copied() {
    let text = "plain, 中文, हिन्दी and é";
    let replace =
        Normalizer::Replace { pattern: Pattern::Regex(r"\s+".into()), content: " ".into() };
    let normalizers = compiled(&[Normalizer::Nfc, Normalizer::Lowercase, Normalizer::Nmt, replace]);
    assert!(core::ptr::eq(normalizers.apply(text, true, &mut Rewrites::default()).unwrap(), text));
}

#[test]
fn capitals_are_lowered_however_full_the_scratch_is() {
    let normalizers = compiled(&[Normalizer::Lowercase]);
    for after in 0..70 {
        let mut scratch = Rewrites::default();
        for before in 0..200 {
            let text = "É".repeat(before) + &"A".repeat(after);
            assert_eq!(normalizers.apply(&text, false, &mut scratch).unwrap(), text.to_lowercase());
        }
    }
}

#[test]
fn the_head_is_followed_without_offsets() {
    let normalizers = compiled(&[Normalizer::Strip { left: true, right: false }, Normalizer::Nfkd]);
    let mut scratch = Rewrites::default();
    for (text, head) in [("ab", "a"), ("½b", "1⁄2"), (" ab", "")] {
        normalizers.apply(text, false, &mut scratch).unwrap();
        assert_eq!(&scratch.output(text)[..scratch.head()], head);
    }
}

#[test]
fn a_character_map_that_is_cut_short_is_refused() {
    let map = Normalizer::Precompiled([0, 4, 0, 0, 1, 2, 3].into());
    let error = Normalizers::new(&[map]).err().unwrap();
    assert_eq!(error.kind(), crate::ErrorKind::InvalidFile);
}

#[test]
fn any_trie_gives_spans_of_whole_characters() {
    let mut random = fastrand::Rng::with_seed(1);
    let text = " aé\u{301}\r\n中e\u{301}  ▁\u{600}a😀 ";
    for _ in 0..300 {
        // Labels are bytes of the text, so that keys are found, and some end inside a character.
        let mut charsmap = 1024u32.to_le_bytes().to_vec();
        for index in 0..256 {
            let unit = if text.as_bytes().contains(&index.try_into().unwrap()) {
                index | random.u32(..2) << 8 | random.u32(..2) << 10
            } else {
                random.u32(..14)
            };
            charsmap.extend(unit.to_le_bytes());
        }
        charsmap.extend("\0é\0 x \0中y".as_bytes());
        let own = SentencePieceNormalizer {
            charsmap: charsmap.clone(),
            add_dummy_prefix: random.bool(),
            remove_extra_whitespaces: random.bool(),
            escape_whitespaces: random.bool(),
            whitespace_as_suffix: random.bool(),
            ..Default::default()
        };
        for normalizer in [Normalizer::Precompiled(charsmap), Normalizer::SentencePiece(own)] {
            let mut scratch = Rewrites::default();
            let output = compiled(&[normalizer]).apply(text, true, &mut scratch).unwrap();
            let chars =
                output.char_indices().map(|(at, c)| [at as u32, (at + c.len_utf8()) as u32]);
            let mut spans: Vec<_> = chars.collect();
            scratch.restore(&mut spans);
            assert!(
                spans.iter().all(|&[start, end]| text.get(start as usize..end as usize).is_some())
            );
        }
    }
}
