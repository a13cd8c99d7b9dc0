"""Records what tokenizers makes of every character in each stage, and how it splits with well-known patterns.

Needs what pipelines.py needs.
"""

import json
import random
import struct
import zlib

from awkward import RECORDED, awkward_text, utf16_offsets, write_rows
from components import MODEL_PATTERNS
from tokenizers import Tokenizer

# Where Unicode has anything but ideographs, private use and empty space.
RANGES = [[0, 0xD800], [0xF800, 0x20100], [0x2A600, 0x2D000], [0x2F700, 0x2FB00], [0xE0000, 0xE0200]]
BERT = {"type": "BertNormalizer", "clean_text": True, "handle_chinese_chars": True, "strip_accents": None}
NORMALIZERS = [{"type": name} for name in "NFC NFD NFKC NFKD Lowercase StripAccents Nmt".split()]
NORMALIZERS += [{**BERT, "lowercase": lowercase} for lowercase in (True, False)]
PRE_TOKENIZERS = [{"type": name} for name in "BertPreTokenizer Whitespace UnicodeScripts".split()]
PRE_TOKENIZERS += [{"type": "Digits", "individual_digits": True}]
ONE_TOKEN_A_WORD = {"type": "WordLevel", "vocab": {"?": 0}, "unk_token": "?"}


def split(pattern: str) -> dict:
    return {"type": "Split", "pattern": {"Regex": pattern}, "behavior": "Isolated", "invert": False}


def word_offsets(pre_tokenizer: dict, text: str) -> list[int]:
    tokenizer = Tokenizer.from_str(json.dumps({"pre_tokenizer": pre_tokenizer, "model": ONE_TOKEN_A_WORD}))
    return utf16_offsets(text, tokenizer.encode(text).offsets)


def normalized_checksum(normalizer: dict, text: str) -> int:
    tokenizer = Tokenizer.from_str(json.dumps({"normalizer": normalizer, "model": ONE_TOKEN_A_WORD}))
    return zlib.crc32(tokenizer.normalizer.normalize_str(text).encode())


def words_checksum(pre_tokenizer: dict, text: str) -> int:
    offsets = word_offsets(pre_tokenizer, text)
    return zlib.crc32(struct.pack(f"<{len(offsets)}I", *offsets))


def sweep(field: str, stage: dict, checksum) -> dict:
    """The characters of each range are given side by side, and again between letters."""
    texts = [glue.join(map(chr, range(*span))) for span in RANGES for glue in ("", "a")]
    return {field: stage, "ranges": RANGES, "checksums": [checksum(stage, text) for text in texts]}


AWKWARD = awkward_text(random.Random(1), 400, ["<|endoftext|>", "1234567", "HTTPServer's", "a|b(c)", "。\n"])


def splits(name: str, pattern: str, text: str = AWKWARD) -> dict:
    return {"name": name, "pre_tokenizer": split(pattern), "text": text, "offsets": word_offsets(split(pattern), text)}


classes = [split(rf"\p{{{name}}}+") for name in "LMNPS"] + [split(r"\d")] + [split(MODEL_PATTERNS["Llama 4"])]
write_rows(
    RECORDED / "characters.json",
    [sweep("normalizer", stage, normalized_checksum) for stage in NORMALIZERS]
    + [sweep("pre_tokenizer", stage, words_checksum) for stage in PRE_TOKENIZERS + classes],
)
# Engines disagree on whether ½ and the joiner are parts of a word.
EDGY = "a½ ٣² x\u200dy ¼-"
edges = [splits(name, pattern, EDGY) for name, pattern in {"edges": r"\b", "insides": r"\B"}.items()]
write_rows(RECORDED / "patterns.json", [splits(*named) for named in MODEL_PATTERNS.items()] + edges)
