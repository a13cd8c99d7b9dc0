import fc from "fast-check";
import { Tokenizer } from "subword";
import { maskTokens, pack } from "subword/collate";
import { describe, expect, test } from "vitest";
import { hubFolder } from "../support/hub.js";

const open = async (model) => Tokenizer.fromPretrained(await hubFolder(model));
const [gpt2, bert] = [await open("openai-community/gpt2"), await open("google-bert/bert-base-cased")];
const refusal = (words) => expect.objectContaining({ name: "TokenizerError", message: expect.stringContaining(words) });
const plain = (batch) => Object.fromEntries(Object.entries(batch).map(([name, column]) => [name, [...column]]));

describe("pack", () => {
  test("runs texts on from row to row", () => {
    const [my, name, is, end] = gpt2.convertTokensToIds(["My", "Ġname", "Ġis", "<|endoftext|>"]);
    expect(plain(pack(gpt2, ["My", "My name is", "", "My"], { length: 4 }))).toEqual({
      ids: [my, end, my, name, is, end, end, my, end, end, end, end],
      attentionMask: [1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0],
      typeIds: Array(12).fill(0),
      specialTokensMask: [0, 1, 0, 0, 0, 1, 1, 0, 1, 1, 1, 1],
      positionIds: [0, 1, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0],
      segmentIds: [1, 1, 2, 2, 1, 1, 2, 3, 1, 0, 0, 0],
      rowStarts: [0, 4, 8, 12],
      sampleIndex: [0, 1, 3],
      shape: [3, 4],
    });
  });

  test("does not repeat a template's end token", () => {
    expect(bert.decode(pack(bert, ["a", "b"], { length: 7 }).ids)).toBe("[CLS] a [SEP] [CLS] b [SEP] [PAD]");
    const options = { length: 5, addSpecialTokens: false, separator: "x", padToken: "y" };
    expect(bert.decode(pack(bert, ["a", "x"], options).ids)).toBe("a x x x y");
  });

  test("loses no token", () => {
    const property = fc.property(fc.array(fc.string()), fc.integer({ min: 1, max: 20 }), (texts, length) => {
      const { ids, attentionMask, shape } = pack(gpt2, texts, { length });
      const tokens = texts.flatMap((text) => [...gpt2.encode(text), 50256]);
      expect([...ids].filter((_, i) => attentionMask[i])).toEqual(tokens);
      expect(shape).toEqual([Math.ceil(tokens.length / length), length]);
    });
    fc.assert(property, { seed: 1 });
  });

  test.for([
    [undefined, "length"],
    [{ length: 0 }, "length"],
    [{ length: 2 ** 31 - 1 }, "limit"],
    [{ length: 4, separator: "<nope>" }, "<nope>"],
    [{ length: 4, padding: true }, "unknown option"],
  ])("refuses %j", ([options, words]) => {
    expect(() => pack(gpt2, ["a"], options)).toThrow(refusal(words));
  });
});

describe("maskTokens", () => {
  const texts = Array.from({ length: 400 }, (_, i) => "Unbelievably tokenized [SEP] words 🦜. ".repeat(1 + (i % 20)));
  const batch = bert.encodeBatch(texts, { padding: true, offsets: true });
  const special = new Set(bert.addedTokens.map(({ id }) => id));
  const ordinary = [...batch.ids.keys()].filter((i) => !special.has(batch.ids[i]));
  const chosenIn = (labels) => [...labels.keys()].filter((i) => labels[i] !== -100);
  const share = (all, test) => all.filter(test).length / all.length;

  test("chooses 15% of the ordinary tokens, and splits them 80/10/10", () => {
    const before = batch.ids.slice();
    const { ids, labels } = maskTokens(bert, batch, { seed: 1 });
    const chosen = chosenIn(labels);
    expect(chosen.length / ordinary.length).toBeCloseTo(0.15, 2);
    expect(share(chosen, (i) => ids[i] === bert.tokenToId("[MASK]"))).toBeCloseTo(0.8, 1);
    expect(share(chosen, (i) => ids[i] === before[i])).toBeCloseTo(0.1, 1);
    expect(ids.map((id, i) => (labels[i] === -100 ? id : labels[i]))).toEqual(before);
    expect(batch.ids).toEqual(before);
  });

  test("never chooses a special token, nor draws one", () => {
    const { ids, labels } = maskTokens(bert, batch, { seed: 1, probability: 1, maskShare: 0, randomShare: 1 });
    expect(chosenIn(labels)).toEqual(ordinary);
    expect(ordinary.filter((i) => special.has(ids[i]))).toEqual([]);
  });

  test("is fresh on each call, and repeatable by seed", () => {
    const draw = (seed) => chosenIn(maskTokens(bert, batch, { seed }).labels).join();
    expect(draw(7)).toBe(draw(7));
    expect(new Set([draw(7), draw(8), draw(), draw()]).size).toBe(4);
  });

  test.for([
    ["a batch", batch],
    ["a packed batch", pack(bert, texts, { length: 40_000, wordIds: true })],
    ["an encoding", bert.encodePlus(texts.join(""))],
  ])("takes whole words of %s", ([, rows]) => {
    const { labels } = maskTokens(bert, rows, { seed: 1, wholeWords: true });
    const tokens = bert.convertIdsToTokens(rows.ids);
    const inner = [...tokens.keys()].filter((i) => tokens[i].startsWith("##") && i % 40_000 > 0);
    expect(share(inner, (i) => labels[i] !== -100)).toBeCloseTo(0.15, 1);
    expect(inner.filter((i) => (labels[i] === -100) !== (labels[i - 1] === -100))).toEqual([]);
  });

  test.for([
    [() => maskTokens(gpt2, batch), "maskToken"],
    [() => maskTokens(bert, bert.encodeBatch(["a"]), { wholeWords: true }), "offsets: true"],
    [() => maskTokens(bert, batch, { probability: 15 }), "probability"],
    [() => maskTokens(bert, batch, { maskShare: 0.9, randomShare: 0.2 }), "maskShare + randomShare"],
    [() => maskTokens(bert, { ...batch, ids: batch.ids.subarray(1) }), "differ in length"],
    [() => maskTokens(bert, [101, 102]), "batch"],
  ])("refuses a bad call: %#", ([call, words]) => {
    expect(call).toThrow(refusal(words));
  });
});
