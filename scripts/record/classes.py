"""Puts tiny vocabularies under each of transformers' classes, and records what 4.57 and 5.27 agree on.

Usage: python classes.py PYTHON_WITH_4_57. Both environments need sentencepiece and protobuf. With `--written`, it
instead checks that both open the folders that `cargo test --test formats` saved, with the recorded ids.
"""

import io
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests/fixtures"
RECORD = ROOT / "tests/recorded/classes.json"
CORPUS = [
    "the token is the thing that the tokenizer makes of the text",
    "The reader reads the text, and the writer writes it: 12, times in 2024!",
    "it's the naïve café that we're \"reading\" in, then there, then here",
    "in    the    end the tokens  meet 你好 you",
] * 8
TEXTS = [
    "The reader's text, 12, times!",
    "naïve Café ``then'' ﬁne",
    "  the   end \n\tin ",
    "你好 🦜🦜 é",
    "the</s>text <unk> in<pad>, it",
    "<s>the <mask> is [MASK]. [SEP]",
    "(the <extra_id_1> <tag> de_DE <|endoftext|>it",
    ">>de<< the <|1.50|> zoo",
    "",
]
PAIR = ["the text", "it reads"]
ROLES = ["bos", "eos", "unk", "pad", "cls", "sep", "mask"]
# docs/migrating.md lists how these differ where special tokens are kept.
DECODED_OTHERWISE = ["GPTSw3", "M2M100", "Marian", "Siglip", "Speech2Text", "Whisper"]


def train(**options) -> bytes:
    import sentencepiece

    model = io.BytesIO()
    with tempfile.NamedTemporaryFile("w") as rules:
        print("FB01\t66 69\nA\t20\n9\t20\n2581\t20", file=rules, flush=True)
        size = 70 + 256 * options.get("byte_fallback", 0)
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(CORPUS),
            model_writer=model,
            **{"vocab_size": size, "hard_vocab_limit": False, "minloglevel": 2, "normalization_rule_tsv": rules.name, **options},
        )
    return model.getvalue()


def write_fixtures() -> None:
    import sentencepiece

    whole = {"model_type": "bpe", "byte_fallback": True, "remove_extra_whitespaces": False}
    whole |= {"normalization_rule_tsv": "", "normalization_rule_name": "identity", "allow_whitespace_only_pieces": True}
    marks = {"pad_id": 0, "unk_id": 1, "bos_id": -1, "eos_id": -1, "control_symbols": ["[CLS]", "[SEP]", "[MASK]"]}
    gemma = {"pad_id": 0, "eos_id": 1, "bos_id": 2, "unk_id": 3, "bos_piece": "<bos>", "eos_piece": "<eos>"}
    with tempfile.NamedTemporaryFile("w") as rules:
        print("74 68 65\t54 48 45\n74 68 65 20 65\t2A\nE9\t65", file=rules, flush=True)
        denormalized = train(denormalization_rule_tsv=rules.name)
    files = {
        "unigram.model": train(),
        "bpe.model": train(model_type="bpe"),
        "char.model": train(model_type="char"),
        "t5.model": train(pad_id=0, eos_id=1, unk_id=2, bos_id=-1),
        "albert.model": train(**marks),
        "barthez.model": train(bos_id=0, pad_id=1, eos_id=2, unk_id=3),
        "llama.model": train(**whole, user_defined_symbols=["<tag>"]),
        "gemma.model": train(**whole, **gemma, add_dummy_prefix=False, user_defined_symbols=["<mask>", "<tag>"]),
        "denormalized.model": denormalized,
        "protein.txt": "\n".join(["<cls>", "<pad>", "<eos>", "<unk>", *"Tetain.", "<mask>"]),
        "capitals.json": json.dumps({c: id for id, c in enumerate(["<pad>", "<s>", "</s>", "<unk>", "|", *"ETAÉINSHRD'"])}),
    }
    letters = {c: id for id, c in enumerate(["<pad>", "<s>", "</s>", "<unk>", "|", *"the"])}
    files["languages.json"] = json.dumps({"eng": letters, "deu": {**letters, "x": 8}})
    # Like a real one, it lacks some of the model's pieces, and has others.
    for name in ["unigram", "bpe"]:
        model = sentencepiece.SentencePieceProcessor(model_proto=files[f"{name}.model"])
        pieces = [model.id_to_piece(id) for id in range(3, len(model))]
        pieces = [piece for piece in reversed(pieces) if piece not in ("▁text", "▁in", "x", "s")]
        tokens = ["<s>", "<pad>", "</s>", "<unk>", *pieces, "🦜🦜", "C", "▁zoo", *[">>de<<"] * (name == "unigram")]
        files[f"{name}-ids.json"] = json.dumps({token: id for id, token in enumerate(tokens)}, ensure_ascii=False)

    shutil.rmtree(FIXTURES / "classes", ignore_errors=True)
    (FIXTURES / "classes").mkdir()
    for name, content in files.items():
        (FIXTURES / "classes" / name).write_bytes(content.encode() if isinstance(content, str) else content)


