"""Opens the folders that we write in Python's libraries, and checks their ids against the recorded ones.

Run `cargo test --test formats` first, which leaves them in target/tmp/written. Needs the same packages as formats.py.
"""

import json
import sys
from pathlib import Path

import sentencepiece
from tokenizers import Tokenizer
from transformers import AutoTokenizer

ROOT = Path(__file__).parents[2]
recorded = json.loads((ROOT / "tests/recorded/formats.json").read_text())


def encoders(folder: Path):
    """Each library's name, and how it encodes a text."""
    config = json.loads((folder / "tokenizer_config.json").read_text())
    if (folder / "tokenizer.model").exists():
        processor = sentencepiece.SentencePieceProcessor(str(folder / "tokenizer.model"))
        ends = {"add_bos": config.get("add_bos_token", False), "add_eos": config.get("add_eos_token", False)}
        yield "sentencepiece", lambda text: processor.encode(text, **ends)
    # tokenizer.json has no way to join a run of unknown words, as SentencePiece's word model does.
    if folder.name != "spm-word":
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.encode_special_tokens = config["split_special_tokens"]
        yield "tokenizers", lambda text: tokenizer.encode(text).ids
        yield "transformers", AutoTokenizer.from_pretrained(folder).encode


checked, misses = 0, 0
for case, expected in recorded["cases"].items():
    for library, encode in encoders(ROOT / "target/tmp/written" / case):
        for text, ids in zip(recorded["texts"], expected["ids"]):
            checked += 1
            if encode(text) != ids:
                misses += 1
                print(f"{case} in {library}: {text!r} gives {encode(text)}, not {ids}")
print(f"{checked - misses} of {checked} agree")
sys.exit(misses > 0)
