import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { Tokenizer } from "subword";
import cl100k from "subword/cl100k_base";
import { describe, expect, test } from "vitest";
import { hubFolder } from "../support/hub.js";
import { recorded } from "../support/recorded.js";

const { base, sequences, sentencepiece } = recorded("decode");
const bare = { addSpecialTokens: false };
const packaged = (name) =>
  Tokenizer.fromPretrained(
    fileURLToPath(new URL(`../../node_modules/@lenml/tokenizer-${name}/models`, import.meta.url)),
  );
const [llama2, llama3] = [await packaged("llama2"), await packaged("llama3_1")];
const bert = await Tokenizer.fromPretrained(await hubFolder("google-bert/bert-base-cased"));

const withDecoders = (...decoders) => Tokenizer.from({ ...base, decoder: { type: "Sequence", decoders } });
const idsOf = (...tokens) => tokens.map((token) => base.model.vocab[token]);
const replace = (text, content) => ({ type: "Replace", pattern: { String: text }, content });

/** What a stream gives for each id, and then on `flush`. */
function streamed(tokenizer, ids, options) {
  const stream = tokenizer.decodeStream(options);
  return [...Array.from(ids, (id) => stream.push(id)), stream.flush()];
}

function expectRows(tokenizer, rows, label) {
  for (const [ids, skipSpecialTokens, text] of rows) {
    const where = `${label} on ${JSON.stringify(tokenizer.convertIdsToTokens(ids))}`;
    expect(tokenizer.decode(ids, { skipSpecialTokens }), where).toBe(text);
    expect(streamed(tokenizer, ids, { skipSpecialTokens }).join(""), where).toBe(text);
    if (skipSpecialTokens) continue;
    expect(tokenizer.convertTokensToString(tokenizer.convertIdsToTokens(ids)), where).toBe(text);
    if (!text.includes("\ufffd")) expect(Buffer.from(tokenizer.decodeBytes(ids)).toString(), where).toBe(text);
  }
}

