import { readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { Tokenizer, TokenizerError } from "subword";
import cl100k from "subword/cl100k_base";
import { describe, expect, test } from "vitest";
import { hubFile, hubFolder } from "../support/hub.js";

const gpt2File = readFileSync(await hubFile("openai-community/gpt2", "tokenizer.json"));
const gpt2 = Tokenizer.from(gpt2File);
const bert = await Tokenizer.fromPretrained(await hubFolder("google-bert/bert-base-cased"));
const t5 = await Tokenizer.fromPretrained(await hubFolder("google-t5/t5-small"));

function refusalOf(call) {
  try {
    call();
  } catch (error) {
    expect(error).toBeInstanceOf(TokenizerError);
    return `${error.code}: ${error.message}`;
  }
}

describe("strings", () => {
  const characters = fc.constantFrom(
    "a",
    " ",
    "é",
    "猫",
    "🦜",
    "\ufeff",
    "\0",
    "\ud83d",
    "\udd9c",
    "the quick brown fox",
  );
  const texts = fc.array(characters, { maxLength: 200, size: "max" }).map((parts) => parts.join(""));
  const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 1 });

  test("come back from their ids, with a BOM kept and a lone surrogate as U+FFFD", () => {
    holds(texts, (text) => {
      expect(gpt2.decode(gpt2.encode(text))).toBe(text.toWellFormed());
      expect(gpt2.decodeBytes(gpt2.encode(text))).toEqual(new TextEncoder().encode(text));
    });
  });

  test("are indexed by offsets in UTF-16 units, alone and in a batch", () => {
    holds(texts, texts, (before, text) => {
      // For each byte, the start and the end of its character.
      const spans = [...text.matchAll(/./gsu)].flatMap(({ 0: char, index }) =>
        Array(Buffer.byteLength(char)).fill([index, index + char.length]),
      );
      const { ids, offsets } = gpt2.encodePlus(text);
      const wanted = [...ids].flatMap((id) => {
        const own = spans.splice(0, gpt2.decodeBytes([id]).length);
        return [own[0][0], own.at(-1)[1]];
      });
      expect([...offsets]).toEqual(wanted);
      const batch = gpt2.encodeBatch([before, text], { offsets: true });
      expect([...batch.offsets.subarray(2 * batch.rowStarts[1])]).toEqual(wanted);
    });
  });

  test("come back from a batch row by row", () => {
    holds(fc.array(texts), (rows) => {
      const wanted = rows.map((text) => text.toWellFormed());
      expect(gpt2.decodeBatch(gpt2.encodeBatch(rows))).toEqual(wanted);
      expect(gpt2.decodeBatch(rows.map((text) => gpt2.encode(text)))).toEqual(wanted);
    });
  });

  test("do not lend each other halves of a surrogate pair in a batch", () => {
    expect(gpt2.decodeBatch(gpt2.encodeBatch(["a\ud83d", "\udd9cb", "", "猫"]))).toEqual([
      "a\ufffd",
      "\ufffdb",
      "",
      "猫",
    ]);
  });
});

describe("arrays", () => {
  const ids = [...gpt2.encode("a b")];

  test.each(["Array", "Uint16Array", "Int32Array", "Uint32Array", "BigInt64Array"])(
    "ids in another realm's %s",
    (type) => {
      const foreign = runInNewContext(`${type}.from(ids, ${type.startsWith("Big") ? "BigInt" : "Number"})`, { ids });
      expect([gpt2.decode(foreign), gpt2.decodeStream().push(foreign), ...gpt2.decodeBatch([foreign])]).toEqual(
        Array(3).fill("a b"),
      );
    },
  );

  test("a file may be another realm's bytes, part of a buffer, text or an object", () => {
    const framed = runInNewContext("new Uint8Array(size + 8)", { size: gpt2File.length });
    framed.set(gpt2File, 4);
    const sources = [framed.subarray(4, -4), framed.buffer.slice(4, -4), `${gpt2File}`, JSON.parse(gpt2File)];
    for (const source of sources) expect([...Tokenizer.from(source).encode("a b")]).toEqual(ids);
  });

  test("results own their memory, and outlive later calls", () => {
    const encoding = bert.encodePlus("one two three", { maxLength: 4, overflow: true });
    const copy = structuredClone(encoding);
    bert.encodePlus("later ".repeat(100_000));
    expect(encoding).toEqual(copy);
    expect(encoding.ids.buffer.byteLength).toBe(encoding.ids.byteLength);
  });
});