def cases() -> dict:
    """Each case's files, as paths among the fixtures, its tokenizer_config.json, and any keyword arguments."""
    all = {}

    def add(classes: str, files: dict, given: dict | None = None, **config) -> None:
        for name in classes.split():
            label = "-".join([name, *["json"] * ("tokenizer.json" in files), *config, *(given or {})])
            label += "+" * sum(other.rstrip("+") == label for other in all)
            config_file = {"tokenizer_class": f"{name}Tokenizer", **config}
            all[label] = {"files": files, "config": config_file, **({"given": given} if given else {})}

    def model(name: str, file: str) -> dict:
        return {name: f"classes/{file}.model"}

    def merged(case: str) -> dict:
        return {name: f"formats/{case}/{name}" for name in ["vocab.json", "merges.txt"]}

    def whole(case: str) -> dict:
        return {"tokenizer.json": f"classes/{case}.json"}

    bert = {"vocab.txt": "formats/bert/vocab.txt"}
    add("Bert DistilBert Electra MobileBert ConvBert SqueezeBert LayoutLM Lxmert DPRQuestionEncoder Splinter", bert)
    add("Bert", bert, do_lower_case=False, strip_accents=True, tokenize_chinese_chars=False)
    add("Funnel", bert, unk_token="[UNK]")
    add("MPNet", {"vocab.txt": "formats/mpnet/vocab.txt"})
    add("Esm", {"vocab.txt": "classes/protein.txt"})
    add("Roberta Bart Longformer LED Mvp Blenderbot Deberta", merged("roberta"))
    add("Roberta Blenderbot", merged("roberta"), add_prefix_space=True)
    add("GPT2 CodeGen Qwen2", merged("gpt2"))
    add("GPT2", merged("gpt2"), add_bos_token=True, additional_special_tokens=["<tag>"])
    add("CLIP OpenAIGPT Herbert", merged("clip"), unk_token="<|endoftext|>")
    markers = ["startoftranscript", "en", "zh", "de", "translate", "transcribe", "startofprev", "notimestamps", "0.00", "1.50"]
    flags = {"lstrip": False, "rstrip": False, "single_word": False, "normalized": False}
    listed = {310 + n: {"content": f"<|{name}|>", "special": n < 8, **flags} for n, name in enumerate(markers)}
    add("Whisper", merged("gpt2"), added_tokens_decoder=listed)
    add("Whisper", merged("gpt2"), added_tokens_decoder=listed, language="German", task="translate")
    add("Whisper", merged("gpt2"), {"language": "zh", "predict_timestamps": True}, added_tokens_decoder=listed)
    add("Wav2Vec2CTC", {"vocab.json": "formats/speech/vocab.json"})
    add("Wav2Vec2CTC", {"vocab.json": "classes/capitals.json"}, do_lower_case=True)
    add("Wav2Vec2CTC", {"vocab.json": "classes/languages.json"}, target_lang="deu")
    add("ByT5 Perceiver", {})

    llama, fairseq = model("tokenizer.model", "llama"), "sentencepiece.bpe.model"
    add("Llama CodeLlama", llama)
    for legacy in [True, False]:
        add("Llama", llama, legacy=legacy, add_bos_token=True, add_eos_token=legacy)
    add("Llama", llama, add_prefix_space=False, add_bos_token=True)
    add("Gemma", model("tokenizer.model", "gemma"), add_bos_token=True)
    add("T5", model("spiece.model", "t5"), extra_ids=3)
    add("Udop Pegasus BigBird Siglip BertGeneration GPTSw3", model("spiece.model", "t5"))
    add("Siglip", model("spiece.model", "t5"), do_lower_case=False)
    add("Reformer", model("spiece.model", "bpe"))
    add("Albert FNet", model("spiece.model", "albert"))
    add("Albert", model("spiece.model", "albert"), do_lower_case=False, keep_accents=True)
    add("RemBert", model("sentencepiece.model", "t5"))
    add("XLNet", model("spiece.model", "unigram"))
    add("DebertaV2", model("spm.model", "albert"), unk_token="<unk>")
    add("DebertaV2", model("spm.model", "albert"), unk_token="<unk>", do_lower_case=True, split_by_punct=True)
    add("XLMRoberta Camembert MBart MBart50 PLBart", model(fairseq, "unigram"))
    add("MBart MBart50", model(fairseq, "unigram"), src_lang="de_DE")
    add("PLBart", model(fairseq, "unigram"), language_codes="multi", src_lang="php")
    add("Barthez", model(fairseq, "barthez"))
    add("Nllb", model(fairseq, "bpe"))
    codes = {"additional_special_tokens": ["eng_Latn", "fra_Latn"]}
    add("Nllb", model(fairseq, "bpe"), **codes)
    add("Nllb", model(fairseq, "bpe"), {"src_lang": "fra_Latn"}, legacy_behaviour=True, **codes)
    add("SeamlessM4T", model(fairseq, "bpe"), additional_special_tokens=["__eng__", "__fra__"])
    add("SpeechT5", model("spm_char.model", "char"))
    add("Marian", {**model("source.spm", "unigram"), **model("target.spm", "unigram"), "vocab.json": "classes/unigram-ids.json"})
    renumbered = {**model(fairseq, "bpe"), "vocab.json": "classes/bpe-ids.json"}
    add("M2M100 Speech2Text", renumbered)
    add("M2M100", renumbered, src_lang="am", additional_special_tokens=["__af__", "__am__"])

    # Beside a tokenizer.json, which transformers 4 wrote for the first case of that name.
    add("Bert", whole("Bert"), do_lower_case=False)
    add("Bert", whole("Bert"), strip_accents=False, tokenize_chinese_chars=False)
    add("Roberta GPT2 GPTNeoX Bloom", whole("Roberta"), add_prefix_space=True)
    add("Roberta", whole("Roberta"), added_tokens_decoder={4: {"content": "<mask>", **flags, "rstrip": True, "special": True}})
    add("CLIP", whole("CLIP"))
    add("Llama", {**whole("Llama"), **llama}, add_prefix_space=False)
    add("Llama", {**whole("Llama"), **llama}, add_prefix_space=True, legacy=False)
    add("Llama", whole("Llama"), {"add_bos_token": True, "add_eos_token": True})
    add("MBart MBart50", whole("MBart50"), {"src_lang": "de_DE"})
    add("Nllb", whole("Nllb"), src_lang="deu_Latn")
    add("XGLM", whole("XLMRoberta"))
    end = {1: {"content": "</s>", **flags, "lstrip": True, "rstrip": True, "special": True}}
    add("Siglip", {**whole("Udop"), **model("spiece.model", "t5")}, added_tokens_decoder=end)
    return all


