"""Records what regexes mean to Oniguruma, through tokenizers, and to tiktoken.

For a class, that is how many characters of all Unicode it has, and their sum. For any other pattern, it is
what becomes of some texts: Oniguruma's matches are replaced by `_`, and tiktoken keeps only its matches.
"""

import random

import tiktoken
from awkward import RECORDED, write_rows
from tokenizers import Regex, normalizers

EVERYTHING = "".join(chr(code) for code in range(0x110000) if not 0xD800 <= code < 0xE000)
CATEGORIES = "L Lu Ll Lt Lm Lo M Mn Mc Me N Nd Nl No P Pc Pd Ps Pe Pi Pf Po S Sm Sc Sk So Z Zs Zl Zp C Cc Cf Co Cn LC"
PROPERTIES = """Han Hani Hiragana Katakana Hangul Latin Cyrillic Greek Arabic Thai Devanagari Common Inherited Garay
    Alphabetic Lowercase Uppercase Cased White_Space Ideographic Emoji Emoji_Presentation Extended_Pictographic
    Dash Letter Decimal_Number Punct Any Assigned ASCII"""
SHARED = [r"\w", r"\W", r"[\w]", r"[^\W\d]", r"\d", r"\D", r"\s", r"[\S]", ".", r"\P{L}"]
SHARED += [rf"\p{{{name}}}" for name in (CATEGORIES + " " + PROPERTIES).split()]
SHARED += ["(?i)k", "(?i)[a-z]", "(?i)[^σ]", "(?i)[А-Я]", r"(?i)\p{Lt}", r"[\p{L}&&[^\p{Han}]]"]
POSIX = "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit ^alpha"
ONIGURUMA = [rf"[[:{name}:]]" for name in POSIX.split()] + [r"\h", r"\p{Word}", r"\p{^Alnum}", r"\p{Graph}", "(?m)."]

# Corners of the syntax, each with a text that shows its meaning.
CORNERS = [
    *[(pattern, "a aa aaa b") for pattern in ["a{2}?", "a{,2}", "a{1,2}+a", "a**", "a+?+", "(?:|a)*", "(?:a*)*b", "(a|)+"]],
    *[(pattern, "a{,}{x}]-0e") for pattern in ["a{,}", "{x}", "[]a]", "[a-c-e]", "[--a]", "[a-]", "[a&&]", "]"]],
    *[(pattern, "a\r\n\nb\n") for pattern in ["^", "$", r"\Z", r"\z", r"\A", r"\R", r"\N", r"\012", r"\cJ", r"\o{12}"]],
    *[(pattern, "ab c aC AB") for pattern in ["a(?i)b|c", "(?i)a(?-i:b)", "(?x) a b # c", "a(?#c)+", "(?i)[^[^a]]"]],
    *[(pattern, "aab abab ééé") for pattern in [r"(.)\1+", r"(?<two>ab)\k<two>", r"(a)?b\1", r"(?<=a+)b", r"\xC3\xA9"]],
]
ATOMS = r"a b ab s é \x20 \n . \s \S \w \W \d \p{L} \p{Lu} \P{N} [ab] [^a\s] [\w&&[^b]] (?i:a) (?i:[é-ü])".split()
ASSERTIONS = r"^ $ \b \B \A \z (?<=a) (?<!\s) (?<=a|bb) (?!\S) (?=[ab]) (?!ab)".split()
QUANTIFIERS = "? * + ?? *? +? ?+ *+ ++ {2} {1,3} {2,} {1,2}? {1,2}+ {2}?".split()


def random_pattern(rng: random.Random, depth: int) -> str:
    def part() -> str:
        kind = rng.randrange(8)
        if kind == 0:
            return rng.choice(ASSERTIONS)
        if kind < 3 and depth > 0:
            inner = random_pattern(rng, depth - 1)
            return f"{rng.choice(['(?:', '(?>', '('])}(?:{inner}){rng.choice(ATOMS)}){rng.choice(QUANTIFIERS)}"
        return rng.choice(ATOMS) + (rng.choice(QUANTIFIERS) if kind > 3 else "")

    return "|".join("".join(part() for _ in range(rng.randint(1, 3))) for _ in range(rng.randint(1, 3)))


def replaced(pattern: str, text: str, content: str = "_") -> str:
    return normalizers.Replace(Regex(pattern), content).normalize_str(text)


def kept(pattern: str, text: str) -> str:
    ranks = {bytes([byte]): byte for byte in range(256)}
    encoding = tiktoken.Encoding("bytes", pat_str=pattern, mergeable_ranks=ranks, special_tokens={})
    return encoding.decode(encoding.encode_ordinary(text))


def census(text: str) -> list[int]:
    return [len(text), sum(map(ord, text))]


def rows(count: int, seed: int):
    for pattern in SHARED + ONIGURUMA:
        left = census(replaced(pattern, EVERYTHING, ""))
        yield {"oniguruma": pattern, "members": [all - rest for all, rest in zip(census(EVERYTHING), left)]}
    for pattern in SHARED:
        yield {"tiktoken": pattern, "members": census(kept(pattern, EVERYTHING))}
    for pattern, text in CORNERS:
        yield {"oniguruma": pattern, "text": text, "result": replaced(pattern, text)}
    rng = random.Random(seed)
    for _ in range(count):
        pattern, text = random_pattern(rng, 1), "".join(rng.choices("   \naabbABéÉ77٣½中-😀\u200d", k=24))
        yield {"oniguruma": pattern, "text": text, "result": replaced(pattern, text)}
        # tiktoken cannot take an empty match.
        pattern = f"(?:{pattern}){rng.choice(ATOMS)}"
        yield {"tiktoken": pattern, "text": text, "result": kept(pattern, text)}


if __name__ == "__main__":
    write_rows(RECORDED / "regexes.json", list(rows(count=150, seed=1)))