describe("the vocabulary", () => {
  test("look-ups agree with each other", () => {
    const [tokens, ids] = [bert.tokenize("Tokenizers"), [...bert.encode("Tokenizers", { addSpecialTokens: false })]];
    expect(bert.convertTokensToIds(tokens)).toEqual(ids);
    expect(bert.convertIdsToTokens(ids)).toEqual(tokens);
    expect(bert.convertTokensToString(tokens)).toBe("Tokenizers");
    expect([bert.getVocab().get(tokens[1]), bert.getVocab().size]).toEqual([ids[1], bert.vocabSize]);
    expect(bert.convertTokensToIds("no such token")).toBe(bert.tokenToId(bert.specialTokens.unk));
    const absent = [bert.tokenToId("no such token"), ...[-1, 2 ** 32, bert.vocabSize].map((id) => bert.idToToken(id))];
    expect(absent).toEqual(Array(4).fill(undefined));
  });

  test("allowedSpecial lists the spellings that count", () => {
    const text = "<|endoftext|><|fim_prefix|>";
    for (const allowedSpecial of [["<|endoftext|>"], new Set(["<|endoftext|>"])]) {
      expect(cl100k.tokenize(text, { allowedSpecial })).toEqual([
        "<|endoftext|>",
        ...cl100k.tokenize("<|fim_prefix|>"),
      ]);
    }
    expect(cl100k.count(text, { allowedSpecial: "all" })).toBe(2);
    expect(cl100k.count(text, { allowedSpecial: [] })).toBe(cl100k.count(text));
  });

  test("added tokens change only the clone that gets them", () => {
    const mine = bert.clone();
    const size = mine.vocabSize;
    expect(mine.addTokens(["čaj", "čaj", { content: "<x>", special: true, lstrip: true }])).toBe(2);
    expect([...mine.encode("čaj <x>", { addSpecialTokens: false })]).toEqual([size, size + 1]);
    expect(mine.decode([size, size + 1], { skipSpecialTokens: true })).toBe("čaj");
    expect(mine.addedTokens.at(-1)).toMatchObject({ id: size + 1, special: true, normalized: false, lstrip: true });
    expect([mine.vocabSize, bert.vocabSize, bert.tokenToId("čaj")]).toEqual([size + 2, size, undefined]);
  });
});

describe("other spellings", () => {
  const text = "Internationalization notwithstanding, tokenization is unbelievably interesting";

  test.each([
    ["BPE dropout", gpt2, { dropout: 0.3 }],
    ["Unigram sampling", t5, { alpha: 0.1 }],
  ])("%s follows its seed, keeps the text, and differs from row to row", (_, tokenizer, strength) => {
    const draw = (seed) => tokenizer.encode(text, { sample: { seed, ...strength } });
    expect(draw(1)).toEqual(draw(1));
    expect(draw(1)).not.toEqual(draw(2));
    expect(tokenizer.decode(draw(1), { skipSpecialTokens: true })).toBe(text);
    const { ids, rowStarts } = tokenizer.encodeBatch([text, text], { sample: { seed: 1, ...strength } });
    expect(ids.slice(0, rowStarts[1])).toEqual(draw(1));
    expect(ids.slice(rowStarts[1])).not.toEqual(draw(1));
  });

  test("nBest starts with the usual spelling, and goes down", () => {
    const best = t5.nBest(text, 3);
    expect(best[0].tokens).toEqual(t5.tokenize(text));
    expect(best[0].score >= best[1].score && best[1].score >= best[2].score).toBe(true);
  });

  test("explain agrees with encodePlus, and its merges build the tokens", () => {
    const { tokens, words } = gpt2.explain("🦜 awarded");
    const { ids, offsets } = gpt2.encodePlus("🦜 awarded");
    expect(tokens.map(({ id }) => id)).toEqual([...ids]);
    expect(tokens.flatMap(({ start, end }) => [start, end])).toEqual([...offsets]);
    expect(words.at(-1)).toEqual({ text: "Ġawarded", start: 2, end: 10 });
    expect(tokens.at(-1).merges.at(-1).result).toBe(ids.at(-1));
    expect(bert.explain("a").tokens.map(({ kind, word }) => `${kind} ${word}`)).toEqual([
      "template -1",
      "model 0",
      "template -1",
    ]);
    expect(t5.normalize("ﬁ")).toBe("fi");
  });
});

