"""Trains every kind of model, opens its exports in Python's libraries, and compares their ids with ours.

Usage: python scripts/check-exports.py CORPUS UNSEEN   (needs tokenizers and sentencepiece, and `npm run build`)

Both files are UTF-8 text, with a sentence on each line. It fails on any difference but those that
docs/training.md lists, which it counts.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from sentencepiece import SentencePieceProcessor
from tokenizers import Tokenizer

CLI = Path(__file__).parents[1] / "pkg/node/cli.js"
RULES = "61 61\t41\n2019\t27\n65 301\tE9\nAD\t\n"
AWKWARD = ["", "  two  spaces ", "x</s> <sep>(a)", "e\u0301 \ufb01 \uff76\uff9e \u1112\u1161\u11ab", "🦜\u200d🦜", "aaa" + "." * 41]
RUNS = [
    "unigram",
    "bpe",
    "word",
    "char",
    "byte-bpe",
    "wordpiece",
    "unigram --nobyte_fallback --normalization_rule_name=nmt_nfkc_cf --pad_id=0 --unk_id=3",
    "unigram --normalization_rule_tsv={rules} --user_defined_symbols=<sep>,(,) --control_symbols=<cls>",
    "bpe --nobyte_fallback --normalization_rule_name=nfkc --user_defined_symbols=<sep> --split_digits",
    "bpe --normalization_rule_name=identity --noadd_dummy_prefix --noremove_extra_whitespaces",
]


def subword(*args: str, text: str = "") -> str:
    return subprocess.run(["node", CLI, *args], input=text.encode(), stdout=subprocess.PIPE, check=True).stdout.decode()


def check(run: str, corpus: str, lines: list[str], folder: Path) -> bool:
    kind, *flags = run.format(rules=folder / "rules.tsv").split()
    prefix = folder / "trained"
    subword("train", f"--input={corpus}", f"--model_prefix={prefix}", f"--model_type={kind}", "--vocab_size=16000", *flags)
    is_sentencepiece = kind not in ("byte-bpe", "wordpiece")
    model = f"{prefix}.model" if is_sentencepiece else f"{prefix}.json"
    encoded = subword("encode", f"--model={model}", "--output_format=id", text="\n".join(lines) + "\n")
    ours = [[int(id) for id in row.split()] for row in encoded.split("\n")[:-1]]

    tokenizer = Tokenizer.from_str(subword("convert", model))
    # A tokenizer.json cannot say that special tokens are plain text, as they are in a .model file.
    tokenizer.encode_special_tokens = is_sentencepiece
    theirs = [encoding.ids for encoding in tokenizer.encode_batch(lines)]
    if kind == "word":
        # A run of unknown words is one <unk> in sentencepiece, and one for each in tokenizers.
        unknown = tokenizer.token_to_id("<unk>")
        theirs = [[id for at, id in enumerate(row) if row[at : at + 2] != [unknown] * 2] for row in theirs]
    wrong = [line for line, a, b in zip(lines, ours, theirs, strict=True) if a != b]
    report = f"tokenizers differs on {len(wrong)}"
    if is_sentencepiece:
        processor = SentencePieceProcessor(model_file=model)
        normalized = lambda text: text.replace("▁", " ").split()
        listed = {line for line in wrong if normalized(tokenizer.normalizer.normalize_str(line)) != normalized(processor.normalize(line))}
        inexact = [line for line, a, b in zip(lines, ours, processor.encode(lines), strict=True) if a != b]
        wrong = inexact + [line for line in wrong if line not in listed]
        report = f"sentencepiece differs on {len(inexact)}; {report}, of which {len(listed)} by the character map"
    print(f"{run}\n  of {len(lines)} lines, {report}")
    for line in sorted(wrong, key=len)[:3]:
        print(f"  {line[:100]!r}")
    return not wrong


corpus, unseen = sys.argv[1:]
lines = Path(unseen).read_text("utf-8-sig").split("\n") + AWKWARD
with tempfile.TemporaryDirectory() as name:
    (Path(name) / "rules.tsv").write_text(RULES)
    results = [check(run, corpus, lines, Path(name)) for run in RUNS]
sys.exit(0 if all(results) else 1)
