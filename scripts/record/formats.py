"""Trains a tiny tokenizer in each file format, and records what its own reference makes of it.

The files go to tests/fixtures/formats/. Needs
`pip install tokenizers==0.23.3 tiktoken==0.14.0 sentencepiece==0.2.3 transformers==5.27.1 mistral-common==1.13.1 protobuf`.
"""

import base64
import inspect
import io
import json
import shutil
import tempfile
from pathlib import Path

import sentencepiece
import tiktoken
import transformers
from mistral_common.tokens.tokenizers.tekken import Tekkenizer
from tokenizers import AddedToken, Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, processors, trainers
from transformers.convert_slow_tokenizer import bytes_to_unicode

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests/fixtures/formats"
CORPUS = [
    "the token is the thing that the tokenizer makes of the text",
    "The reader reads the text, and the writer writes it: 12 times in 2024!",
    "it's the naïve café that we're reading in, then there, then here",
    "in    the    end\n\nthe tokens  meet 你好 you",
] * 8
TEXTS = [
    "The tokenizer's reading the text, 12345 times!",
    "naïve Café   then\n\n there \n ",
    "你好 🦜 ﬁne <0x41>",
    "the<tag>text<tag> in",
    "",
]
PAIR = ["the text", "it reads"]
ROLES = ["bos", "eos", "unk", "pad", "cls", "sep", "mask"]
CLASSES = """Bert DistilBert Electra MobileBert MPNet Deberta DebertaV2 Roberta Bart Longformer LED GPT2 GPTNeoX CodeGen
Qwen2 CLIP Llama CodeLlama Gemma T5 Wav2Vec2CTC XLMRoberta Camembert MBart MBart50 Nllb Albert BigBird XLNet Pegasus
Marian M2M100 XGLM Whisper""".split()
cases = {}


def write(case: str, files: dict) -> Path:
    folder = FIXTURES / case
    folder.mkdir(parents=True)
    for name, content in files.items():
        text = json.dumps(content, ensure_ascii=False) + "\n" if isinstance(content, dict) else content
        (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return folder


def train(model, trainer, **stages) -> Tokenizer:
    tokenizer = Tokenizer(model)
    for stage, value in stages.items():
        setattr(tokenizer, stage, value)
    tokenizer.train_from_iterator(CORPUS, trainer)
    return tokenizer


def train_byte_level(special: list[str], **options) -> Tokenizer:
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(vocab_size=310, initial_alphabet=alphabet, special_tokens=special, **options)
    return train(models.BPE(), trainer, pre_tokenizer=pre_tokenizers.ByteLevel(False), decoder=decoders.ByteLevel())


def train_word_piece(special: list[str], lowercase: bool) -> Tokenizer:
    return train(
        models.WordPiece(unk_token="[UNK]"),
        trainers.WordPieceTrainer(vocab_size=100, special_tokens=special),
        normalizer=normalizers.BertNormalizer(lowercase=lowercase),
        pre_tokenizer=pre_tokenizers.BertPreTokenizer(),
    )


def train_sentencepiece(**options) -> bytes:
    model = io.BytesIO()
    with tempfile.NamedTemporaryFile("w") as rules:
        print("FB01\t66 69\nA\t20", file=rules, flush=True)
        size = 60 + 256 * options.get("byte_fallback", 0)
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(CORPUS),
            model_writer=model,
            **{"vocab_size": size, "hard_vocab_limit": False, "minloglevel": 2, **options},
            normalization_rule_tsv=rules.name,
        )
    return model.getvalue()


def model_files(tokenizer: Tokenizer) -> dict:
    with tempfile.TemporaryDirectory() as folder:
        return {Path(file).name: Path(file).read_bytes() for file in tokenizer.model.save(folder)}


def record_tokenizers(case: str, tokenizer: Tokenizer) -> None:
    folder = write(case, {"tokenizer.json": tokenizer.to_str() + "\n"})
    reopened = Tokenizer.from_file(str(folder / "tokenizer.json"))
    reopened.no_padding()
    pair = reopened.encode(*PAIR)
    cases[case] = {"ids": [reopened.encode(text).ids for text in TEXTS], "pair": [pair.ids, pair.type_ids]}


