"""Records what transformers gives over a grid of padding and truncation options, into tests/recorded/inputs.json.

Run with transformers installed. Each case is kept as a CRC-32 of its rows, or as null if it is refused.
"""

import itertools
import json
import re
import warnings
import zlib
from pathlib import Path

import tokenizers
import transformers
from huggingface_hub import hf_hub_download

OUTPUT = Path(__file__).resolve().parents[2] / "tests/recorded/inputs.json"

# `patch` changes the post-processor: with a prefix space, the first token of a window is trimmed differently.
MODELS = [
    {"name": "google-bert/bert-base-cased", "pad": "[PAD]"},
    {"name": "openai-community/gpt2", "pad": "<|endoftext|>"},
    {"name": "FacebookAI/xlm-roberta-base", "pad": "<pad>"},
    {"name": "FacebookAI/roberta-base", "pad": "<pad>"},
    {"name": "FacebookAI/roberta-base", "pad": "<pad>", "patch": {"add_prefix_space": True}},
]
MODEL_MAX_LENGTH = 24

# No text has astral characters, so Python's offsets are JavaScript's.
TEXTS = ["Où est le café?", "", "One two three four five six seven eight nine ten, 猫 and  unbelievably more."]
PAIRS = ["It stands by the old harbour, past the naïve painter's unremarkable house.", "No.", "a b c d e f g h i j k l m n"]

# None leaves the option out.
AXES = {
    "pairs": [None, PAIRS],
    "addSpecialTokens": [None, False],
    "maxLength": [None, 4, 13, 32],
    "truncation": [None, False, True, "only_first", "only_second"],
    "truncationSide": [None, "left"],
    "stride": [None, 0, 2],
    "padding": [None, True, "max_length"],
    "paddingSide": [None, "left"],
    "padToMultipleOf": [None, 8],
}
# Each model takes every seventh point, from a start of its own. No axis has a length that seven divides.
STEP = 7


def open_model(model: dict):
    spec = json.loads(Path(hf_hub_download(model["name"], "tokenizer.json")).read_text())
    spec["post_processor"].update(model.get("patch", {}))
    backend = tokenizers.Tokenizer.from_str(json.dumps(spec))
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=backend, pad_token=model["pad"], model_max_length=MODEL_MAX_LENGTH
    )


def rows(tokenizer, options: dict) -> list[list]:
    arguments = {re.sub("([A-Z])", r"_\1", name).lower(): value for name, value in options.items()}
    tokenizer.truncation_side = arguments.pop("truncation_side", "right")
    overflow = "stride" in arguments
    found = tokenizer(TEXTS, arguments.pop("pairs", None), return_overflowing_tokens=overflow, **arguments)
    samples = found["overflow_to_sample_mapping"] if overflow else range(len(TEXTS))
    type_of = {}
    result = []
    for sample, row in zip(samples, found.encodings):
        # tokenizers leaves the template's type ids off later windows, so they are taken from the first.
        types = zip(row.sequence_ids, row.type_ids)
        type_ids = [given if seq is None else type_of.setdefault((sample, seq), given) for seq, given in types]
        words, sequences = ([-1 if i is None else i for i in ids] for ids in (row.word_ids, row.sequence_ids))
        offsets = [at for span in row.offsets for at in span]
        result.append([sample, row.ids, row.attention_mask, type_ids, row.special_tokens_mask, offsets, words, sequences])
    return result


def digest(tokenizer, options: dict) -> int | None:
    try:
        found = rows(tokenizer, options)
    except KeyboardInterrupt:
        raise
    except BaseException:  # A stride that is too wide is a Rust panic, which is no Exception.
        return None
    # transformers lets a row be longer than "max_length", and the batch be ragged. Here that is an error.
    if options.get("padding") == "max_length":
        multiple = options.get("padToMultipleOf", 1)
        width = -(-options.get("maxLength", MODEL_MAX_LENGTH) // multiple) * multiple
        if any(len(row[1]) > width for row in found):
            return None
    return zlib.crc32(json.dumps(found, separators=(",", ":")).encode())


warnings.simplefilter("ignore")
transformers.logging.set_verbosity_error()
grid = [
    {name: value for name, value in zip(AXES, point) if value is not None} for point in itertools.product(*AXES.values())
]
for start, model in enumerate(MODELS):
    tokenizer = open_model(model)
    model["digests"] = [digest(tokenizer, options) for options in grid[start::STEP]]

record = {"texts": TEXTS, "modelMaxLength": MODEL_MAX_LENGTH, "axes": AXES, "step": STEP, "models": MODELS}
OUTPUT.write_text(json.dumps(record, ensure_ascii=False, separators=(",", ":")) + "\n")
