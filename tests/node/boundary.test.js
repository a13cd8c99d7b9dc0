// A call into the engine depends on its arguments alone, whatever runs while they are read.
import { readFileSync } from "node:fs";
import { Tokenizer } from "subword";
import { expect, test } from "vitest";
import { hubFile } from "../support/hub.js";

const file = readFileSync(await hubFile("google-bert/bert-base-cased", "tokenizer.json"));
const bert = Tokenizer.from(file);

/** The same options, each behind a getter that first makes a call with other ones. */
function meddling(options) {
  const other = {
    maxLength: 50,
    padding: "max_length",
    paddingSide: "left",
    truncation: true,
    allowedSpecial: ["[CLS]"],
  };
  const get = (name) => () => {
    bert.decode(bert.encode("word ".repeat(99), other));
    return options[name];
  };
  return Object.defineProperties(
    {},
    Object.fromEntries(Object.keys(options).map((name) => [name, { get: get(name) }])),
  );
}

test("an option's getter that tokenizes does not change the outer call", () => {
  const text = "[CLS] who [MASK] the cat on the mat by the door";
  const allowedSpecial = ["[MASK]"];
  const rows = { allowedSpecial, maxLength: 12, truncation: true, padding: "max_length", padToken: "[UNK]" };
  const calls = [
    [(options) => bert.encodePlus(text, options), { ...rows, pair: "it is" }],
    [(options) => bert.encodeBatch([text, "a"], options), { ...rows, pairs: ["it is", "b"], offsets: true }],
    [(options) => bert.truncate(text, 9, options), { allowedSpecial, side: "left" }],
    [(options) => bert.chunk(text, options), { allowedSpecial, maxTokens: 8, overlap: 2 }],
    [(options) => bert.decode([101, 1195, 102], options), { skipSpecialTokens: true }],
  ];
  for (const [call, options] of calls) expect(call(meddling(options))).toEqual(call(options));
});

test("a getter that frees the tokenizer does not get the answer of the next one", () => {
  const doomed = Tokenizer.from(file);
  const options = {
    get maxLength() {
      doomed.free();
      Tokenizer.from("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\na\n");
      return 8;
    },
  };
  expect(() => doomed.encode("who", options)).toThrow(expect.objectContaining({ code: "FREED" }));
});