def record_transformers(case: str, name: str, files: dict, **config) -> None:
    folder = write(case, {**files, "tokenizer_config.json": {"tokenizer_class": f"{name}Tokenizer", **config}})
    tokenizer = getattr(transformers, f"{name}Tokenizer").from_pretrained(folder)
    pair = tokenizer(*PAIR, return_token_type_ids=True)
    cases[case] = {
        "ids": [tokenizer.encode(text) for text in TEXTS],
        "pair": [pair["input_ids"], pair["token_type_ids"]],
        "roles": [getattr(tokenizer, f"{role}_token") for role in ROLES],
    }


def record_sentencepiece(case: str, files: dict = {}, add_bos: bool = False, **options) -> None:
    model = train_sentencepiece(**options)
    write(case, {"tokenizer.model": model, **files})
    processor = sentencepiece.SentencePieceProcessor(model_proto=model)
    cases[case] = {"ids": processor.encode(TEXTS, add_bos=add_bos)}


def tokenizer_json() -> None:
    bpe = train_byte_level(["<s>", "</s>"])
    bpe.post_processor = processors.RobertaProcessing(("</s>", 1), ("<s>", 0))
    bpe.add_tokens([AddedToken("<tag>", rstrip=True), "the"])
    record_tokenizers("bpe", bpe)

    word_piece = train_word_piece(["[PAD]", "[UNK]", "[CLS]", "[SEP]"], lowercase=True)
    word_piece.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    record_tokenizers("wordpiece", word_piece)

    trainer = trainers.UnigramTrainer(vocab_size=60, special_tokens=["<unk>"], unk_token="<unk>")
    unigram = train(models.Unigram(), trainer, pre_tokenizer=pre_tokenizers.Metaspace(), decoder=decoders.Metaspace())
    record_tokenizers("unigram", unigram)

    words = train(
        models.WordLevel(unk_token="[UNK]"),
        trainers.WordLevelTrainer(special_tokens=["[UNK]", "[SEP]"]),
        pre_tokenizer=pre_tokenizers.Whitespace(),
    )
    record_tokenizers("wordlevel", words)
    write("components", {"tokenizer.json": with_every_component(words).to_str() + "\n"})


def with_every_component(tokenizer: Tokenizer) -> Tokenizer:
    n, p, d = normalizers, pre_tokenizers, decoders
    tokenizer.normalizer = n.Sequence(
        [n.BertNormalizer(strip_accents=False), n.NFC(), n.NFD(), n.NFKC(), n.NFKD(), n.Lowercase(), n.StripAccents()]
        + [n.Strip(right=False), n.Replace(Regex(r"\d"), '"\x01'), n.Prepend("▁"), n.Nmt(), n.ByteLevel()]
    )
    tokenizer.pre_tokenizer = p.Sequence(
        [p.BertPreTokenizer(), p.Metaspace("_", "first", False), p.Split("-", "merged_with_next", True)]
        + [p.Whitespace(), p.WhitespaceSplit(), p.Punctuation("contiguous"), p.Digits(True), p.CharDelimiterSplit("/")]
        + [p.FixedLength(3), p.UnicodeScripts(), p.ByteLevel(False, use_regex=False)]
    )
    template = processors.TemplateProcessing("$A [SEP]", "$B:2 [SEP]:1 $A", [("[SEP]", 1)])
    tokenizer.post_processor = processors.Sequence([processors.ByteLevel(), template])
    tokenizer.decoder = d.Sequence(
        [d.ByteLevel(), d.WordPiece("@@", False), d.Metaspace(), d.BPEDecoder(), d.CTC(), d.Replace("a", "b")]
        + [d.ByteFallback(), d.Fuse(), d.Strip("x", 1, 2)]
    )
    tokenizer.enable_padding(direction="left", pad_id=1, pad_type_id=3, pad_token="x", length=9, pad_to_multiple_of=4)
    tokenizer.enable_truncation(7, stride=2, strategy="only_second", direction="left")
    return tokenizer


