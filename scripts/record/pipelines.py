"""Builds random tokenizers from every component, and records what the references make of awkward texts.

    python scripts/record/pipelines.py                       # the slice in tests/recorded
    python scripts/record/pipelines.py --count 2000 --seed 7 --large --out /tmp/pipelines.json
    SUBWORD_PIPELINES=/tmp/pipelines.json npx vitest run tests/node/pipelines.test.js

`--count` is of tokenizer.json pipelines; a SentencePiece model is added for every five of them.
Needs tokenizers 0.23.3, sentencepiece 0.2.3 and protobuf.
"""

import argparse
import base64
import json
import random
import re
from pathlib import Path

import components
import sentencepiece
from awkward import RECORDED, awkward_text, sentencepiece_case, tokenizers_case, write_rows
from tokenizers import Tokenizer


def build(**fields) -> Tokenizer:
    empty = {"type": "WordLevel", "vocab": {}, "unk_token": ""}
    return Tokenizer.from_str(json.dumps({"version": "1.0", "model": empty, **fields}))


def words_of(stages: Tokenizer, text: str) -> list[str]:
    text = stages.normalizer.normalize_str(text) if stages.normalizer else text
    return [word for word, _ in stages.pre_tokenizer.pre_tokenize_str(text)] if stages.pre_tokenizer else [text]


def steps_of(stage: dict | None, key: str) -> list[dict]:
    return [] if stage is None else stage.get(key, [stage])


def deletes_a_first_character(file: dict, text: str) -> bool:
    """Whether a precompiled map may do so to a piece of `text`. tokenizers then shifts its offsets."""
    steps = steps_of(file["normalizer"], "normalizers")
    spellings = [re.escape(token["content"]) for token in file["added_tokens"]]
    ends = [found.end(1) for one in spellings for found in re.finditer(f"(?=({one}))", text)]
    pieces = [piece for end in [0, *ends] for piece in (text[end:], text[end:].lstrip())]
    for place, step in enumerate(steps):
        if step["type"] == "Precompiled":
            before = build(normalizer={"type": "Sequence", "normalizers": steps[:place]}).normalizer
            mapped = build(normalizer=step).normalizer
            firsts = (before.normalize_str(piece)[:1] for piece in pieces)
            if any(first and not mapped.normalize_str(first) for first in firsts):
                return True
    return False


def trims_a_letter(file: dict, tokenizer: Tokenizer, text: str) -> bool:
    """Whether tokenizers trims a space that a stage put before a word, and so cuts its first letter."""
    whole = build(**{**file, "post_processor": None}).encode(text)
    trimmed = tokenizer.encode(text, add_special_tokens=False)
    return any(
        token.replace("Ġ", " ").strip() and new_start > start and text[start] != "Ġ" and not text[start].isspace()
        for token, (start, _), (new_start, _) in zip(whole.tokens, whole.offsets, trimmed.offsets)
    )


def without_known_bugs(case: dict, file: dict, tokenizer: Tokenizer) -> dict:
    """Leaves out the fields that the reference's documented bugs may have touched."""
    model, decoders = file["model"], [step["type"] for step in steps_of(file["decoder"], "decoders")]
    drops_text = model["type"] == "BPE" and model["unk_token"] is None
    if drops_text:
        marking = build(**{**file, "model": {**model, "unk_token": components.UNKNOWN}})
        drops_text = components.UNKNOWN in marking.encode(case["text"]).tokens
    has_affix = model.get("continuing_subword_prefix") or model.get("end_of_word_suffix")
    spells_affix = has_affix and any(tokenizer.id_to_token(id).startswith("<0x") for id in case["ids"])
    shifts = deletes_a_first_character(file, case["text"]) or trims_a_letter(file, tokenizer, case["text"])
    if drops_text or spells_affix or shifts:
        del case["offsets"]
    added = tokenizer.get_added_tokens_decoder()
    garbles_added = "ByteLevel" in decoders and any(
        not (added[id].content + tokenizer.id_to_token(id)).isascii() for id in case["ids"] if id in added
    )
    if garbles_added or ("ByteFallback" in decoders and "\ufffd" in case["decoded"]):
        del case["decoded"]
    return case


def pipeline(rng: random.Random, large: bool) -> dict:
    file = {"normalizer": components.normalizer(rng, large), "pre_tokenizer": components.pre_tokenizer(rng)}
    stages = build(**file)
    spellings = rng.sample(components.ADDED, rng.randint(0, 3))
    if stages.normalizer:
        # Of two that normalise alike, tokenizers takes either, as its hash table has it.
        spellings = list({stages.normalizer.normalize_str(one): one for one in spellings}.values())
    lengths = [4, 8, 12, 16] + ([12] * 8 + [60, 200] if large else [])
    texts = [awkward_text(rng, length, spellings) for length in lengths]
    file["model"] = components.model(rng, [word for text in texts for word in words_of(stages, text)], large)
    file["decoder"] = components.decoder(rng)
    ids = build(**file).get_vocab()
    file["added_tokens"] = components.added_tokens(rng, spellings, ids)
    file["post_processor"] = components.post_processor(rng, ids)
    tokenizer = build(**file)
    cases = [without_known_bugs(tokenizers_case(tokenizer, text), file, tokenizer) for text in texts]
    return {"json": {"version": "1.0", **file}, "cases": cases}


def sentencepiece_model(rng: random.Random, large: bool) -> dict:
    model, pieces = components.sentencepiece_model(rng, large)
    processor = sentencepiece.SentencePieceProcessor(model_proto=model)
    texts = [awkward_text(rng, length, pieces) for length in [2, 6, 12, 16] + ([12] * 8 + [200] if large else [])]
    return {"model": base64.b64encode(model).decode(), "cases": [sentencepiece_case(processor, t) for t in texts]}


def first_that_works(make, seed: str, large: bool) -> dict:
    """The references fail or panic on some pipelines, which then have no right answer."""
    for attempt in range(50):
        try:
            return {"seed": f"{seed}/{attempt}", **make(random.Random(f"{seed}/{attempt}"), large)}
        except BaseException as failure:
            if type(failure).__name__ not in ("Exception", "RuntimeError", "PanicException"):
                raise
    raise RuntimeError(f"nothing works for the seed {seed}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--count", type=int, default=80)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--large", action="store_true", help="more texts, whole alphabets and real character maps")
    parser.add_argument("--out", type=Path, default=RECORDED / "pipelines.json")
    args = parser.parse_args()
    makers = [pipeline] * args.count + [sentencepiece_model] * (args.count // 5)
    write_rows(args.out, [first_that_works(make, f"{args.seed}/{i}", args.large) for i, make in enumerate(makers)])
