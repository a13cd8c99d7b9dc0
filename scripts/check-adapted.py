"""Extends each model and trains one like it, opens the saved folders in Python, and compares every id with ours.

Usage: python scripts/check-adapted.py CORPUS MODEL…   (needs transformers, and `npm run build`)

A MODEL is a Hub id or a folder. The corpus is UTF-8 text.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from transformers import AutoTokenizer

CLI = Path(__file__).parents[1] / "pkg/node/cli.js"


def subword(*args: str, text: str = "") -> str:
    return subprocess.run(["node", CLI, *args], input=text.encode(), stdout=subprocess.PIPE, check=True).stdout.decode()


def check(mode: str, model: str, corpus: str, folder: str) -> bool:
    subword("train", f"--input={corpus}", f"--model_prefix={folder}", f"--{mode}={model}")
    saved = AutoTokenizer.from_pretrained(folder)
    lines = Path(corpus).read_text("utf-8-sig").splitlines()[:1000]
    ours = subword("encode", f"--model={folder}", "--output_format=id", text="\n".join(lines) + "\n").splitlines()
    theirs = saved(lines, verbose=False).input_ids
    wrong = sum(row.split() != list(map(str, ids)) for row, ids in zip(ours, theirs, strict=True))
    before = AutoTokenizer.from_pretrained(model).get_vocab() if mode == "extend" else {}
    moved = len(before.items() - saved.get_vocab().items())
    print(f"--{mode}={model}: {moved} ids moved, and {wrong} of {len(lines)} lines differ")
    return moved == wrong == 0


corpus, *models = sys.argv[1:]
with tempfile.TemporaryDirectory() as name:
    runs = [(mode, model) for model in models for mode in ("extend", "like")]
    results = [check(*run, corpus, f"{name}/{number}") for number, run in enumerate(runs)]
sys.exit(0 if all(results) else 1)
