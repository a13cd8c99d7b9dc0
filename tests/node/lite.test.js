import fc from "fast-check";
import { TokenizerError } from "subword";
import { describe, expect, test } from "vitest";
import { recorded } from "../support/recorded.js";

const { text, encodings } = recorded("encodings");
const open = async (entry) => (await import(/* @vite-ignore */ `subword/${entry}`)).default;

/** What a call gives, or why it refuses. */
function outcome(call) {
  try {
    return call();
  } catch (error) {
    expect(error).toBeInstanceOf(TokenizerError);
    return [error.code, error.message];
  }
}

const fragments = [
  "<|endoftext|>",
  "<|end",
  "'S",
  "  \n\n",
  "12345",
  "猫が好き",
  "e\u0301",
  "👩‍👩‍👧",
  "\ud83d",
  "camelCase",
];
const texts = fc
  .array(fc.oneof(fc.constantFrom(...fragments), fc.string(), fc.string({ unit: "grapheme" })), { maxLength: 12 })
  .map((parts) => parts.join(""));
const allowedSpecial = fc.constantFrom(undefined, "all", "none", ["<|endoftext|>"], ["<|unknown|>"]);
const rowOptions = fc.record(
  {
    allowedSpecial,
    pair: texts,
    maxLength: fc.nat(20),
    truncation: fc.boolean(),
    truncationSide: fc.constantFrom("left", "right"),
    padding: fc.constant("max_length"),
    padToken: fc.constantFrom("<|endoftext|>", 0),
    sample: fc.constant({ seed: 7 }),
  },
  { requiredKeys: [] },
);

describe.each(Object.entries(encodings))("subword/lite/%s", (name, expected) => {
  test("gives tiktoken's ids, and has only five calls", async () => {
    const lite = await open(`lite/${name}`);
    expect([...lite.encode(text)]).toEqual(expected.plain);
    expect([...lite.encode(text, { allowedSpecial: "all" })]).toEqual(expected.special);
    expect(lite.decode(expected.plain)).toBe(text);
    expect(Object.keys(lite)).toEqual(["count", "encode", "decode", "fits", "truncate"]);
  });

  test("answers and refuses as the whole tokenizer does", async () => {
    const [lite, whole] = [await open(`lite/${name}`), await open(name)];
    const agree = (method, ...args) =>
      expect(outcome(() => lite[method](...args))).toEqual(outcome(() => whole[method](...args)));
    const sides = fc.constantFrom("left", "right", "middle");
    const ids = fc.array(fc.oneof(fc.nat(300), fc.nat(expected.vocabSize + 9), fc.constant(expected.vocabSize - 1)));
    const property = fc.property(texts, rowOptions, fc.nat(12), sides, ids, (text, options, max, side, ids) => {
      agree("encode", text, options);
      agree("count", text, options);
      agree("fits", text, max, { allowedSpecial: options.allowedSpecial });
      agree("truncate", text, max, { side });
      agree("decode", ids, { skipSpecialTokens: max % 2 === 0 });
    });
    fc.assert(property, { seed: 1, numRuns: 150 });

    // Past the length at which the engine warms up, and at which only a text's ends are read.
    const long = text.repeat(Math.ceil(400_000 / text.length));
    expect(Buffer.from(lite.encode(long).buffer).equals(Buffer.from(whole.encode(long).buffer))).toBe(true);
    agree("truncate", long, 50, { side: "middle" });
    agree("count", long, { maxLength: 50 });
    agree("count", 5);
  });
});
