use super::{Rewrites, Writer};
use crate::Span;
use alloc::{string::String, vec::Vec};

/// The output of `passes`, and the part of `text` that each of its characters comes from.
fn rewritten<'a>(text: &'a str, passes: &[&dyn Fn(&mut Writer)]) -> (String, Vec<&'a str>) {
    let mut rewrites = Rewrites::default();
    let mut draft = rewrites.begin(text, 1, true);
    for pass in passes {
        let run = &mut |writer: &mut Writer| {
            pass(writer);
            Ok(())
        };
        draft.rewrite(run).unwrap();
    }
    let output = String::from(draft.finish());
    let span = |(at, c): (usize, char)| [at as u32, (at + c.len_utf8()) as u32];
    let mut spans: Vec<Span> = output.char_indices().map(span).collect();
    rewrites.restore(&mut spans);
    (output, spans.iter().map(|span| &text[span[0] as usize..span[1] as usize]).collect())
}

#[test]
fn each_edit_leads_back_to_its_source() {
    let (output, sources) = rewritten(
        "aébcd e",
        &[&|writer| {
            writer.prefix(0, '▁'.into());
            writer.replace_char(1..3, 'e'.into());
            writer.replace(3..4, "ss", 3..4);
            writer.delete(4..5);
            writer.absorb(6..7);
        }],
    );
    assert_eq!(output, "▁aessde");
    assert_eq!(sources, ["a", "a", "é", "b", "b", "d ", "e"]);
}

#[test]
fn spans_lead_back_through_every_pass() {
    let widen = |writer: &mut Writer| writer.replace(0..3, "fi", 0..3);
    let (output, sources) = rewritten("ﬁx", &[&widen, &|_| {}, &|writer| writer.delete(0..1)]);
    assert_eq!((&*output, sources), ("ix", ["ﬁ", "x"].into()));
}

#[test]
fn a_change_can_be_taken_back() {
    let (output, sources) = rewritten(
        "aE\u{301}",
        &[&|writer| {
            writer.replace_char(1..2, 'ǝ'.into());
            writer.back_up_to(1);
            writer.change_at(1);
            writer.put('É', 2);
        }],
    );
    assert_eq!((&*output, sources), ("aÉ", ["a", "E"].into()));
    let abandoned = rewritten(
        "ab",
        &[&|writer| {
            writer.delete(0..1);
            writer.abandon();
        }],
    );
    assert_eq!(abandoned, ("ab".into(), ["a", "b"].into()));
}

#[test]
fn blind_copies_keep_every_length_of_text() {
    for kept in 0..100 {
        let text = ["É", &"Z".repeat(kept), "É"].concat();
        let (output, _) = rewritten(
            &text,
            &[&|writer| {
                writer.replace_char(0..2, 'e'.into());
                writer.replace_char(kept + 2..kept + 4, 'e'.into());
                writer.lowercase_ascii();
            }],
        );
        assert_eq!(output, ["e", &"z".repeat(kept), "e"].concat());
    }
}
