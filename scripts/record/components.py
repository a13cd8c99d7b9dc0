"""A random choice of each part of a tokenizer, for pipelines.py."""

import base64
import io
import random
from functools import cache

import sentencepiece
from awkward import FRAGMENTS, WORDS, awkward_text
from sentencepiece import sentencepiece_model_pb2
from tokenizers.pre_tokenizers import ByteLevel

UNKNOWN = "<unk>"
ADDED = ["<s>", "<mask>", "[X]", "<s><s>", "cat", "Hello", "a b", "é", "中", "  ", "\n"]
BEHAVIORS = ["Removed", "Isolated", "MergedWithPrevious", "MergedWithNext", "Contiguous"]
CONTRACTIONS = "'s|'t|'re|'ve|'m|'ll|'d"
UPPER, LOWER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
NOT_HAN = r"&&[^\p{Han}]]"
LEAD, TAIL = r"[^\r\n\p{L}\p{N}]?", r"|\s*[\r\n]+|\s+(?!\S)|\s+"


def by_case(upper: str, lower: str) -> str:
    ending = f"(?i:{CONTRACTIONS})?"
    return rf"{LEAD}{upper}*{lower}+{ending}|{LEAD}{upper}+{lower}*{ending}|\p{{N}}{{1,3}}"


MODEL_PATTERNS = {
    "GPT-2": CONTRACTIONS + r"| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+",
    "Llama 3": rf"(?i:{CONTRACTIONS})|{LEAD}" + r"\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*" + TAIL,
    "Llama 4": by_case(UPPER, LOWER) + r"| ?[^\s\p{L}\p{N}]+[\r\n/]*" + TAIL,
    "Kimi": r"[\p{Han}]+|" + by_case(UPPER[:-1] + NOT_HAN, LOWER[:-1] + NOT_HAN) + r"| ?[^\s\p{L}\p{N}]+[\r\n]*" + TAIL,
    "BLOOM": r" ?[^(\s|[.,!?…。，、।۔،])]+",
    "CLIP": rf"<\|startoftext\|>|<\|endoftext\|>|{CONTRACTIONS}" + r"|[\p{L}]+|[\p{N}]|[^\s\p{L}\p{N}]+",
    "Falcon": "[0-9][0-9][0-9]",
    "possessive": r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}++|\p{N}{1,3}+| ?[^\s\p{L}\p{N}]++[\r\n]*+|\s++$|\s",
    "anchors": r"\A\s*\w|^.|\d{1,3}(?=(?:\d{3})*\b)|.$|[[:punct:]]+\z",
}
CLASSES = [" {2,}", r"\s+", r"\s", r"\p{N}{1,3}", "[0-9]", "[一-龥぀-ゟ゠-ヿ]+", r"[^\s\p{L}]+", r"\p{L}{2}", r"[\n\t]"]
SHORT_PATTERNS = [*CLASSES, r"\w+", r"\d+", "a|b ", r" +$", r"\p{Lu}", r"(?<=\p{L})(?=\d)"]
LITERALS = [" ", " ", "▁", "a", "ab", "``", ".", "  ", "é"]


def flags(rng: random.Random, *names: str) -> dict:
    return {name: rng.random() < 0.5 for name in names}


def pattern(rng: random.Random, regexes: list[str]) -> dict:
    return {"String": rng.choice(LITERALS)} if rng.random() < 0.4 else {"Regex": rng.choice(regexes)}


def sequence(rng: random.Random, key: str, choices) -> dict | None:
    """None, one or a few of what `choices()` offers, as `(type, fields)`."""
    picks = [rng.choice(choices()) for _ in range(rng.choice([0, 1, 1, 1, 2, 2, 3]))]
    steps = [{"type": name, **fields} for name, fields in picks]
    return {"type": "Sequence", key: steps} if len(steps) > 1 else next(iter(steps), None)


def metaspace(rng: random.Random) -> tuple[str, dict]:
    scheme = rng.choice(["always", "always", "first", "never"])
    return "Metaspace", {"replacement": rng.choice("▁▁▁_"), "prepend_scheme": scheme, **flags(rng, "split")}


def byte_level(rng: random.Random) -> tuple[str, dict]:
    return "ByteLevel", flags(rng, "add_prefix_space", "trim_offsets", "use_regex")


@cache
def character_map(name: str) -> bytes:
    if name == "small":
        rules = {"\x01": "", "\u200b": "", "\n": " ", "\r": " ", "\u3000": " ", "ﬁ": "fi", "ﬃ": "ffi", "…": "..."}
        rules |= {"e\u0301": "é", "ª": "a", "T": "t", "--": "—", "ｶ": "カ", "ｶﾞ": "ガ", "\u2003": "  ", "½": " 1/2 "}
        normalizer = sentencepiece.SentencePieceNormalizer(norm_map=list(rules.items()))
    else:
        normalizer = sentencepiece.SentencePieceNormalizer(rule_name=name)
    spec = sentencepiece_model_pb2.NormalizerSpec.FromString(normalizer.serialized_normalizer_spec())
    return spec.precompiled_charsmap


