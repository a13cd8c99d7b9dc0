"""Awkward texts, and what the reference tokenizers make of a text. Shared by the parity scripts."""

import json
import random
from itertools import accumulate
from pathlib import Path

RECORDED = Path(__file__).parents[2] / "tests" / "recorded"

WORDS = "a b ab the The THE cat Cats hello camelCase x_y I naïve Éé".split()
FRAGMENTS = [
    *WORDS * 3,
    *[" "] * 24,
    *"'s 'S 'll ' . , ... ! ? - -- _ / ## $ ( ) `` < > 0 7 42 12345 3.14".split(),
    *"İ ẞ ΣΟΦΟΣ ǅ ﬁ ﬃ ™ ½ ² Ⅷ ٣ １ ª … “ ’ ¿ ㍿ ﷺ ▁ Ġ Å 豈".split(),
    *"中 文字 。 ， かな カー ｶﾞ 한국 ㄱㅏ Мир й مَرْحَبًا नमस्ते क़ বাংলা কো น้ำ 𠮷 𝒳".split(),
    *"😀 👍🏽 👩‍💻 🇩🇪 ❤️".split(),
    *["e\u0301", "\u0301", "a\u0307\u0323", "é\u0323", "\u0344", "\u1112\u1161\u11ab", "\u0600", "\U0001d165"],
    *["  ", "    ", "\n", "\n\n", "\r\n", "\r", "\t", " \n", "\u00a0", "\u2003", "\u3000", "\u2028", "\x85"],
    *["\x00", "\x01", "\x0b", "\x7f", "\u00ad", "\u200b", "\u200d", "\ufeff", "\ufffd", "\ue000"],
]


def awkward_text(rng: random.Random, longest: int, extras: list[str]) -> str:
    """Up to `longest` fragments, about one in ten of them from `extras`."""
    count = rng.randint(1, longest)
    return "".join(rng.choice(extras if extras and rng.random() < 0.1 else FRAGMENTS) for _ in range(count))


def utf16_offsets(text: str, spans: list[tuple[int, int]]) -> list[int]:
    starts = [0, *accumulate(2 if ord(char) > 0xFFFF else 1 for char in text)]
    # A shifted offset, which the caller then leaves out, may lie past the end.
    return [starts[min(at, len(text))] for span in spans for at in span]


def tokenizers_case(tokenizer, text: str) -> dict:
    found = tokenizer.encode(text)
    return {
        "text": text,
        "ids": found.ids,
        "offsets": utf16_offsets(text, found.offsets),
        "wordIds": [-1 if word is None else word for word in found.word_ids],
        "decoded": tokenizer.decode(found.ids, skip_special_tokens=False),
    }


def sentencepiece_case(processor, text: str) -> dict:
    found = processor.encode(text, return_type="offset_mapping")
    case = {"text": text, "ids": found["ids"], "decoded": processor.decode(found["ids"])}
    # Where tokens share a character or a rule's match, sentencepiece gives its span to the last alone.
    normalized, sources = processor.normalize(text, with_offsets=True)
    is_dummy_prefix = processor.normalize("a") == "▁a"
    inner = range(is_dummy_prefix, len(normalized))
    bounds = {at for span in found["offsets"] for at in span}
    shared = any(sources[at] == sources[at + 1] and sources[at] in bounds for at in inner)
    if not shared and all(start < end for start, end in found["offsets"]):
        case["offsets"] = utf16_offsets(text, found["offsets"])
    return case


def write_rows(path: Path, rows: list) -> None:
    """A JSON list with a row to a line, so that a change shows in a diff."""
    lines = (json.dumps(row, ensure_ascii=False, separators=(",", ":")) for row in rows)
    path.write_text("[\n" + ",\n".join(lines) + "\n]\n", encoding="utf-8")
