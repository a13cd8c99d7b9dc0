//! The chat markers that a model's files do not call special: `<｜User｜>`, `<think>`, `[INST]`.

/// Words in markers that a template builds from parts, or that come with no template.
const MARKER_WORDS: [&str; 7] = ["|", "｜", "user", "assistant", "system", "tool", "turn"];

/// Whether an added `token` gives a chat its structure: it has punctuation and a template holds it,
/// or it opens with a bracket of any kind and its name tells of a chat. A word, a run of whitespace
/// or one character is ordinary text, even where a template happens to hold it.
pub fn is_chat_marker(token: &str, is_in_template: impl FnOnce() -> bool) -> bool {
    let is_punctuation = |c: char| !c.is_alphanumeric() && !c.is_whitespace();
    if !token.contains(is_punctuation) || token.chars().nth(1).is_none() {
        return false;
    }
    let is_bracketed = token.starts_with(['<', '['])
        || token.starts_with(is_punctuation) && token.ends_with(is_punctuation);
    let name = token.to_ascii_lowercase();
    is_bracketed
        && token.contains(char::is_alphanumeric)
        && MARKER_WORDS.iter().any(|word| name.contains(word))
        || is_in_template()
}

#[cfg(test)]
mod tests {
    use super::is_chat_marker;

    #[test]
    fn a_marker_is_known_by_its_name_or_by_the_template() {
        let verdicts = |token| [false, true].map(|is_held| is_chat_marker(token, || is_held));
        for token in ["<｜User｜>", "<|fim_prefix|>", "[TOOL_CALLS]", "<turn", "【system】"] {
            assert_eq!(verdicts(token), [true, true], "{token}");
        }
        for token in ["<think>", "[INST]", "<|\"|>", "Human:", "###"] {
            assert_eq!(verdicts(token), [false, true], "{token}");
        }
        for token in ["user", "\n\n", "|", ""] {
            assert_eq!(verdicts(token), [false, false], "{token}");
        }
    }
}
