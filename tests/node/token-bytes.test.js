import { readFileSync } from "node:fs";
import { Tokenizer } from "subword";
import cl100k from "subword/cl100k_base";
import { expect, test } from "vitest";
import { hubFile, hubFolder } from "../support/hub.js";

const open = async (model) => Tokenizer.fromPretrained(await hubFolder(model));
const withSuffixes = {
  model: { type: "BPE", vocab: { th: 0, "e</w>": 1 }, merges: [], end_of_word_suffix: "</w>" },
  decoder: { type: "BPEDecoder", suffix: "</w>" },
};

test.each([
  ["SentencePiece", Tokenizer.from(readFileSync(await hubFile("google-t5/t5-small", "spiece.model"))), "▁the", " the"],
  ["Metaspace", await open("google-t5/t5-small"), "▁the", " the"],
  ["byte-level BPE", await open("openai-community/gpt2"), "Ġthe", " the"],
  ["WordPiece", await open("google-bert/bert-base-cased"), "the", " the"],
  ["WordPiece", await open("google-bert/bert-base-cased"), "##ing", "ing"],
  ["BPE with suffixes", Tokenizer.from(withSuffixes), "e</w>", "e "],
  ["BPE with suffixes", Tokenizer.from(withSuffixes), "th", "th"],
])("a token's bytes are those in the middle of a text: %s", (_, tokenizer, token, text) => {
  expect(`${Buffer.from(tokenizer.tokenBytes(tokenizer.tokenToId(token)))}`).toBe(text);
});

test("they may be a part of a character, and an id with no token is refused", () => {
  const parts = Array.from(cl100k.encode("🦜"), (id) => cl100k.tokenBytes(id));
  expect([parts.length, `${Buffer.concat(parts)}`]).toEqual([3, "🦜"]);
  for (const id of [-1, cl100k.vocabSize]) {
    expect(() => cl100k.tokenBytes(id)).toThrow(expect.objectContaining({ code: "UNKNOWN_ID" }));
  }
});