def any_character_map(rng: random.Random, large: bool) -> bytes:
    return character_map(rng.choice(["small", "small", "nmt_nfkc", "nfkc_cf"]) if large else "small")


def normalizer(rng: random.Random, large: bool) -> dict | None:
    def choices():
        bert = flags(rng, "clean_text", "handle_chinese_chars", "lowercase")
        return [
            *[(name, {}) for name in "NFC NFD NFKC NFKD Lowercase StripAccents Nmt ByteLevel".split()],
            ("BertNormalizer", {**bert, "strip_accents": rng.choice([None, True, False])}),
            ("Precompiled", {"precompiled_charsmap": base64.b64encode(any_character_map(rng, large)).decode()}),
            ("Strip", flags(rng, "strip_left", "strip_right")),
            ("Replace", {"pattern": pattern(rng, SHORT_PATTERNS), "content": rng.choice(["", " ", "▁", "xy", '"'])}),
            ("Replace", {"pattern": {"String": " "}, "content": "▁"}),
            ("Prepend", {"prepend": rng.choice(["▁", " ", "a "])}),
        ]

    return sequence(rng, "normalizers", choices)


def pre_tokenizer(rng: random.Random) -> dict | None:
    def split(regexes):
        return "Split", {"pattern": pattern(rng, regexes), "behavior": rng.choice(BEHAVIORS), **flags(rng, "invert")}

    def choices():
        return [
            *[(name, {}) for name in "BertPreTokenizer Whitespace WhitespaceSplit UnicodeScripts".split()],
            *[make(rng) for make in (byte_level, metaspace) * 2],
            split(SHORT_PATTERNS),
            split(list(MODEL_PATTERNS.values())),
            ("Punctuation", {"behavior": rng.choice(BEHAVIORS)}),
            ("Digits", flags(rng, "individual_digits")),
            ("CharDelimiterSplit", {"delimiter": rng.choice(" a▁")}),
            ("FixedLength", {"length": rng.randint(1, 6)}),
        ]

    if rng.random() < 0.05:  # T5's pair has a path of its own.
        name, fields = metaspace(rng)
        return {"type": "Sequence", "pretokenizers": [{"type": "WhitespaceSplit"}, {"type": name, **fields}]}
    return sequence(rng, "pretokenizers", choices)


def model(rng: random.Random, words: list[str], large: bool) -> dict:
    """A model that knows most of the characters of `words`, and some of their longer parts."""
    words = [word for word in words if word] or WORDS
    kind = rng.choice(["BPE", "BPE", "BPE", "Unigram", "Unigram", "WordPiece", "WordLevel"])
    known = rng.choice([0.9, 1])
    fallback = kind in ("BPE", "Unigram") and rng.random() < 0.3
    tokens = [UNKNOWN, "<s>", "</s>"]
    if fallback:
        tokens += [f"<0x{byte:02X}>" for byte in (range(256) if large else sorted(set("".join(words).encode())))]
    if large and rng.random() < 0.5:
        tokens += sorted(ByteLevel.alphabet())

    def some(candidates):
        return [token for token in dict.fromkeys(candidates) if rng.random() < known]

    def numbered(more):
        return {token: id for id, token in enumerate(dict.fromkeys(tokens + more))}

    def parts(prefix):
        places = [(word, rng.randrange(len(word))) for word in rng.choices(words, k=60 if large else 15)]
        letters = [prefix * (at > 0) + char for word in words for at, char in enumerate(word)]
        return some(letters) + [prefix * (at > 0) + word[at : at + rng.randint(2, 5)] for word, at in places]

    if kind == "WordLevel":
        return {"type": kind, "vocab": numbered(some(words)), "unk_token": UNKNOWN}
    if kind == "WordPiece":
        prefix, longest = rng.choice(["##", "##", "", "▁"]), rng.choice([6, 100, 100])
        options = {"continuing_subword_prefix": prefix, "max_input_chars_per_word": longest}
        return {"type": kind, "vocab": numbered(parts(prefix)), "unk_token": UNKNOWN, **options}
    if kind == "Unigram":
        # Halves, so that there are ties.
        scored = [[token, -rng.randint(2, 16) / 2] for token in numbered(parts(""))]
        return {"type": kind, "vocab": scored, "unk_id": 0, "byte_fallback": fallback}

    prefix, suffix = rng.choice(["", "", "", "##"]), rng.choice(["", "", "", "</w>"])
    spelled = [[prefix * (at > 0) + c + suffix * (at == len(w) - 1) for at, c in enumerate(w)] for w in words]
    tokens += some(symbol for word in spelled for symbol in word)
    merges = learn_merges(rng, spelled, tokens, prefix, 150 if large else 25)
    return {
        "type": kind,
        "vocab": numbered(rng.sample(words, min(3, len(words)))),
        "merges": merges,
        "unk_token": rng.choice([UNKNOWN, UNKNOWN, None]),
        "continuing_subword_prefix": prefix or None,
        "end_of_word_suffix": suffix or None,
        "byte_fallback": fallback,
        **flags(rng, "fuse_unk", "ignore_merges"),
    }


