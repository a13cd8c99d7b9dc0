"""Records the metadata of small GGUF files, and the ids that llama.cpp gives for each.

Needs what pipelines.py needs, and `LLAMA_LIBRARY`: the lib/libllama.so of conda-forge's llama.cpp 9222.
"""

import base64
import random
import re
import struct
import tempfile
import zlib

from awkward import RECORDED, awkward_text, write_rows
from components import character_map
from llama import Llama

NORMAL, UNKNOWN, CONTROL, USER_DEFINED, UNUSED, BYTE = range(1, 7)
GGML = "tokenizer.ggml."
rng = random.Random(1)
EXTRAS = ["<s>", "</s>", "<|im_end|>", "<think>", "<mask>", "1234567", "HTTPServer's", "ÉtéÉ", "'ſ", "。\n", "|`"]
TEXTS = ["", " Hello", *(awkward_text(rng, 120, EXTRAS) for _ in range(12))]
# docs/gguf.md lists where we differ from this build. For those files, the cause is left out of the texts.
MARKS = "[\u0300-\u036f\u064b-\u0652\u093c-\u094d\u0982\u09be-\u09cb\u0e49\ufe0f\U0001d165]"
# The small character map also makes two spaces of U+2003, which no real one does.
OMITTED = {"bert": "▁", "t5": "\u2003"} | dict.fromkeys("gpt-4o llama4 kanana2 minimax-m2 tekken".split(), MARKS)
OMITTED |= dict.fromkeys("jina-v2-es jina-v2-de jina-v2-code".split(), "[\x85\xa0\u2003\u2028\u3000]")
CHANGED_SINCE = {"pixtral", "glm4"}


def packed(key: str, value) -> bytes:
    """A value with its type, as tests/support/gguf.js also writes it."""

    def string(text: str) -> bytes:
        return struct.pack("<Q", len(text.encode())) + text.encode()

    if key.endswith("charsmap"):
        data = base64.b64decode(value)
        body = struct.pack("<IIQ", 9, 0, len(data)) + data
    elif key.endswith(("tokens", "merges")):
        body = struct.pack("<IIQ", 9, 8, len(value)) + b"".join(map(string, value))
    elif isinstance(value, list):
        kind, code = (6, "f") if key.endswith("scores") else (5, "i")
        body = struct.pack(f"<IIQ{len(value)}{code}", 9, kind, len(value), *value)
    elif isinstance(value, str):
        body = struct.pack("<I", 8) + string(value)
    else:
        body = struct.pack("<I?", 7, value) if isinstance(value, bool) else struct.pack("<II", 4, value)
    return string(key) + body


def checksums(metadata: dict, omitted: str) -> list[int]:
    """Of each text's ids: with special tokens, and then without."""
    keys = {"general.architecture": "llama"} | {k if k.startswith("general.") else GGML + k: v for k, v in metadata.items()}
    with tempfile.NamedTemporaryFile() as file:
        file.write(b"GGUF" + struct.pack("<IQQ", 3, 0, len(keys)) + b"".join(packed(*entry) for entry in keys.items()))
        file.flush()
        llama = Llama(file.name)
    rows = ([id for text in TEXTS for id in llama.encode(re.sub(omitted, "", text), special)] for special in (True, False))
    return [zlib.crc32(struct.pack(f"<{len(ids)}I", *ids)) for ids in rows]


def vocabulary(model: str, markers: dict[str, int], learned: list[str], **more) -> dict:
    kinds = [*markers.values(), *(BYTE if re.fullmatch("<0x..>", token) else NORMAL for token in learned)]
    return {"model": model, "tokens": [*markers, *learned], "token_type": kinds, **more}


def pairs_in(texts: list[str]) -> list[tuple[str, str]]:
    """Every two neighbours, in any order. As merges, they show most places where a text was cut."""
    pairs = sorted({pair for text in texts for pair in zip(text, text[1:]) if "\0" not in pair})
    return rng.sample(pairs, len(pairs))


