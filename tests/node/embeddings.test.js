import { readFileSync } from "node:fs";
import { Tokenizer } from "subword";
import { beforeAll, expect, test } from "vitest";
import { createEmbedder, MODEL, similarity, WEIGHTS } from "../../examples/embeddings.js";
import { hubFile, hubFolder } from "../support/hub.js";

let embed;
beforeAll(async () => {
  const tokenizer = await Tokenizer.fromPretrained(await hubFolder(MODEL));
  embed = await createEmbedder(tokenizer, readFileSync(await hubFile(MODEL, WEIGHTS)));
});

test("similar sentences come out closest", async () => {
  const pairs = [
    ["The cat sleeps on the sofa all afternoon.", "A kitten naps."],
    ["Shares fell sharply.", "The stock market dropped after the bank's announcement."],
    ["Boil the pasta for ten minutes.", "How long should I cook spaghetti?"],
  ];
  const vectors = await embed(pairs.flat());
  const closest = vectors.map((vector, row) => {
    const scores = vectors.map((other, i) => (i === row ? -1 : similarity(vector, other)));
    return scores.indexOf(Math.max(...scores));
  });
  expect(closest).toEqual([1, 0, 3, 2, 5, 4]);
});

test("padding does not change an embedding", async () => {
  const [alone] = await embed(["A kitten naps."]);
  const [padded] = await embed(["A kitten naps."], { padding: "max_length", maxLength: 48 });
  expect(Math.max(...alone.map((value, i) => Math.abs(value - padded[i])))).toBeLessThan(1e-5);
});