def attempt(call):
    try:
        return call()
    except Exception as error:
        return f"{type(error).__name__}: {error}"[:200]


def answer(folder: Path, given: dict, texts: list[str]) -> dict:
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **given)
    ids = [attempt(lambda: tokenizer.encode(text)) for text in texts]
    decode = lambda ids, skip: tokenizer.decode(ids, skip_special_tokens=skip, clean_up_tokenization_spaces=False)
    return {
        "ids": ids,
        "bare": [attempt(lambda: tokenizer.encode(text, add_special_tokens=False)) for text in texts],
        "decoded": [attempt(lambda: [row, decode(row, False)]) for row in ids],
        "skipped": [attempt(lambda: [row, decode(row, True)]) for row in ids],
        "pair": [attempt(lambda: tokenizer.encode(*PAIR))],
        "roles": [[getattr(tokenizer, f"{role}_token")] for role in ROLES],
        "paddingSide": [[tokenizer.padding_side]],
    }


def ask(job: dict) -> dict:
    """Runs in either environment."""
    import transformers

    transformers.logging.set_verbosity_error()
    answers = {}
    for name, case in job["cases"].items():
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(case.get("folder", scratch))
            if "folder" not in case:
                for file, source in case["files"].items():
                    shutil.copy(FIXTURES / source, folder / file)
                if case["config"]:
                    (folder / "tokenizer_config.json").write_text(json.dumps(case["config"]))
            if job.get("convert"):
                converted = transformers.AutoTokenizer.from_pretrained(folder).backend_tokenizer.to_str()
                (FIXTURES / f"classes/{name}.json").write_text(converted + "\n")
            answers[name] = attempt(lambda: answer(folder, case.get("given", {}), job["texts"]))
    return answers


