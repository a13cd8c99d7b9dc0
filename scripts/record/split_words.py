"""Records what transformers gives for words that are already split, into tests/recorded/split-words.json."""

import json
from pathlib import Path

import tokenizers
import transformers
from huggingface_hub import hf_hub_download

OUTPUT = Path(__file__).resolve().parents[2] / "tests/recorded/split-words.json"

# With `prefixSpace`, byte-level BPE starts each word with a space, and trims offsets differently.
MODELS = [
    {"name": "google-bert/bert-base-cased", "pad": "[PAD]"},
    {"name": "FacebookAI/xlm-roberta-base", "pad": "<pad>"},
    {"name": "FacebookAI/roberta-base", "pad": "<pad>"},
    {"name": "FacebookAI/roberta-base", "pad": "<pad>", "prefixSpace": True},
]

# No word has astral characters, so Python's offsets are JavaScript's.
TEXTS = [["Où", "est", "U.S.", "", "lamb's", "New York", " 猫猫", " ", "a <mask> [MASK]", "1996-08-22"], ["naïve"]]
PAIRS = [["Who", "?"], ["It", "stands by", "the", "unremarkable", "harbour", "."]]

OPTIONS = [
    {},
    {"pairs": PAIRS, "padding": True},
    {"maxLength": 7, "truncation": True, "truncationSide": "left"},
    {"maxLength": 8, "truncation": True, "stride": 2, "overflow": True},
    {"pairs": PAIRS, "maxLength": 12, "truncation": True, "addSpecialTokens": False},
    {"pairs": [PAIRS[0]] * 2, "maxLength": 14, "truncation": "only_first", "stride": 1, "overflow": True},
]


def open_model(model: dict):
    spec = json.loads(Path(hf_hub_download(model["name"], "tokenizer.json")).read_text())
    prefix = {"add_prefix_space": True} if model.get("prefixSpace") else {}
    for stage in ("pre_tokenizer", "post_processor"):
        spec[stage].update(prefix)
    backend = tokenizers.Tokenizer.from_str(json.dumps(spec))
    return transformers.PreTrainedTokenizerFast(tokenizer_object=backend, pad_token=model["pad"], **prefix)


def rows(tokenizer, options: dict) -> list[dict]:
    tokenizer.truncation_side = options.get("truncationSide", "right")
    found = tokenizer(
        TEXTS,
        options.get("pairs"),
        is_split_into_words=True,
        add_special_tokens=options.get("addSpecialTokens", True),
        max_length=options.get("maxLength"),
        truncation=options.get("truncation"),
        padding=options.get("padding", False),
        stride=options.get("stride", 0),
        return_overflowing_tokens=options.get("overflow", False),
    )
    return [
        {
            "ids": row.ids,
            "wordIds": [-1 if word is None else word for word in row.word_ids],
            "offsets": [at for span in row.offsets for at in span],
        }
        for row in found.encodings
    ]


for model in MODELS:
    tokenizer = open_model(model)
    model["batches"] = [rows(tokenizer, options) for options in OPTIONS]

record = {"texts": TEXTS, "options": OPTIONS, "models": MODELS}
OUTPUT.write_text(json.dumps(record, ensure_ascii=False, separators=(",", ":")) + "\n")
