import { crc32 } from "node:zlib";
import { Tokenizer } from "subword";
import { describe, expect, test } from "vitest";
import { recorded } from "../support/recorded.js";

/** A tokenizer whose tokens are its words. */
const withStage = ({ normalizer, pre_tokenizer }) =>
  Tokenizer.from({ normalizer, pre_tokenizer, model: { type: "WordLevel", vocab: { "?": 0 }, unk_token: "?" } });

const characters = ([first, end]) => Array.from({ length: end - first }, (_, i) => String.fromCodePoint(first + i));

describe("every character is treated as the reference treats it", () => {
  for (const { ranges, checksums, ...stage } of recorded("characters")) {
    test(JSON.stringify(stage), () => {
      const tokenizer = withStage(stage);
      const texts = ranges.map(characters).flatMap((all) => [all.join(""), all.join("a")]);
      const result = (text) => (stage.normalizer ? tokenizer.normalize(text) : tokenizer.encodePlus(text).offsets);
      expect(texts.map((text) => crc32(result(text)))).toEqual(checksums);
    });
  }
});

describe.each(recorded("patterns"))("the $name pattern", ({ text, offsets, ...stage }) => {
  test("splits as in the reference", () => {
    expect([...withStage(stage).encodePlus(text).offsets]).toEqual(offsets);
  });

  test.each([" ", "a", "=", "中"])("loses nothing of a million %j", (unit) => {
    expect(withStage(stage).encodePlus(unit.repeat(1e6)).offsets.at(-1)).toBe(1e6);
  });
});

test("a pattern that cannot be compiled is refused by name", () => {
  const pre_tokenizer = { type: "Split", pattern: { Regex: "(a" }, behavior: "Isolated", invert: false };
  expect(() => withStage({ pre_tokenizer })).toThrow(/pattern `\(a` cannot be used/);
});

test("a million marks are put in order", () => {
  const [above, below] = ["\u0301", "\u0323"];
  const normalized = withStage({ normalizer: { type: "NFC" } }).normalize(`a${(above + below).repeat(500_000)}`);
  expect(normalized === `ạ${below.repeat(499_999)}${above.repeat(500_000)}`).toBe(true);
});