def learn_merges(rng: random.Random, words: list[list[str]], tokens: list[str], prefix: str, tries: int) -> list:
    """Joins random neighbours in `words`, and adds what they spell to `tokens`."""
    merges = []
    for word in rng.choices(words, [len(word) for word in words], k=tries):
        at = rng.randrange(len(word))
        pair = word[at : at + 2]
        if len(pair) == 2 and all(symbol in tokens for symbol in pair):
            word[at : at + 2] = [pair[0] + pair[1].removeprefix(prefix)]
            tokens.append(word[at])
            merges += [] if pair in merges else [pair]
    return merges


def added_tokens(rng: random.Random, spellings: list[str], ids: dict[str, int]) -> list[dict]:
    fresh = iter(range(len(ids), len(ids) + len(spellings)))
    return [
        {
            "id": ids[content] if content in ids else next(fresh),
            "content": content,
            **{name: rng.random() < 0.25 for name in ("single_word", "lstrip", "rstrip")},
            **flags(rng, "normalized", "special"),
        }
        for content in spellings
    ]


def post_processor(rng: random.Random, ids: dict[str, int]) -> dict | None:
    ends = {"cls": ["<s>", ids["<s>"]], "sep": ["</s>", ids["</s>"]]}
    start, end = ({"SpecialToken": {"id": token, "type_id": 0}} for token in ("<s>", "</s>"))
    first, second = ({"Sequence": {"id": name, "type_id": type_id}} for type_id, name in enumerate("AB"))
    template = {
        "type": "TemplateProcessing",
        "single": rng.choice([[start, first], [first, end], [start, first, end]]),
        "pair": [start, first, end, second],
        "special_tokens": {token: {"id": token, "ids": [id], "tokens": [token]} for token, id in ends.values()},
    }
    trimmer = {"type": "ByteLevel", **byte_level(rng)[1]}
    roberta = {"type": "RobertaProcessing", **ends, **flags(rng, "trim_offsets", "add_prefix_space")}
    both = {"type": "Sequence", "processors": [trimmer, template]}
    return rng.choice([None, None, template, trimmer, roberta, both, {"type": "BertProcessing", **ends}])


def decoder(rng: random.Random) -> dict | None:
    def choices():
        return [
            byte_level(rng),
            metaspace(rng),
            ("ByteFallback", {}),
            ("Fuse", {}),
            ("WordPiece", {"prefix": "##", **flags(rng, "cleanup")}),
            ("BPEDecoder", {"suffix": "</w>"}),
            ("CTC", {"pad_token": "<s>", "word_delimiter_token": rng.choice("a▁"), **flags(rng, "cleanup")}),
            ("Replace", {"pattern": pattern(rng, CLASSES), "content": rng.choice(["", " ", "xy"])}),
            ("Strip", {"content": rng.choice(" a▁"), "start": rng.randint(0, 2), "stop": rng.choice([0, 0, 1])}),
        ]

    return sequence(rng, "decoders", choices)


def sentencepiece_model(rng: random.Random, large: bool) -> tuple[bytes, list[str]]:
    """A small trained model with random options, and the spellings of its special pieces."""
    symbols = rng.sample(["<sep>", "ab", "ﬁ", "a▁b", "▁▁", "\n", "7", "The"], rng.randint(0, 3))
    corpus = [awkward_text(rng, 20, []) for _ in range(60 if large else 15)]
    file = io.BytesIO()
    fallback = rng.random() < 0.3
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(corpus),
        model_writer=file,
        model_type=rng.choice(["unigram", "unigram", "bpe", "bpe", "word", "char"]),
        vocab_size=(len(FRAGMENTS) * 2 if large else 120) + 256 * fallback,
        hard_vocab_limit=False,
        byte_fallback=fallback,
        user_defined_symbols=symbols,
        control_symbols=["<ctl>"],
        normalization_rule_name="identity",
        treat_whitespace_as_suffix=rng.random() < 0.25,
        **flags(rng, "split_by_whitespace", "split_by_unicode_script", "allow_whitespace_only_pieces"),
        num_threads=1,
        minloglevel=3,
    )
    proto = sentencepiece_model_pb2.ModelProto.FromString(file.getvalue())
    spec = proto.normalizer_spec
    spec.precompiled_charsmap = any_character_map(rng, large) if rng.random() < 0.6 else b""
    spec.add_dummy_prefix, spec.remove_extra_whitespaces = rng.random() < 0.7, rng.random() < 0.6
    spec.escape_whitespaces = rng.random() < 0.9
    # A BPE model with unused pieces is refused.
    if rng.random() < 0.2 and proto.trainer_spec.model_type != proto.trainer_spec.BPE:
        for piece in proto.pieces:
            if piece.type == piece.NORMAL and rng.random() < 0.1:
                piece.type = piece.UNUSED
    return proto.SerializeToString(), [*symbols, "<ctl>", "</s>", "<unk>", "a b"]
