"""Records how tokenizers and sentencepiece decode random ids, into tests/recorded/decode.json.

Usage: decode.py [NUMBER OF DECODER SEQUENCES]
"""

import base64
import io
import json
import random
import sys
from pathlib import Path

import sentencepiece
import tokenizers

RECORDED = Path(__file__).resolve().parents[2] / "tests/recorded/decode.json"
rng = random.Random(1)

WORDS = [
    *["a", "b", "ab", "猫", "", " ", "  a ", "▁", "▁a", "▁▁b▁", "#", "##", "##b", ".", "'", "n't", "do not", "'s"],
    *["a</w>", "</w>b</w>", "</", "w>", "|", "<pad>", "a<pad>|", "Ġa", "Ġ", "çĮ", "«", "ç", "<0x", "<0xZZ>"],
]
BYTES = ["<0x41>", "<0x20>", "<0xE7>", "<0x8C>", "<0xAB>", "<0xff>"]
VOCAB = [*WORDS, *BYTES]
SPECIAL, ADDED = "<s>", "▁new one"
ID = {token: i for i, token in enumerate([*VOCAB, SPECIAL, ADDED])}
# tokenizers replaces a whole run of bytes if one is invalid, so a row has only valid bytes or only invalid ones.
VALID = [["<0x41>"], ["<0x20>"], ["<0xE7>", "<0x8C>", "<0xAB>"]]
INVALID = [["<0xff>"], ["<0xE7>"], ["<0xE7>", "<0x8C>", "<0xff>"]]


def replace(kind, pattern, content):
    return {"type": "Replace", "pattern": {kind: pattern}, "content": content}


def strip(content, start, stop):
    return {"type": "Strip", "content": content, "start": start, "stop": stop}


BYTE_LEVEL = {"type": "ByteLevel", "add_prefix_space": True, "trim_offsets": True, "use_regex": True}
FALLBACK, FUSE, SPACES = {"type": "ByteFallback"}, {"type": "Fuse"}, replace("String", "▁", " ")
DECODERS = [
    *[BYTE_LEVEL, FALLBACK, FUSE, SPACES, strip(" ", 1, 0), strip(" ", 2, 2), strip("▁", 0, 1), strip("a", 3, 0)],
    *[replace("String", "ab", ""), replace("String", "aa", "▁"), replace("String", "", "-")],
    *[replace("Regex", "^ +", ""), replace("Regex", "a|b+", "#")],
    *({"type": "WordPiece", "prefix": prefix, "cleanup": on} for prefix, on in [("##", True), ("##", False), ("", True)]),
    *({"type": "Metaspace", "replacement": "▁", "prepend_scheme": s} for s in ["always", "first", "never"]),
    *({"type": "BPEDecoder", "suffix": suffix} for suffix in ["</w>", ""]),
    *({"type": "CTC", "pad_token": "<pad>", "word_delimiter_token": "|", "cleanup": on} for on in [True, False]),
]


def draw_ids(units):
    # A few tokens to a row, so that they repeat and meet.
    few = rng.choices(units, k=4)
    return [i for unit in rng.choices(few, k=rng.randint(1, 7)) for i in unit]


def record_sequence(decoders):
    flags = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized"], False)
    added = [{"id": ID[token], "content": token, "special": token == SPECIAL, **flags} for token in [SPECIAL, ADDED]]
    model = {"type": "WordLevel", "vocab": {token: ID[token] for token in VOCAB}, "unk_token": "a"}
    base = {"version": "1.0", "added_tokens": added, "model": model}
    decoder = None if decoders is None else {"type": "Sequence", "decoders": decoders}
    reference = tokenizers.Tokenizer.from_str(json.dumps({**base, "decoder": decoder}))
    rows = []
    for _ in range(40 if len(decoders or []) < 2 or decoders in REAL else 8):
        units = [[token] for token in [*WORDS, SPECIAL, SPECIAL, ADDED]] + 3 * rng.choice([VALID, INVALID])
        ids, skip = [ID[token] for token in draw_ids(units)], rng.random() < 0.3
        try:
            rows.append([ids, skip, reference.decode(ids, skip)])
        except BaseException as error:
            # Its Strip panics on a token that is stripped whole, and its BPEDecoder on no tokens.
            if type(error).__name__ != "PanicException":
                raise
    return base, {"decoder": decoder, "rows": rows}


def record_sentencepiece(**options):
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(["a cat  and a hat", "that cat ran"]),
        model_writer=model,
        model_type="bpe",
        vocab_size=276 if options.get("byte_fallback") else 20,
        normalization_rule_name="identity",
        user_defined_symbols=["▁▁x▁", "<0x4G>"],
        minloglevel=2,
        **options,
    )
    reference = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    pieces = [i for i in range(len(reference)) if not reference.is_byte(i)]
    bytes_ = [reference.piece_to_id(f"<0x{byte:02X}>") for byte in b" A\xe7\x8c\xab\xff"]
    broken = [*bytes_[2:4], reference.bos_id(), bytes_[4]]
    units = [[i] for i in [*pieces, *bytes_, *4 * [reference.piece_to_id("▁")]]] + 2 * [bytes_[2:5], broken]
    rows = [[ids, False, reference.decode(ids)] for ids in (draw_ids(units) for _ in range(80))]
    return {"model": base64.b64encode(model.getvalue()).decode(), "rows": rows}


REAL = [
    [SPACES, FALLBACK, FUSE, strip(" ", 1, 0)],
    [SPACES, FALLBACK, FUSE],
    [FALLBACK, DECODERS[16]],
    [BYTE_LEVEL, replace("String", "</w>", " ")],
]
count = int(sys.argv[1]) if len(sys.argv) > 1 else 120
sequences = [None, [], *([decoder] for decoder in DECODERS), *REAL]
sequences += [rng.choices(DECODERS + 2 * [FUSE, FALLBACK], k=rng.randint(2, 4)) for _ in range(count)]
bases, cases = zip(*map(record_sequence, sequences))
models = [
    record_sentencepiece(byte_fallback=True, remove_extra_whitespaces=False),
    record_sentencepiece(unk_surface="?"),
    record_sentencepiece(add_dummy_prefix=False, remove_extra_whitespaces=False),
    record_sentencepiece(add_dummy_prefix=False, treat_whitespace_as_suffix=True),
]


def lines(items):
    return ",\n".join(json.dumps(item, ensure_ascii=False, separators=(",", ":")) for item in items)


RECORDED.write_text(
    f'{{"base":{lines(bases[:1])},\n"sequences":[\n{lines(cases)}\n],\n"sentencepiece":[\n{lines(models)}\n]}}\n',
    encoding="utf-8",
)
