import { readFileSync } from "node:fs";
import { Tokenizer } from "subword";
import r50k from "subword/r50k_base";
import { expect, test } from "vitest";
import { hubFile } from "../support/hub.js";
import { recorded } from "../support/recorded.js";

const { bestCuts, longestMatches } = recorded("playground");
const open = async (model, name) => Tokenizer.from(readFileSync(await hubFile(model, name)));

test("explainWord gives WordPiece's matches, up to where none fits", async () => {
  const bert = await open("google-bert/bert-base-uncased", "tokenizer.json");
  const { model, steps } = bert.explainWord("tokenizers");
  expect(model).toBe("wordpiece");
  expect(steps.map(({ rest }) => rest)).toEqual(["tokenizers", "izers", "s"]);
  expect(steps.map(({ matches }) => bert.convertIdsToTokens(matches))).toEqual(longestMatches);
  expect(bert.explainWord("snow☃man").steps.slice(1)).toEqual([{ rest: "☃man", matches: new Uint32Array() }]);
  expect(bert.explainWord("a".repeat(101)).steps).toEqual([]);
  expect(() => bert.explainWord("a".repeat(65_537))).toThrow("at most 65536 bytes");
});

test.each(["tokenizer.json", "spiece.model"])("explainWord gives sentencepiece's best cuts from %s", async (name) => {
  const t5 = await open("google-t5/t5-small", name);
  const { segmentations } = t5.explainWord("▁unbelievably");
  expect(segmentations).toHaveLength(5);
  for (const [place, { tokens, score }] of bestCuts.entries()) {
    expect(segmentations[place].map(({ id }) => t5.idToToken(id))).toEqual(tokens);
    expect(segmentations[place].reduce((sum, token) => sum + token.score, 0)).toBeCloseTo(score, 3);
  }
  expect(t5.explainWord("▁☃").segmentations).toEqual([]);
});

test("mergesOf gives the merges that explain does, also for part of a character", () => {
  const { tokens } = r50k.explain("Unbelievably quick 🦜 图书馆");
  for (const { id, bytes, merges } of tokens) {
    expect(merges).toHaveLength(bytes.length - 1);
    expect(r50k.mergesOf(id)).toEqual(merges);
  }
  for (const id of [r50k.tokenToId("<|endoftext|>"), r50k.vocabSize, -1]) expect(r50k.mergesOf(id)).toEqual([]);
});

test.each([
  [{ end_of_word_suffix: "</w>" }, ["a", "b", "b</w>", "ab", "ab</w>"], ["a b", "a b</w>"]],
  [{ continuing_subword_prefix: "##" }, ["a", "##a", "##b", "ab", "##ab"], ["a ##b", "##a ##b"]],
])("mergesOf follows %o", (affix, tokens, merges) => {
  const vocab = Object.fromEntries(tokens.map((token, id) => [token, id]));
  const tokenizer = Tokenizer.from({ model: { type: "BPE", vocab, merges, ...affix } });
  const spelled = (id) => tokenizer.mergesOf(id).map(({ left, right }) => `${tokens[left]} ${tokens[right]}`);
  expect([3, 4].flatMap(spelled)).toEqual(merges);
});