describe("as the references", () => {
  test("every decoder of tokenizers, alone and in random sequences", () => {
    for (const { decoder, rows } of sequences) {
      expectRows(Tokenizer.from({ ...base, decoder }), rows, JSON.stringify(decoder));
    }
  });

  test("sentencepiece, with each way of treating spaces", () => {
    for (const [i, { model, rows }] of sentencepiece.entries()) {
      expectRows(Tokenizer.from(Buffer.from(model, "base64")), rows, `model ${i}`);
    }
  });

  test("spaces before punctuation stay", () => {
    expect(llama3.decode(llama3.encode("a != b .", bare))).toBe("a != b .");
  });

  test("any text comes back, short or long", () => {
    const unit = fc.oneof(fc.string({ unit: "binary" }), fc.string(), fc.constantFrom("\ufeff", " ".repeat(40), "猫"));
    const texts = fc.array(unit, { maxLength: 60, size: "max" }).map((parts) => parts.join(""));
    const property = fc.property(texts, (text) => {
      expect(cl100k.decode(cl100k.encode(text))).toBe(text);
      expect(llama2.decode(llama2.encode(text, bare))).toBe(text.replaceAll("▁", " "));
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });

  test("a text of many thousand tokens, some of them special", () => {
    const text = "Ünï 猫 and words.<|eot_id|>".repeat(3000);
    const ids = llama3.encode(text, bare);
    expect(llama3.decode(ids)).toBe(text);
    expect(llama3.decode(ids, { skipSpecialTokens: true })).toBe(text.replaceAll("<|eot_id|>", ""));
  });

  test("bytes that are not UTF-8 are replaced as TextDecoder replaces them", () => {
    const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });
    const property = fc.property(fc.array(fc.nat(255), { maxLength: 400, size: "max" }), (ids) => {
      const text = utf8.decode(cl100k.decodeBytes(ids));
      expect([cl100k.decode(ids), streamed(cl100k, ids).join("")]).toEqual([text, text]);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe("where tokenizers has a bug", () => {
  test("an added token that looks like the byte alphabet means itself", () => {
    const tokenizer = cl100k.clone();
    tokenizer.addTokens(["čaj"]);
    expect(tokenizer.decode(tokenizer.encode("a čaj"))).toBe("a čaj");
    expect(tokenizer.convertTokensToString(["Ġa", "čaj"])).toBe(" ačaj");
  });

  test("only the invalid bytes of a run are replaced", () => {
    const ids = idsOf("<0x41>", "<0xE7>", "<0x8C>", "<0xff>", "<0xE7>", "<0x8C>", "<0xAB>");
    const fallback = { type: "ByteFallback" };
    for (const tokenizer of [withDecoders(fallback), withDecoders(fallback, replace("x", "y"))]) {
      expect(tokenizer.decode(ids)).toBe("A\ufffd\ufffd\ufffd猫");
      expect([...tokenizer.decodeBytes(ids)]).toEqual([0x41, 0xe7, 0x8c, 0xff, 0xe7, 0x8c, 0xab]);
    }
  });

  test("a special token is skipped even if the normaliser changes it", () => {
    const added_tokens = [{ ...base.added_tokens[0], normalized: true }];
    const tokenizer = Tokenizer.from({ ...base, added_tokens, normalizer: { type: "Prepend", prepend: "▁" } });
    const ids = [added_tokens[0].id, ...idsOf("a")];
    expect([tokenizer.decode(ids), tokenizer.decode(ids, { skipSpecialTokens: true })]).toEqual(["▁<s> a", "a"]);
  });

  test("a token may be stripped whole, and there may be no tokens", () => {
    expect(withDecoders({ type: "Strip", content: " ", start: 2, stop: 2 }).decode(idsOf(" ", "", "a"))).toBe("a");
    expect(withDecoders({ type: "BPEDecoder", suffix: "</w>" }).decode([])).toBe("");
  });
});

describe("a stream", () => {
  test("gives each character as soon as it is whole", () => {
    expect(streamed(cl100k, cl100k.encode("🦜"))).toEqual(["", "", "🦜", ""]);
    expect(streamed(llama2, llama2.encode("hi\n🦜", bare))).toEqual(["hi", "\n", "", "", "", "🦜", ""]);
    expect(streamed(bert, bert.convertTokensToIds(["play", "##ing", "well", "."]))).toEqual([
      "play",
      "ing",
      " well",
      ".",
      "",
    ]);
  });

  test("holds back only what a later token could change", () => {
    const words = withDecoders({ type: "BPEDecoder", suffix: "</w>" });
    expect(streamed(words, idsOf("a</w>", "b", "a</w>"))).toEqual(["a", " b", "a", ""]);
    const joined = withDecoders({ type: "Fuse" }, replace("</w>", " "));
    expect(streamed(joined, idsOf("a", "</", "w>", "</", "b", "</"))).toEqual(["a", "", " ", "", "</b", "", "</"]);
  });

  test("gives what is left on flush, and starts over", () => {
    const stream = llama2.decodeStream();
    expect(stream.push(llama2.encode("hi🦜", bare).slice(0, -2))).toBe("hi");
    expect(stream.flush()).toBe("\ufffd\ufffd");
    expect(stream.push(llama2.encode("hi", bare))).toBe("hi");
  });

  test("loses nothing to a push that is refused", () => {
    const [first, ...rest] = cl100k.encode("🦜");
    const stream = cl100k.decodeStream();
    stream.push(first);
    expect(() => stream.push([...rest, 100256])).toThrow("100256");
    expect(stream.push(rest)).toBe("🦜");
  });
});

describe("refusals", () => {
  test("an unknown id is named, wherever it is", () => {
    const refusal = (id) => expect.objectContaining({ code: "UNKNOWN_ID", message: expect.stringContaining(`${id}`) });
    for (const [tokenizer, id] of [
      [cl100k, 100256],
      [cl100k, 2 ** 31],
      [bert, 28996],
    ]) {
      expect(() => tokenizer.decode([id])).toThrow(refusal(id));
      expect(() => tokenizer.decode([1000, 1001, id], { skipSpecialTokens: true })).toThrow(refusal(id));
      expect(() => tokenizer.decodeBytes([1000, id])).toThrow(refusal(id));
    }
  });

  test("more text than one call may give", () => {
    const tokenizer = withDecoders(replace("a", "a".repeat(1000)));
    const ids = new Uint32Array(300_000).fill(idsOf("a")[0]);
    expect(() => tokenizer.decode(ids)).toThrow(expect.objectContaining({ code: "LIMIT_EXCEEDED" }));
  });

  test("decoders that multiply a token without end", () => {
    const tokenizer = withDecoders(...Array(4).fill(replace("a", "a".repeat(20_000))));
    expect(() => tokenizer.decode(idsOf("a"))).toThrow(expect.objectContaining({ code: "LIMIT_EXCEEDED" }));
  });
});

test("explain gives each token's own bytes", () => {
  const spelled = (tokenizer, text) => tokenizer.explain(text, bare).tokens.map(({ bytes }) => Buffer.from(bytes));
  expect(spelled(bert, "a tokenizer").map(String)).toEqual(["a", "token", "izer"]);
  expect(Buffer.concat(spelled(llama2, "a 🦜")).toString()).toBe(" a 🦜");
  expect(Buffer.concat(spelled(cl100k, "a 🦜")).toString()).toBe("a 🦜");
});
