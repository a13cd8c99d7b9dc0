import fc from "fast-check";
import { Tokenizer } from "subword";
import cl100k from "subword/cl100k_base";
import { describe, expect, test } from "vitest";
import { hubFolder } from "../support/hub.js";

const open = async (model) => Tokenizer.fromPretrained(await hubFolder(model));
const tokenizers = {
  cl100k,
  bert: await open("google-bert/bert-base-cased"),
  roberta: await open("FacebookAI/roberta-base"),
  t5: await open("google-t5/t5-small"),
};

const FAMILY = "👨‍👩‍👧";
const PIECES = [
  ...["the", " cat", " Unbelievably", "1234567", " ", "   ", "\n", "\r\n", "\n\n", ". ", "! ", ".”", "<|endoftext|>"],
  ...["猫", "你好", "。", "，", "e\u0301", "ﬁ", "한", "🦜", "🇫🇷", FAMILY, "\ud83d", "\ufeff", "[SEP]", "</s>"],
];
const texts = fc.array(fc.constantFrom(...PIECES), { maxLength: 150, size: "max" }).map((pieces) => pieces.join(""));
const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 1, numRuns: 250 });

const segmenter = new Intl.Segmenter();
const graphemeBorders = (text) => new Set([...segmenter.segment(text)].map(({ index }) => index)).add(text.length);
const splitsPair = (text, at) => text.codePointAt(at - 1) > 0xffff;
/** From this budget on, every grapheme of the pieces fits. */
const ROOMY = 24;

describe.each(Object.entries(tokenizers))("%s", (_, tokenizer) => {
  test("fits agrees with count", () => {
    holds(texts, fc.integer({ min: -2, max: 2 }), fc.boolean(), (text, change, addSpecialTokens) => {
      const count = tokenizer.count(text, { addSpecialTokens });
      const limit = Math.max(0, count + change);
      expect(tokenizer.fits(text, limit, { addSpecialTokens })).toBe(count <= limit);
    });
  });

  test("truncate keeps whole characters, within the budget and near it", () => {
    holds(texts, fc.integer({ min: 2, max: 80 }), fc.constantFrom("right", "left"), (text, limit, side) => {
      const kept = tokenizer.truncate(text, limit, { side });
      const cut = side === "right" ? kept.length : text.length - kept.length;
      expect(kept).toBe(side === "right" ? text.slice(0, cut) : text.slice(cut));
      expect(tokenizer.count(kept)).toBeLessThanOrEqual(limit);
      expect(limit >= ROOMY ? graphemeBorders(text).has(cut) : !splitsPair(text, cut)).toBe(true);
      if (tokenizer.count(text) <= limit) expect(kept).toBe(text);
      else expect(tokenizer.count(kept)).toBeGreaterThan(limit - ROOMY);
    });
  });

  test("truncate in the middle keeps a start and an end", () => {
    holds(texts, fc.integer({ min: 2, max: 80 }), (text, limit) => {
      const kept = tokenizer.truncate(text, limit, { side: "middle" });
      let same = 0;
      while (same < kept.length && kept[same] === text[same]) same++;
      expect(text.endsWith(kept.slice(same))).toBe(true);
      expect(tokenizer.count(kept)).toBeLessThanOrEqual(limit);
    });
  });

  test("chunks are slices within the budget that cover the text", () => {
    holds(texts, fc.integer({ min: 8, max: 80 }), fc.constantFrom(0, 0, 0.2, 0.7), (text, maxTokens, share) => {
      const overlap = Math.floor(share * maxTokens);
      const borders = graphemeBorders(text);
      let last = { start: -1, end: 0 };
      for (const chunk of tokenizer.chunk(text, { maxTokens, overlap })) {
        const { start, end } = chunk;
        expect(chunk).toEqual({ text: text.slice(start, end), start, end, count: tokenizer.count(chunk.text) });
        expect(chunk.count).toBeLessThanOrEqual(maxTokens);
        expect(end > last.end && start > last.start && (overlap ? start <= last.end : start === last.end)).toBe(true);
        for (const at of [start, end]) expect(maxTokens >= ROOMY ? borders.has(at) : !splitsPair(text, at)).toBe(true);
        last = chunk;
      }
      expect(last.end).toBe(text.length);
    });
  });

  test("a huge text is cut as a shorter one with the same ends is", () => {
    const [start, filler, end] = ["It began 🦜 well. ", "On and 猫 on. ", "So it ended."];
    const [short, huge] = [200, 200_000].map((times) => start + filler.repeat(times) + end);
    for (const side of ["right", "left", "middle"]) {
      expect(tokenizer.truncate(huge, 100, { side })).toBe(tokenizer.truncate(short, 100, { side }));
    }
    const count = tokenizer.count(huge);
    expect([100, count - 1, count].map((limit) => tokenizer.fits(huge, limit))).toEqual([false, false, true]);
  });
});

describe("where chunks end", () => {
  const pieces = (text, maxTokens, overlap) => cl100k.chunk(text, { maxTokens, overlap }).map((chunk) => chunk.text);
  const splitsInto = (...parts) => expect(pieces(parts.join(""), cl100k.count(parts[0]) + 5)).toEqual(parts);

  test("at a paragraph, before a later sentence", () => {
    splitsInto(
      "The first paragraph has one sentence. And then it has another.\r\n\r\n",
      "Go on. The second has more to say.",
    );
  });

  test("at a sentence, before a later line, abbreviation or number", () => {
    splitsInto("She said that it was quite late, and then “good night.” ", "A\nb. c 3.14 and on and on");
  });

  test("at a line, where there are no sentences", () => {
    splitsInto("let total = first + second + third\n", "let other = total * total * total");
  });

  test("at a Chinese sentence, or else a clause", () => {
    splitsInto("他说：「今天的天气真的很好。」", "于是，我们就一起出去了");
    splitsInto("今天的天气真的非常非常好，", "于是我们就一起出去了");
  });

  test("never inside a word that fits", () => {
    const text = "antidisestablishmentarianism of it ".repeat(20);
    const wordsOf = (piece) => piece.match(/\S+/g) ?? [];
    expect(pieces(text, 8).flatMap(wordsOf)).toEqual(wordsOf(text));
  });

  test("inside a grapheme only if it does not fit", () => {
    expect(pieces(FAMILY.repeat(3), cl100k.count(FAMILY) + 4)).toEqual([FAMILY, FAMILY, FAMILY]);
    expect(pieces(FAMILY, 4).join("")).toBe(FAMILY);
  });

  test("an overlap starts with a word, and is as long as it may be", () => {
    expect(pieces("a b c d e f g h i j", 5, 2)).toEqual(["a b c d e", "d e f g h", "g h i j"]);
  });

  test("an empty text has none", () => {
    expect(pieces("", 5)).toEqual([]);
  });
});

test.each([
  [/template alone takes 2/, () => tokenizers.bert.truncate("a", 1)],
  [/room for 0 tokens/, () => tokenizers.bert.chunk("a", { maxTokens: 2 })],
  [/lower overlap/, () => cl100k.chunk("a", { maxTokens: 8, overlap: 8 })],
  [/"🦜" alone/, () => cl100k.chunk("a🦜", { maxTokens: 1 })],
  [/maxTokens must be/, () => cl100k.chunk("a", {})],
  [/side must be one of/, () => cl100k.truncate("a", 5, { side: "end" })],
])("a budget that cannot be met is refused: %s", (message, call) => {
  expect(call).toThrow(expect.objectContaining({ code: "INVALID_ARGUMENT", message: expect.stringMatching(message) }));
});
