import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { crc32 } from "node:zlib";
import fc from "fast-check";
import { Tokenizer } from "subword";
import { train } from "subword/train";
import { describe, expect, test, vi } from "vitest";
import { declarationLines, declarationPage } from "../support/declarations.js";
import { recorded } from "../support/recorded.js";

const reference = recorded("training");
const corpus = declarationLines("eng", "fra", "rus", "cmn_hans");
const SUBWORD_MODELS = ["byte-bpe", "bpe", "unigram", "wordpiece"];

const refusal = (message, code = "INVALID_ARGUMENT") => ({ code, message: expect.stringContaining(message) });

/** A tokenizer that is only good for its normaliser. */
const normalizer = (options) =>
  train("a", { model: "char", addDummyPrefix: false, removeExtraWhitespaces: false, ...options });

describe("against the references", () => {
  test("byte-level BPE learns the merges that tokenizers does", async () => {
    const { vocabSize, merges } = reference.byteBpe;
    const tokenizer = await train(reference.languages.map(declarationPage), { model: "byte-bpe", vocabSize });
    const learned = tokenizer.toJSON().model.merges.map((merge) => [merge].flat().join(" "));
    expect(crc32(learned.join("\n"))).toBe(merges);
  });

  test.each(Object.keys(reference.rules))("%s rewrites every character as sentencepiece does", async (rule) => {
    const tokenizer = await normalizer({ normalization: rule });
    const span = ([first, last]) =>
      Array.from({ length: last - first + 1 }, (_, at) => String.fromCodePoint(first + at));
    expect(crc32(tokenizer.normalize(reference.ranges.flatMap(span).join("|")))).toBe(reference.rules[rule].characters);
    expect(reference.sequences.map((text) => tokenizer.normalize(text))).toEqual(reference.rules[rule].sequences);
  });
});

