//! llama.cpp's pre-tokenizers, which a file only names.
//!
//! Its regex engine is not Oniguruma, so each pattern is spelled here for what it does there. Only
//! ASCII has case or counts as `\d`, `$` is the end of the text, and no range has whitespace beyond
//! ASCII's.

use crate::spec::patterns::GPT2;

pub struct Row {
    /// The values of `tokenizer.ggml.pre`, parted by spaces.
    names: &'static str,
    /// Each isolates its matches in the words that the one before has left.
    pub patterns: &'static [&'static str],
    /// A pattern, and what its matches become before the text is split.
    pub replace: Option<[&'static str; 2]>,
    pub flags: u8,
}

/// A word that is in the vocabulary is one token.
pub const IGNORES_MERGES: u8 = 1;
/// A start token is added, unless the file says otherwise.
pub const ADDS_START: u8 = 2;
/// A start token is added, whatever the file says.
pub const FORCES_START: u8 = 4;
/// A pair is parted by two end tokens, as in RoBERTa.
pub const ADDS_SEPARATOR: u8 = 8;
/// Tokens are spelled in characters, and not in GPT-2's alphabet of bytes.
pub const PLAIN_TEXT: u8 = 16;
/// As in SentencePiece, a space is `▁`. Goes with [`PLAIN_TEXT`].
pub const ESCAPES_SPACES: u8 = 32;
/// Text is lower-cased, and a character that has no token is the unknown one.
pub const UNCASED: u8 = 64;

pub fn find(name: &str) -> Option<&'static Row> {
    ROWS.iter().find(|row| row.names.split(' ').any(|one| one == name))
}