def bare_vocabularies() -> None:
    bert = model_files(train_word_piece(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"], lowercase=False))
    added = {"<tag>": bert["vocab.txt"].count(b"\n")}
    record_transformers("bert", "Bert", {**bert, "added_tokens.json": added}, do_lower_case=False)
    fairseq = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    record_transformers("mpnet", "MPNet", model_files(train_word_piece([*fairseq, "[UNK]"], lowercase=True)))
    record_transformers("roberta", "Roberta", model_files(train_byte_level(fairseq)))

    gpt2 = model_files(train_byte_level(["<|endoftext|>"]))
    roles = {"special_tokens_map.json": {"pad_token": "<pad>", "additional_special_tokens": ["<tag>"]}}
    record_transformers("gpt2", "GPT2", {**gpt2, **roles}, add_prefix_space=True)
    record_transformers("qwen", "Qwen2", gpt2, added_tokens_decoder={"310": {"content": "<tag>", "special": False}})
    clip = train_byte_level(["<|startoftext|>", "<|endoftext|>"], end_of_word_suffix="</w>")
    record_transformers("clip", "CLIP", model_files(clip))
    letters = ["<pad>", "<s>", "</s>", "<unk>", "|", *"etaoinshrd'"]
    record_transformers("speech", "Wav2Vec2CTC", {"vocab.json": {c: id for id, c in enumerate(letters)}})
    # Its Python tokenizer also strips each text, and is only meant for single lines of words.
    cases["speech"]["ids"] = cases["speech"]["ids"][:1]


def sentencepiece_models() -> None:
    tag = {"user_defined_symbols": ["<tag>"]}
    record_sentencepiece("spm-unigram", **tag)
    record_sentencepiece("spm-word", model_type="word")
    record_sentencepiece("spm-char", model_type="char", **tag)
    record_sentencepiece("spm-suffix", treat_whitespace_as_suffix=True)
    llama = {"model_type": "bpe", "byte_fallback": True, "remove_extra_whitespaces": False}
    record_sentencepiece("spm-bpe", **llama, **tag, allow_whitespace_only_pieces=True)
    custom = {"tokenizer_class": "SkyworkTokenizer", "add_bos_token": True, "bos_token": {"content": "<s>"}}
    files = {"tokenizer_config.json": custom, "tokenization_skywork.py": "raise SystemExit\n"}
    record_sentencepiece("spm-custom-code", files, add_bos=True, **llama)
    t5 = train_sentencepiece(pad_id=0, eos_id=1, unk_id=2, bos_id=-1)
    record_transformers("spm-t5", "T5", {"spiece.model": t5}, extra_ids=3)


def rank_files() -> None:
    byte_of = {char: byte for byte, char in bytes_to_unicode().items()}
    learned = sorted(train_byte_level([]).get_vocab().items(), key=lambda entry: entry[1])
    tokens = [bytes(map(byte_of.get, token)) for token, _ in learned[256:]]
    # A token that no merge reaches, and one that outranks its own parts.
    tokens = [*(bytes([byte]) for byte in range(256)), b"12345", b"123", *tokens, b" times", b"23"]
    ranks = {token: rank for rank, token in enumerate(dict.fromkeys(tokens))}
    rows = [(base64.b64encode(token).decode(), rank) for token, rank in ranks.items()]

    write("ranks", {"tiny.tiktoken": "".join(f"{token} {rank}\n" for token, rank in rows)})
    options = {"pattern": r"^.| ?\pL++|\p{N}{1,4}+|\s+$|\n", "specialTokens": {"<tag>": 400}}
    encoding = tiktoken.Encoding("tiny", pat_str=options["pattern"], mergeable_ranks=ranks, special_tokens={})
    cases["ranks"] = {"ids": [encoding.encode_ordinary(text) for text in TEXTS], "options": options}

    sizes = {"num_vocab_tokens": len(rows), "default_vocab_size": len(rows) + 20, "default_num_special_tokens": 24}
    tekken = {
        "config": {"pattern": r" ?\p{L}+|\p{N}|[^\p{L}\p{N}]", **sizes, "version": "v3"},
        "vocab": [{"rank": rank, "token_bytes": token, "token_str": None} for token, rank in rows],
    }
    reference = Tekkenizer.from_file(write("tekken", {"tekken.json": tekken}) / "tekken.json")
    cases["tekken"] = {
        "ids": [reference.encode(text, bos=False, eos=False) for text in TEXTS],
        "special": reference.vocab()[:24],
    }


def default_roles(name: str) -> list:
    signatures = [inspect.signature(base.__init__) for base in getattr(transformers, f"{name}Tokenizer").__mro__]
    parameters = next(found.parameters for found in signatures if "unk_token" in found.parameters)
    return [getattr(parameters.get(f"{role}_token"), "default", None) for role in ROLES]


shutil.rmtree(FIXTURES, ignore_errors=True)
for record in (tokenizer_json, bare_vocabularies, sentencepiece_models, rank_files):
    record()
classes = {f"{name}Tokenizer": default_roles(name) for name in CLASSES}
recorded = {"texts": TEXTS, "pair": PAIR, "cases": cases, "classes": classes}
(ROOT / "tests/recorded/formats.json").write_text(json.dumps(recorded, ensure_ascii=False, separators=(",", ":")) + "\n")