describe("a trained tokenizer", () => {
  test.each(["byte-bpe", "bpe", "unigram"])("%s decodes any text to its normalised form", async (model) => {
    const tokenizer = await train(corpus, { model, vocabSize: 1500 });
    const part = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom(...corpus, " ", "\n", "<s>", "ﬁ", "e\u0301"));
    const isLossless = (parts) => {
      const text = parts.join("");
      expect(tokenizer.decode(tokenizer.encode(text))).toBe(tokenizer.normalize(text));
    };
    fc.assert(fc.property(fc.array(part), isLossless), { seed: 5, numRuns: 300 });
  });

  test.each([...SUBWORD_MODELS, "word"])("%s has the size asked for, and survives saving", async (model) => {
    const tokenizer = await train(corpus, { model, vocabSize: 1500 });
    expect(tokenizer.vocabSize).toBe(1500);
    const text = `${corpus[5]} </s> [SEP] <|endoftext|>`;
    expect(Tokenizer.fromFiles(tokenizer.toFiles()).encode(text)).toEqual(tokenizer.encode(text));
    expect(tokenizer.count(corpus[5])).toBeLessThan(corpus[5].length / 2);
  });

  test("WordPiece is uncased, in BERT's template", async () => {
    const tokenizer = await train("Hugging hugs, hugged.", { model: "wordpiece" });
    expect(tokenizer.convertIdsToTokens(tokenizer.encode("HÚGS!"))).toEqual(["[CLS]", "hugs", "[UNK]", "[SEP]"]);
    expect(tokenizer.convertTokensToIds(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"])).toEqual([0, 1, 2, 3, 4]);
  });

  test.each(SUBWORD_MODELS)("%s matches user-defined symbols, and special tokens only if allowed", async (model) => {
    const tokenizer = await train(corpus, { model, userDefinedSymbols: ["<sep>"], specialTokens: ["<cls>"] });
    expect(tokenizer.tokenize("a<sep>b<cls>")).toContain("<sep>");
    expect(tokenizer.tokenize("a<sep>b<cls>")).not.toContain("<cls>");
    expect(tokenizer.tokenize("a<cls>", { allowedSpecial: "all" })).toContain("<cls>");
  });

  test("without byte fallback, characters outside the coverage are unknown", async () => {
    const options = { model: "bpe", byteFallback: false, characterCoverage: 0.9, unkId: 3 };
    const tokenizer = await train(`${"ab ".repeat(50)}z`, options);
    expect([...tokenizer.encode("abz")]).toEqual([tokenizer.tokenToId("▁ab"), 3]);
  });

  test("pieces keep to one script and to the longest length, unless told otherwise", async () => {
    const pieces = async (options) =>
      (await train("tokens42. ".repeat(9), { model: "bpe", ...options })).tokenize("tokens42.");
    expect(await pieces({})).toEqual(["▁tokens", "42."]);
    expect(await pieces({ splitDigits: true })).toEqual(["▁tokens", "4", "2", "."]);
    expect(await pieces({ splitByScript: false })).toEqual(["▁tokens42."]);
    expect(Math.max(...(await pieces({ maxPieceLength: 3 })).map((piece) => piece.length))).toBeLessThanOrEqual(3);
  });

  test.each(SUBWORD_MODELS)("%s can lower the case", async (model) => {
    const tokenizer = await train(corpus, { model, lowercase: true });
    expect(tokenizer.encode("HUMAN Rights")).toEqual(tokenizer.encode("human rights"));
  });
});

describe("custom rules", () => {
  const rules = "61\t62\n61 61\t58 59\t# the longer wins\nU+AD\n1F99C\t70\n";

  test("apply by longest match, and are stored in the model", async () => {
    const saved = (await normalizer({ normalizationRules: rules })).toFiles()["tokenizer.model"];
    expect(Tokenizer.from(saved).normalize("aaa\u00ad🦜ﬁ")).toBe("XYbpﬁ");
  });

  test("are the same with a BOM, CRLF, empty lines and lower case", async () => {
    const untidy = `\ufeff${rules.toLowerCase().replaceAll("\n", "\r\n\r\n")}`;
    const [clean, other] = await Promise.all([rules, untidy].map((text) => normalizer({ normalizationRules: text })));
    expect(other.toBytes()).toEqual(clean.toBytes());
  });

  test.each([
    ["41\t61\nxyz\t61", 'line 2 of the rules has "xyz"'],
    ["41\tD800", "line 1"],
    ["41\t61\n41\t62", "line 2 of the rules contradicts"],
    ["41 61\n42 62", "no tab"],
  ])("%j is refused", async (normalizationRules, message) => {
    await expect(normalizer({ normalizationRules })).rejects.toMatchObject(refusal(message, "INVALID_FILE"));
  });
});

describe("the corpus", () => {
  test.each(SUBWORD_MODELS)("%s gives the same bytes from an array and from a stream", async (model) => {
    async function* stream() {
      yield* corpus;
    }
    const [one, other] = await Promise.all([corpus, stream()].map((texts) => train(texts, { model, vocabSize: 1200 })));
    expect(other.toBytes()).toEqual(one.toBytes());
  });

  test("no line of a readline interface is lost", async () => {
    const tokenizer = await train(createInterface({ input: Readable.from(["one\ntw", "o\n"]) }), { model: "word" });
    expect(tokenizer.tokenize("one two")).toEqual(["▁one", "▁two"]);
  });

  test("one long string is cut only between words", async () => {
    const tokenizer = await train("🦜🦜🦜 parrots ".repeat(40_000), { model: "word" });
    expect([...tokenizer.getVocab().keys()].slice(3)).toEqual(["▁🦜🦜🦜", "▁parrots"]);
  });

  test.each(["byte-bpe", "bpe", "unigram"])("%s takes a megabyte with no spaces", async (model) => {
    const letters = Array.from({ length: 1 << 16 }, (_, at) => crc32(`${at}`).toString(16))
      .join("")
      .replace(/\d/g, (digit) => "ghijklmnop"[digit]);
    const tokenizer = await train(letters + "z".repeat(1 << 19), { model, vocabSize: 1000 });
    expect(tokenizer.vocabSize).toBe(1000);
    expect(tokenizer.decode(tokenizer.encode("abczzzz"))).toBe("abczzzz");
    if (model === "unigram") expect(tokenizer.toJSON().model.vocab.every(([, score]) => score > -200)).toBe(true);
  });

  test("a tiny one gives a smaller vocabulary, and a tiny size is told the minimum", async () => {
    expect((await train("abc", { model: "bpe", vocabSize: 8000 })).vocabSize).toBe(266);
    await expect(train("abc", { model: "bpe", vocabSize: 2 })).rejects.toMatchObject(refusal("the minimum is 260"));
  });

  test.each([
    [[], {}, "the corpus is empty"],
    [" \n", {}, "the corpus is empty"],
    [42, {}, "the corpus must be a string"],
    [[Buffer.from("abc")], {}, "each text of the corpus must be a string"],
    ["abc", { vocab_size: 300 }, 'did you mean "vocabSize"'],
    ["abc", { model: "BPE" }, "model must be one of"],
    ["abc", { model: "wordpiece", byteFallback: true }, "byteFallback does not apply"],
    ["abc", { normalization: "nfkc", normalizationRules: "41\t61" }, "give only one"],
  ])("%j with %j is refused", async (texts, options, message) => {
    await expect(train(texts, options)).rejects.toMatchObject(refusal(message));
  });
});

describe("progress and abort", () => {
  const PHASES = { bpe: ["reading", "preparing", "merging"], unigram: ["reading", "preparing", "seeding", "pruning"] };

  test.each(Object.entries(PHASES))("%s reports each phase through to its end", async (model, phases) => {
    const latest = new Map();
    const onProgress = ({ phase, fraction }) => {
      expect(fraction).toBeGreaterThanOrEqual(latest.get(phase) ?? 0);
      latest.set(phase, fraction);
    };
    await train(corpus, { model, vocabSize: 1000, onProgress });
    expect([...latest]).toEqual(phases.map((phase) => [phase, 1]));
  });

  const stops = Object.entries(PHASES).flatMap(([model, phases]) => phases.map((phase) => [model, phase]));
  test.each(stops)("%s stops while %s", async (model, last) => {
    const controller = new AbortController();
    const seen = [];
    const onProgress = ({ phase }) => seen.push(phase) && phase === last && controller.abort("enough");
    const training = train(corpus, { model, vocabSize: 1000, onProgress, signal: controller.signal });
    await expect(training).rejects.toMatchObject({ code: "ABORTED", cause: "enough" });
    expect(seen.indexOf(last)).toBe(seen.length - 1);
  });

  test("a timer can stop an endless corpus, which is then closed", async () => {
    const controller = new AbortController();
    let isClosed = false;
    function* endless() {
      setTimeout(() => controller.abort());
      try {
        for (;;) yield "more";
      } finally {
        isClosed = true;
      }
    }
    await expect(train(endless(), { signal: controller.signal })).rejects.toMatchObject({ code: "ABORTED" });
    await vi.waitFor(() => expect(isClosed).toBe(true));
  });

  test("a stalled stream does not hold up an abort", async () => {
    async function* stalled() {
      yield await new Promise(() => {});
    }
    await expect(train(stalled(), { signal: AbortSignal.timeout(10) })).rejects.toMatchObject({ code: "ABORTED" });
  });
});