const fn row(names: &'static str, patterns: &'static [&'static str], flags: u8) -> Row {
    Row { names, patterns, replace: None, flags }
}

/// Joins the parts of a pattern, some of which are the names below.
macro_rules! regex {
    (@ CONTRACTION) => { "(?:'[sS]|'[tT]|'[rR][eE]|'[vV][eE]|'[mM]|'[lL][lL]|'[dD])" };
    (@ LEADER) => { r"[^\r\n\p{L}\p{N}]?" };
    (@ WORDS) => { regex!(CONTRACTION "|" LEADER r"\p{L}+|") };
    (@ CAPITALS) => { r"[\p{L}\p{M}&&[^a-z]]" };
    (@ SMALL) => { r"[\p{L}\p{M}&&[^A-Z]]" };
    (@ ENDS_SMALL) => { regex!(LEADER CAPITALS "*" SMALL "+") };
    (@ STARTS_CAPITAL) => { regex!(LEADER CAPITALS "+" SMALL "*") };
    (@ CASED_WORDS) => { regex!(ENDS_SMALL CONTRACTION "?|" STARTS_CAPITAL CONTRACTION "?|") };
    (@ LAST_THREES) => { r"\p{N}{1,3}(?=(?:\p{N}{3})*(?!\p{N}))" };
    (@ SYMBOLS) => { r"| ?[^\s\p{L}\p{N}]+" };
    (@ SPACES) => { r"|\s*[\r\n]+|\s+(?!\S)|\s+" };
    (@ ENDING) => { regex!(SYMBOLS r"[\r\n]*" SPACES) };
    (@ SLASH_ENDING) => { regex!(SYMBOLS r"[\r\n/]*" SPACES) };
    (@ DEEPSEEK_WORDS) => {
        r"[!-/:-@\[-`{-~][A-Za-z]+|[^\r\n\p{L}\p{P}\p{S}]?[\p{L}\p{M}]+| ?[\p{P}\p{S}]+"
    };
    (@ HAN) => {
        r"\u3400-\u4DBF\u4E00-\u9FFF\uF900-\uFAFF\x{20000}-\x{2A6DF}\x{2A700}-\x{2EBEF}\x{2F800}-\x{2FA1F}"
    };
    (@ $text:literal) => { $text };
    ($($part:tt)+) => { concat!($(regex!(@ $part)),+) };
}

const DIGIT: &str = r"\p{N}";
const DIGITS: &str = r"\p{N}+";
const UP_TO_THREE_DIGITS: &str = r"\p{N}{1,3}";
const THREE_DIGITS: &str = "[0-9]{3}";
/// Groups of three from the right. The first keeps the text before it.
const THOUSANDS: &str = regex!(r"\P{N}*" LAST_THREES);
const LINE_BREAK: &str = r"[\r\n]";
const NEWLINES: &str = r"\n+";
const HAN_AND_KANA: &str = r"[\u4E00-\u9FA5\u3040-\u30FF]+";
const ASIAN: &str = r"[\u0800-\u9FA5\uAC00-\uD7FF&&\S]+";
const BLOOM: &str = r" ?[^(\s|.,!?…。，、।۔،)]+";
const LLAMA3: &str = regex!(WORDS r"\p{N}{1,3}" ENDING);
const QWEN2: &str = regex!(WORDS r"\p{N}" ENDING);
const GPT4O: &str = regex!(CASED_WORDS r"\p{N}{1,3}" SLASH_ENDING);
const TEKKEN: &str = regex!(ENDS_SMALL "|" STARTS_CAPITAL r"|\p{N}" SLASH_ENDING);
const DEEPSEEK3: &str = regex!(DEEPSEEK_WORDS r"[\r\n]*" SPACES);
const SENTENCEPIECE: u8 = PLAIN_TEXT | ESCAPES_SPACES;

#[rustfmt::skip]
static ROWS: &[Row] = &[
    row("default", &[r"[\p{P}$+<=>^~|]+", GPT2, DIGITS, THREE_DIGITS], 0),
    row("falcon", &[r"[\p{P}$+<=>^~|`]+", GPT2, THREE_DIGITS], 0),
    row(
        "gpt-2 phi-2 jina-es jina-de gigachat jina-v2-es jina-v2-de a.x-4.0 mellum modern-bert mpt \
         olmo jais exaone4 trillion granite-docling",
        &[GPT2], 0,
    ),
    row("jina-v1-en jina-v2-code roberta-bpe", &[GPT2], ADDS_SEPARATOR),
    row("starcoder refact command-r smollm codeshell exaone minerva-7b mellum2", &[DIGIT, GPT2], 0),
    row(
        "chameleon",
        &["<sentinel:[0-9]+>", "IMGIMG[A-I]{1,4}Z", r"[\t\n]| {4}| {2}", DIGIT, r"[\p{P}!-/:-@\[-`{-~]", GPT2],
        ADDS_START,
    ),
    row("poro-chat bloom gpt3-finnish", &[BLOOM], 0),
    row("viking", &[BLOOM, DIGIT], 0),

    row(
        "llama3 llama-v3 llama-bpe falcon3 falcon-h1 midm-2.0 jina-v5-nano lfm2",
        &[LLAMA3], IGNORES_MERGES | ADDS_START,
    ),
    row("dbrx smaug-bpe chatglm-bpe", &[LLAMA3], 0),
    row("glm4 glm5", &[LLAMA3], IGNORES_MERGES),
    row(
        "qwen2 deepseek-r1-qwen kormo f2llmv2 domyn-edge megrez stablelm2 hunyuan solar-open grok-2 \
         bailingmoe bailingmoe2 llada-moe",
        &[QWEN2], 0,
    ),
    row("laguna", &[NEWLINES, QWEN2], 0),
    row("qwen35", &[regex!(CONTRACTION "|" LEADER r"[\p{L}\p{M}]+|\p{N}| ?[^\s\p{L}\p{M}\p{N}]+[\r\n]*" SPACES)], 0),
    row("ufakzeka", &[regex!(LEADER r"\p{L}+|\p{N}" ENDING)], 0),
    row("seed-coder", &[regex!(WORDS r"\p{N}" SYMBOLS SPACES)], 0),
    row("minicpm5", &[UP_TO_THREE_DIGITS, LLAMA3], IGNORES_MERGES),
    row("k2-horizon", &[regex!(CONTRACTION "|'ſ|" LEADER r"[\p{L}\p{M}\u200C\u200D]+|\p{N}{1,3}" ENDING)], 0),
    row(
        "jais-2",
        &[regex!(
            WORDS r"\p{N}{1,3}" SYMBOLS r"[\r\n]*|\s*[\r\n]+"
            r"|(?:\s{512}|\s{256}|\s{128}|\s{64}|\s{32}|\s{16}|\s{8}|\s{4}|\s{1,2})(?!\S)|\s"
        )], 0,
    ),
    row(
        "exaone-moe",
        &[regex!(CONTRACTION "|" LEADER r"\p{L}(?:[\p{L}\p{M}]++| \p{L})*|\p{N}" SYMBOLS r"[\r\n/]?" SPACES)], 0,
    ),
    row(
        "kimi-k2",
        &[regex!("[" HAN "]+|" LEADER r"[\p{L}&&[^" HAN "]]+" CONTRACTION r"?|\p{N}{1,3}" ENDING)], 0,
    ),

    row("gpt-4o llama4 kanana2 talkie minimax-m2", &[GPT4O], 0),
    row("inkling2 granite-embed-multi-97m", &[GPT4O], IGNORES_MERGES),
    row("tekken pixtral", &[TEKKEN], IGNORES_MERGES | ADDS_START),
    Row { replace: Some([r"\u200C(?<=[\[<].)", ""]), ..row("nemotron-3.5-embed", &[TEKKEN], IGNORES_MERGES | ADDS_START) },
    row(
        "tekken-num3",
        &[regex!(ENDS_SMALL "|" STARTS_CAPITAL "|" LAST_THREES SLASH_ENDING)], IGNORES_MERGES | ADDS_START,
    ),
    // In these three, llama.cpp takes `\p{Lu}` and `\p{Ll}` for any letter.
    row(
        "tiny_aya cohere2moe",
        &[THOUSANDS, regex!(LEADER r"[\p{L}\p{M}]+" CONTRACTION r"?|\p{N}{1,3}" SLASH_ENDING)], 0,
    ),
    row(
        "flint",
        &[UP_TO_THREE_DIGITS, HAN_AND_KANA, regex!(LEADER r"[\p{L}\p{M}]+" CONTRACTION r"?| ?[\p{P}\p{S}]+[\r\n]*" SPACES)], 0,
    ),
    row(
        "youtu",
        &[
            concat!(
                r"[\uAC00-\uD7A3\u3131-\u318E]+|[！…“”‘’—：；，\u3001-\u303F\uFE30-\uFE4F]+",
                r"|[\u3105-\u312F]+|[\u4E00-\u9FA5\u3040-\u30FF]+",
            ),
            regex!(LEADER r"[\p{L}\p{M}]+" CONTRACTION r"?|\p{N}" SLASH_ENDING),
        ],
        IGNORES_MERGES,
    ),

    row("deepseek-coder", &[LINE_BREAK, r"\s?\p{L}+", r"\s?\p{P}+", ASIAN, DIGIT], 0),
    row(
        "deepseek-llm",
        &[
            LINE_BREAK,
            concat!(
                r"\s?[\p{LC}&&[^\u0560-\u0588\u10C7-\u10FF\u1C80-\u1C8F\u2D00-\u2D2D\uA790-\uAB68",
                r"\x{10570}-\x{105BC}\x{10D50}-\x{10D85}\x{16E40}-\x{1DFFF}]]+",
            ),
            r"\s?[!-/:-~！-／：-～‘-‟、。]+", r"\s+\z", ASIAN, DIGITS,
        ],
        0,
    ),
    row("deepseek-v3 hunyuan-dense joyai-llm hy_v4", &[UP_TO_THREE_DIGITS, HAN_AND_KANA, DEEPSEEK3], 0),
    row("spark2_5", &[UP_TO_THREE_DIGITS, HAN_AND_KANA, regex!(DEEPSEEK_WORDS r"|[\r\n]|\s+(?!\S)|\s+"), DIGIT], 0),
    row(
        "afmoe",
        &[THOUSANDS, r"[\u0E40-\u0EFF\u1000-\u109F\u1100-\u11FF\u1780-\u17FF\u2F00-\u2FDF\u3040-\u30FF\u3400-\u4DBF\u4E00-\uFAFF\uFF65-\uFF9F]+", DEEPSEEK3],
        0,
    ),

    // Their tokens can hold several words.
    row("superbpe", &[DIGITS, "(?=(?:[0-9]{3})+(?![0-9]))"], 0),
    row("zonos3", &[r"\p{N}{1,3}| ?[^\s\p{L}\p{N}]{2,}[\r\n/]*| +(?!\S)"], 0),

    row("gemma4 granite-embed-multi-311m", &[NEWLINES], SENTENCEPIECE | FORCES_START),
    row("sarvam-moe domyn-small", &[NEWLINES], SENTENCEPIECE),
    Row { replace: Some([r"(?=[^\n ▁])(?<![^\n])", " "]), ..row("mmbert", &[r"\n+|▁[^\n▁]*"], SENTENCEPIECE) },
    Row { replace: Some([r"\s+", " "]), ..row("soprano", &[DIGIT, r"\s+|[\p{L}\p{N}_]+"], PLAIN_TEXT | UNCASED) },
    row("whitespace", &[r"\S+"], PLAIN_TEXT),
];
