import { readFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import {
  charToToken,
  charToWord,
  getRow,
  Tokenizer,
  tokenToChars,
  toTensors,
  wordToChars,
  wordToTokens,
} from "subword";
import { describe, expect, test } from "vitest";
import { hubFile, hubFolder } from "../support/hub.js";
import { recorded } from "../support/recorded.js";

const open = async (model) => Tokenizer.fromPretrained(await hubFolder(model));
const bert = await open("google-bert/bert-base-cased");
const gpt2 = await open("openai-community/gpt2");
const words = (count) => Array.from({ length: count }, (_, i) => ["one", "naïve", "tokenizers", "猫"][i % 4]).join(" ");

describe("the grid of padding and truncation options, against transformers", () => {
  const { texts, modelMaxLength, axes, step, models } = recorded("inputs");
  const grid = Object.entries(axes).reduce(
    (points, [name, values]) =>
      points.flatMap((point) => values.map((value) => ({ ...point, [name]: value ?? undefined }))),
    [{}],
  );
  const FIELDS = ["ids", "attentionMask", "typeIds", "specialTokensMask", "offsets", "wordIds", "sequenceIds"];

  function digest(tokenizer, options) {
    try {
      const batch = tokenizer.encodeBatch(texts, { ...options, overflow: options.stride !== undefined, offsets: true });
      const rows = Array.from(batch.sampleIndex, (sample, i) => [
        sample,
        ...FIELDS.map((f) => [...getRow(batch, i)[f]]),
      ]);
      return crc32(JSON.stringify(rows));
    } catch (error) {
      if (error.code !== "INVALID_ARGUMENT") throw error;
      return null;
    }
  }

  /** Where there is no room for a window, transformers gives the text back uncut as one. That is refused here. */
  const hasNoRoom = (tokenizer, { pairs, addSpecialTokens, maxLength, stride, truncation, padding }) =>
    stride !== undefined &&
    (truncation ?? !padding) &&
    maxLength - tokenizer.count("", { pair: pairs && "", addSpecialTokens }) < (pairs ? 2 : 1);

  test.each(models.map((model, start) => ({ ...model, start })))("$name $patch", async (model) => {
    const spec = JSON.parse(readFileSync(await hubFile(model.name, "tokenizer.json"), "utf8"));
    Object.assign(spec.post_processor, model.patch);
    const config = { pad_token: model.pad, model_max_length: modelMaxLength };
    const tokenizer = Tokenizer.fromFiles({ "tokenizer.json": spec, "tokenizer_config.json": config });
    const points = grid.filter((_, i) => i % step === model.start);
    const wanted = (options, i) => (hasNoRoom(tokenizer, options) ? null : model.digests[i]);
    expect(points).toHaveLength(model.digests.length);
    expect(points.filter((options, i) => digest(tokenizer, options) !== wanted(options, i))).toEqual([]);
  });
});

describe("lengths", () => {
  test("windows cover every word", () => {
    const first = bert.encodePlus(words(100), { maxLength: 16, stride: 4, overflow: true });
    const covered = new Set([first, ...first.overflowing].flatMap((window) => [...window.wordIds]));
    expect(covered).toEqual(new Set(Array.from({ length: 101 }, (_, i) => i - 1)));
  });

  test("padding: true with maxLength pads to the longest row", () => {
    const { shape } = bert.encodeBatch(["a", words(9)], { padding: true, maxLength: 64 });
    expect(shape).toEqual([2, bert.count(words(9))]);
  });

  test("encode, count, encodePlus and encodeBatch agree", () => {
    for (const options of [{}, { maxLength: 9 }, { padding: "max_length", maxLength: 40, paddingSide: "left" }]) {
      const { overflowing, ...row } = bert.encodePlus("🦜 é", { ...options, pair: words(6) });
      const batch = bert.encodeBatch(["猫", "🦜 é"], { ...options, pairs: ["𝒳", words(6)], offsets: true });
      expect([getRow(batch, 1), overflowing]).toEqual([row, []]);
      expect(bert.encode("🦜 é", { ...options, pair: words(6) })).toEqual(row.ids);
      expect(bert.count("🦜 é", { ...options, pair: words(6) })).toBe(row.ids.length);
    }
  });

  test.each([
    ["prose", words(40_000)],
    ["a long first word", `${"x".repeat(20_000)} ${words(40_000)}`],
    ["astral characters", "🦜𝒳 ".repeat(40_000)],
  ])("stopping early in %s gives the first window of the whole", (_, long) => {
    for (const tokenizer of [bert, gpt2]) {
      const [short, middling] = [words(3), words(3000)];
      for (const [text, pair] of [[long], [long, short], [short, long], [middling, long], [long, middling]]) {
        const whole = [text, pair].map((one) => one && tokenizer.encode(one, { addSpecialTokens: false }));
        const { ids, sequenceIds } = tokenizer.encodePlus(text, { pair, maxLength: 33, addSpecialTokens: false });
        const kept = [0, 1].map((sequence) => ids.filter((_, i) => sequenceIds[i] === sequence));
        expect(ids).toHaveLength(33);
        expect(kept[0]).toEqual(whole[0].slice(0, kept[0].length));
        if (pair) expect(kept[1]).toEqual(whole[1].slice(0, kept[1].length));
        expect(kept[0].length > kept[1].length).toBe(text === long);
      }
    }
  });

  test("an empty batch has no rows", () => {
    const { ids, rowStarts, shape } = bert.encodeBatch([], { padding: true });
    expect([[...ids], [...rowStarts], shape]).toEqual([[], [0], [0, 0]]);
  });

  test("padToken is a spelling or an id", () => {
    for (const padToken of ["!", gpt2.tokenToId("!")]) {
      expect(gpt2.decode(gpt2.encode("Hi", { padding: "max_length", maxLength: 3, padToken }))).toBe("Hi!!");
    }
  });

  test("the lengths stored in a file serve when asked for, if the model states none", async () => {
    const stored = {
      truncation: { max_length: 6, stride: 0, strategy: "LongestFirst", direction: "Right" },
      padding: { strategy: { Fixed: 7 }, direction: "Left", pad_id: 0, pad_type_id: 0, pad_token: "[PAD]" },
    };
    const spec = JSON.parse(readFileSync(await hubFile("google-bert/bert-base-cased", "tokenizer.json"), "utf8"));
    const tokenizer = Tokenizer.from({ ...spec, ...stored });
    expect(tokenizer.count(words(20))).toBe(bert.count(words(20)));
    expect(tokenizer.count(words(20), { truncation: true })).toBe(6);
    expect([...tokenizer.encodePlus("a", { padding: "max_length" }).attentionMask]).toEqual([0, 0, 0, 0, 1, 1, 1]);
  });

  const bare = Tokenizer.from({ model: { type: "WordLevel", vocab: { a: 0, b: 1 }, unk_token: "b" } });
  test.each([
    [/stride is 10.*only 10/, () => bert.encodePlus("a", { maxLength: 12, stride: 10 })],
    [/stride is 5/, () => bert.encodePlus(words(6), { pair: words(50), maxLength: 12, stride: 5, overflow: true })],
    [/template alone takes 3/, () => bert.encodePlus("a", { pair: "b", maxLength: 2 })],
    [/truncation/, () => bert.encode(words(9), { padding: "max_length", maxLength: 8 })],
    [/needs a pair/, () => bert.encode(words(9), { truncation: "only_second", maxLength: 8 })],
    [/2 texts and 1 pairs/, () => bert.encodeBatch(["a", "b"], { pairs: ["c"] })],
    [/states none.*maxLength/, () => bare.encode("a", { truncation: true })],
    [/padToken/, () => bare.encodeBatch(["a"], { padding: true })],
    [/"<pad>", which is not in the vocabulary/, () => bert.encode("a", { padding: true, padToken: "<pad>" })],
  ])("what cannot be met is refused: %s", (message, call) => {
    expect(call).toThrow(
      expect.objectContaining({ code: "INVALID_ARGUMENT", message: expect.stringMatching(message) }),
    );
  });
});

describe("helpers", () => {
  test("toTensors gives int64 rows, and refuses ragged ones", () => {
    const batch = bert.encodeBatch(["a", "b c"], { padding: true, pairs: ["d", "e"] });
    const tensor = (values) => ({ type: "int64", data: BigInt64Array.from(values, BigInt), dims: [2, 6] });
    expect(toTensors(batch)).toEqual({
      input_ids: tensor(batch.ids),
      attention_mask: tensor(batch.attentionMask),
      token_type_ids: tensor(batch.typeIds),
    });
    expect(toTensors(bert.encodePlus("a")).input_ids.dims).toEqual([1, 3]);
    expect(() => toTensors(bert.encodeBatch(["a", "b c"]))).toThrow(/padding: true/);
    expect(() => getRow(batch, 2)).toThrow(/from 0 to 1/);
  });

  test("characters, words and tokens lead to each other", () => {
    const pair = "🦜 Tokenizers rule";
    const row = bert.encodePlus("Who?", { pair });
    const slice = ({ start, end }) => pair.slice(start, end);
    const word = charToWord(row, pair.indexOf("izers"), 1);
    const tokens = wordToTokens(row, word, 1);
    expect(slice(wordToChars(row, word, 1))).toBe("Tokenizers");
    expect(bert.decode(row.ids.subarray(tokens.start, tokens.end))).toBe("Tokenizers");
    expect(slice(tokenToChars(row, charToToken(row, 1, 1)))).toBe("🦜");
    expect(charToToken(row, 0)).toBe(1);
    const absent = [charToToken(row, 2, 1), tokenToChars(row, 0), tokenToChars(row, 99), wordToChars(row, 2)];
    expect(absent).toEqual([undefined, undefined, undefined, undefined]);
  });
});

describe("words that are already split, against transformers", () => {
  const { texts, options, models } = recorded("split-words");
  const fields = ({ ids, wordIds, offsets }) => ({ ids: [...ids], wordIds: [...wordIds], offsets: [...offsets] });

  test.each(models)("$name $prefixSpace", async ({ name, pad, prefixSpace, batches }) => {
    const spec = JSON.parse(readFileSync(await hubFile(name, "tokenizer.json"), "utf8"));
    if (prefixSpace) spec.pre_tokenizer.add_prefix_space = spec.post_processor.add_prefix_space = true;
    const tokenizer = Tokenizer.from(spec);
    options.forEach((each, i) => {
      const { pairs, ...others } = { ...each, isSplitIntoWords: true, padToken: pad };
      const batch = tokenizer.encodeBatch(texts, { ...others, pairs, offsets: true });
      expect(Array.from(batch.sampleIndex, (_, row) => fields(getRow(batch, row)))).toEqual(batches[i]);

      const one = { ...others, pair: pairs?.[0] };
      const first = tokenizer.encodePlus(texts[0], one);
      const windows = batches[i].filter((_, row) => batch.sampleIndex[row] === 0);
      expect([first, ...first.overflowing].map(fields)).toEqual(windows);
      const { ids } = windows[0];
      expect([[...tokenizer.encode(texts[0], one)], tokenizer.count(texts[0], one)]).toEqual([ids, ids.length]);
    });
  });

  test("text and words are not taken for each other", () => {
    const isSplitIntoWords = true;
    expect(() => bert.encode("a b", { isSplitIntoWords })).toThrow(/text must be an array of words/);
    expect(() => bert.encode(["a", "b"])).toThrow(/encodeBatch.*isSplitIntoWords/);
    expect(() => bert.encode(["a"], { isSplitIntoWords, pair: "b" })).toThrow(/pair must be an array/);
    expect(() => bert.encodeBatch([["a"], "b"], { isSplitIntoWords })).toThrow(/texts\[1\] must be an array/);
    expect([...bert.encode([], { isSplitIntoWords })]).toEqual([...bert.encode("")]);
  });
});
