"""Records the ids of one sentence in a Hub model, for the tests of loading and packaging.

Needs `pip install tokenizers==0.23.3`.
"""

import json
from pathlib import Path

from tokenizers import Tokenizer

MODEL = "google-bert/bert-base-cased"
TEXT = "We are learning to tokenize, naïvely."

recorded = {"model": MODEL, "text": TEXT, "ids": Tokenizer.from_pretrained(MODEL).encode(TEXT).ids}
(Path(__file__).parents[2] / "tests/recorded/loading.json").write_text(json.dumps(recorded, ensure_ascii=False) + "\n")
