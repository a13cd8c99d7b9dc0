//! Extended grapheme clusters: what a reader sees as one character (UAX #29, Unicode 17).

use super::{
    decomposition::is_open_syllable,
    grapheme_kind::Kind::{self, *},
    runs::Runs,
};

const NON_JOINER: char = '\u{200C}';
const JOINER: char = '\u{200D}';

#[inline(never)]
fn kind(c: char) -> Kind {
    static KINDS: Runs = runs!("graphemes");
    #[rustfmt::skip]
    const BY_NUMBER: [Kind; 12] = [
        Other, Control, Prepend, Extend, Linker, SpacingMark,
        Consonant, Pictograph, Leading, Vowel, Trailing, Syllable,
    ];
    match c {
        ' '..='~' => Other,
        _ => BY_NUMBER[usize::from(KINDS.get(c))],
    }
}

/// Whether `c` is in one grapheme with almost anything before it, or almost anything after it.
pub fn joins_a_neighbour(c: char) -> bool {
    matches!(kind(c), Prepend | Extend | Linker | SpacingMark)
}

/// Whether a grapheme starts or ends at `at`, which must lie between two characters.
///
/// Inside a run of flags this looks back to the start of the run.
pub fn is_grapheme_boundary(text: &str, at: usize) -> bool {
    let mut before = text[..at].chars().rev();
    let (Some(last), Some(next)) = (before.clone().next(), text[at..].chars().next()) else {
        return true;
    };
    let joined = match (kind(last), kind(next)) {
        (Control, _) | (_, Control) => (last, next) == ('\r', '\n'),
        (Prepend, _) | (_, Extend | Linker | SpacingMark) => true,
        (Leading, Leading | Vowel | Syllable) | (Vowel | Trailing | Syllable, Trailing) => true,
        (Vowel, Vowel) => true,
        (Syllable, Vowel) => is_open_syllable(last),
        (_, Consonant) => ends_in_linked_consonant(before),
        (_, Pictograph) if last == JOINER => {
            before.find(|&c| !extends(c)).is_some_and(|c| kind(c) == Pictograph)
        }
        _ => is_flag_half(next) && before.take_while(|&c| is_flag_half(c)).count() % 2 == 1,
    };
    !joined
}

fn ends_in_linked_consonant(backwards: impl Iterator<Item = char>) -> bool {
    let mut linked = false;
    for c in backwards {
        match kind(c) {
            Linker => linked = true,
            Extend if c != NON_JOINER => {}
            other => return linked && other == Consonant,
        }
    }
    false
}

fn extends(c: char) -> bool {
    matches!(kind(c), Extend | Linker)
}

fn is_flag_half(c: char) -> bool {
    matches!(c, '\u{1F1E6}'..='\u{1F1FF}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_rule_of_the_standard_joins() {
        // In the order of the rules, from GB3 to GB13.
        let graphemes = [
            "\r\n",
            "\u{1100}\u{1161}\u{11A8}",
            "가\u{11A8}",
            "e\u{301}",
            "कि",
            "\u{600}1",
            "क्ष",
            "👩🏽\u{200D}💻",
            "🇩🇪",
            "🇫🇷",
            "a\u{200D}",
            "💻",
        ];
        let text = graphemes.concat();
        let ends = (1..=text.len())
            .filter(|&at| text.is_char_boundary(at) && is_grapheme_boundary(&text, at));
        assert!(ends.eq((1..=graphemes.len()).map(|count| graphemes[..count].concat().len())));
    }
}