describe("refusals", () => {
  test.each([
    [/^INVALID_ARGUMENT: text must be a string or a Uint8Array of UTF-8, not null/, () => gpt2.encode(null)],
    [/text must be a string .pass many to encodeBatch.*, not an Array/, () => gpt2.count(["a"])],
    [/texts\[1\] must be a string, not undefined/, () => gpt2.encodeBatch(["a", undefined])],
    [/options must be an object, not "b"/, () => gpt2.encodePlus("a", "b")],
    [/unknown option "max_length"; did you mean "maxLength"/, () => gpt2.encode("a", { max_length: 3 })],
    [/did you mean "pairs"/, () => gpt2.encodeBatch(["a"], { text_pair: ["b"] })],
    [/did you mean "skipSpecialTokens"/, () => gpt2.decode([], { skip_special_tokens: true })],
    [/maxLength must be a whole number.*not NaN/, () => gpt2.encode("a", { maxLength: Number.NaN })],
    [/padding must be one of.*not "max"/, () => gpt2.encode("a", { padding: "max" })],
    [/addSpecialTokens must be true or false/, () => gpt2.encode("a", { addSpecialTokens: "no" })],
    [/allowedSpecial must be "all", "none" or a list/, () => gpt2.encode("a", { allowedSpecial: "<|endoftext|>" })],
    [/allowedSpecial names "<s>"/, () => gpt2.encode("a", { allowedSpecial: ["<s>"] })],
    [/sample.dropout must be a number from 0 to 1/, () => gpt2.encode("a", { sample: { dropout: 2 } })],
    [/^UNKNOWN_ID: .*100256/, () => cl100k.decode([100256])],
    [/^UNKNOWN_ID: id -100 /, () => gpt2.decode(Int32Array.of(-100))],
    [/^UNKNOWN_ID: id 4294967296 /, () => gpt2.decode(BigInt64Array.of(2n ** 32n))],
    [/^UNKNOWN_ID: id 99999 /, () => gpt2.convertIdsToTokens([99999])],
    [/ids\[0\] must be a whole number, not 1.5/, () => gpt2.decode([1.5])],
    [/rowStarts must rise/, () => gpt2.decodeBatch({ ids: [1, 2], rowStarts: [0, 3] })],
    [/ids must be an array/, () => gpt2.decode("12")],
    [/^UNKNOWN_TEXT/, () => cl100k.convertTokensToIds(["no such token"])],
    [/the source must be.*not a Promise/, () => Tokenizer.from(Promise.resolve())],
    [/^INVALID_FILE/, () => Tokenizer.from("")],
    [/clone/, () => cl100k.addTokens(["a"])],
    [/use Tokenizer.from/, () => new Tokenizer()],
  ])("%s", (message, call) => {
    const before = gpt2.encode("still usable");
    expect(refusalOf(call)).toMatch(message);
    expect(gpt2.encode("still usable")).toEqual(before);
  });

  test("no argument of any method ends in anything but a result or a clear refusal", () => {
    const tokenizer = Tokenizer.from("[UNK]\n[PAD]\n[CLS]\n[SEP]\na\nb\n##b\n");
    const methods = Object.entries(Object.getOwnPropertyDescriptors(Tokenizer.prototype))
      .filter(([name, { value }]) => value && !["constructor", "free", "savePretrained"].includes(name))
      .map(([name]) => name);
    const names =
      "maxLength maxTokens truncation padding padToken stride pair pairs sample allowedSpecial side content";
    const value = fc.oneof(
      fc.constantFrom("a", ["a"], [1], 3, true),
      fc.anything({ withBigInt: true, withTypedArray: true }),
    );
    const argument = fc.oneof(value, fc.dictionary(fc.constantFrom(...names.split(" ")), value, { maxKeys: 2 }));
    const property = fc.property(fc.constantFrom(...methods), fc.array(argument, { maxLength: 3 }), (name, args) => {
      expect(refusalOf(() => tokenizer[name](...args)) ?? "").not.toMatch(/out of memory|^INTERNAL/);
    });
    fc.assert(property, { seed: 1, numRuns: 5000 });
  });

  test("a freed tokenizer says so, even when another has its place; a bundled one cannot be freed", () => {
    const freed = bert.clone();
    const stream = freed.decodeStream();
    freed[Symbol.dispose]();
    freed.free();
    const other = gpt2.clone();
    for (const call of [() => freed.encode("a"), () => freed.vocabSize, () => freed.clone(), () => stream.push(1)]) {
      expect(refusalOf(call)).toMatch(/^FREED/);
    }
    cl100k.free();
    expect([other.count("a"), cl100k.count("a")]).toEqual([1, 1]);
  });
});