def ask_in(python: str, job: dict) -> dict:
    run = subprocess.run([python, __file__, "--ask"], input=json.dumps(job), stdout=subprocess.PIPE, text=True, check=True)
    return json.loads(run.stdout)


def agreed(cases: dict, texts: list[str], older: str) -> dict:
    """Each answer that both give, and null for any other."""
    old, new = (ask_in(python, {"cases": cases, "texts": texts}) for python in [older, sys.executable])
    recorded = {}
    for name, case in cases.items():
        if isinstance(old[name], str) or isinstance(new[name], str):
            print(name, "is left out:", *(found for found in [old[name], new[name]] if isinstance(found, str)))
            continue
        same = lambda one, other: one if one == other and not isinstance(one, str) else None
        answers = {key: list(map(same, old[name][key], new[name][key])) for key in old[name]}
        for key in ["decoded", "skipped"]:
            answers[key] = [found and found[1] for found in answers[key]]
        if name.split("-")[0] in DECODED_OTHERWISE:
            del answers["decoded"]
        # transformers 5 builds several classes without their template. There, ours follows 4.57.
        if not any(answers["ids"]) and "tokenizer.json" not in case["files"]:
            answers["ids"] = [None if bare is None else ids for ids, bare in zip(old[name]["ids"], answers["bare"])]
            answers["onlyOlder"] = True
        del answers["bare"]
        recorded[name] = {**case, **answers}
    return {"texts": texts, "pair": PAIR, "cases": recorded}


def check_written(older: str) -> None:
    recorded = json.loads(RECORD.read_text())
    job = {name: {"folder": str(ROOT / "target/tmp/written-classes" / name)} for name in recorded["cases"]}
    wrong = []
    for python in [older, sys.executable]:
        for name, found in ask_in(python, {"cases": job, "texts": recorded["texts"]}).items():
            if python != older and recorded["cases"][name].get("onlyOlder"):
                continue
            rows = zip(recorded["cases"][name]["ids"], found["ids"]) if isinstance(found, dict) else [("", found)]
            wrong += [(python, name, ids, got) for ids, got in rows if ids not in (None, got)][:1]
    sys.exit("\n".join(map(str, wrong)) or None)


def record(older: str) -> None:
    import sentencepiece

    write_fixtures()
    all = cases()
    sources = {name: all[name] for name in ["Bert", "Roberta", "Llama", "MBart50", "Nllb", "XLMRoberta", "Udop"]}
    ask_in(older, {"cases": {**sources, "CLIP": all["CLIP-unk_token"]}, "texts": [], "convert": True})
    recorded = agreed(all, TEXTS, older)
    model = sentencepiece.SentencePieceProcessor(str(FIXTURES / "classes/denormalized.model"))
    recorded["denormalized"] = [[ids, model.decode(ids)] for ids in model.encode(["the café, then the end", "in th"])]
    RECORD.write_text(json.dumps(recorded, ensure_ascii=False, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    if sys.argv[1] == "--ask":
        print(json.dumps(ask(json.load(sys.stdin))))
    else:
        (check_written if "--written" in sys.argv else record)(sys.argv[1])