def byte_level() -> dict:
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    others = [byte for byte in range(256) if byte not in printable]
    alphabet = {byte: chr(byte) for byte in printable} | {byte: chr(256 + i) for i, byte in enumerate(others)}
    pairs = pairs_in(["".join(alphabet[byte] for byte in text.encode()) for text in TEXTS])
    # No merge leads to the last token, and the first merge comes again.
    learned = [*alphabet.values(), *map("".join, pairs), "ĠHello"]
    markers = {"<s>": CONTROL, "</s>": CONTROL, "<|im_end|>": NORMAL, "<think>": USER_DEFINED, "<mask>": CONTROL}
    merges = [" ".join(pair) for pair in pairs + pairs[:40]]
    return vocabulary("gpt2", markers, learned, merges=merges, bos_token_id=0, eos_token_id=1)


def pieces(texts: list[str]) -> list[str]:
    """Most characters of the texts, and some longer parts of their words."""
    parts = {word[i : i + n] for text in texts for word in re.findall("▁?[^▁\0<>]*", text) for i in range(len(word)) for n in (1, 2, 3)}
    return [part for part in sorted(parts) if part == "▁" or rng.random() < (0.85 if len(part) == 1 else 0.2)]


def scored(model: str, learned: list[str], **more) -> dict:
    markers = {"<unk>": UNKNOWN, "<s>": CONTROL, "</s>": CONTROL, "<think>": USER_DEFINED, "<mask>": CONTROL}
    markers |= {"<|endoftext|>": CONTROL, "[PAD9]": UNUSED}
    return vocabulary(model, markers, learned, scores=[-rng.randint(8, 80) / 8 for _ in [*markers, *learned]], **more)


def wordpiece() -> dict:
    parts = [part for part in pieces([text.lower() for text in TEXTS] + ["ᄒᄀeio"]) if "▁" not in part]
    markers = {"[PAD]": CONTROL, "[UNK]": CONTROL, "<s>": CONTROL, "</s>": CONTROL, "[unused0]": NORMAL}
    ids = {"unknown_token_id": 1, "bos_token_id": 2, "seperator_token_id": 3, "mask_token_id": 4}
    return vocabulary("bert", markers, [*parts, *("▁" + part for part in parts)], **ids)


def rows():
    yield {"texts": TEXTS}
    escaped = [text.replace(" ", "▁") for text in TEXTS]
    byte_tokens = [f"<0x{byte:02X}>" for byte in range(256)]
    pairs = [pair for pair in pairs_in(escaped) if rng.random() < 0.5]
    characters = sorted({c for pair in pairs for c in pair} | {"▁"})
    plain = [*byte_tokens, *characters, *map("".join, pairs)]
    source = (RECORDED / "../../src/format/gguf/pre_tokenizers.rs").read_text(encoding="utf-8")
    names = [name for row in re.findall(r'row\(\s*"([^"]+)"', source) for name in row.replace("\\", "").split()]
    spells_plainly = "gemma4 granite-embed-multi-311m sarvam-moe domyn-small mmbert soprano whitespace".split()
    charsmap = base64.b64encode(character_map("small")).decode()
    bases = {
        "bytes": (byte_level(), [{"pre": name} for name in names if name not in [*spells_plainly, *CHANGED_SINCE]]),
        "characters": (
            vocabulary("gpt2", {"<s>": CONTROL}, plain, merges=[" ".join(pair) for pair in pairs], bos_token_id=0),
            [{"pre": name} for name in spells_plainly] + [{"model": "gemma4", "add_bos_token": False}],
        ),
        "sentencepiece": (
            scored("llama", byte_tokens + pieces(escaped)),
            [{}, {"add_space_prefix": False, "add_bos_token": False, "add_eos_token": True}, {"general.name": "Phi-3"}],
        ),
        "unigram": (
            scored("t5", pieces(escaped), unknown_token_id=0, eos_token_id=2, precompiled_charsmap=charsmap),
            [{}, {"add_space_prefix": True, "remove_extra_whitespaces": True, "add_bos_token": True, "bos_token_id": 1}],
        ),
        "wordpiece": (wordpiece(), [{}]),
    }
    for name, (base, changes) in bases.items():
        yield {"name": name, "metadata": base}
        for change in changes:
            omitted = OMITTED.get(change.get("pre", base["model"]), "")
            try:
                yield {"base": name, "change": change, "omitted": omitted, "checksums": checksums(base | change, omitted)}
            except ValueError:
                print("This build does not know", change)


if __name__ == "__main__":
    write_rows(RECORDED / "gguf.json", list(rows()))
