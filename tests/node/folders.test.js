// The package's side of folders: tests/formats/ holds every class to transformers.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Tokenizer } from "subword";
import cl100k from "subword/cl100k_base";
import { train } from "subword/train";
import { expect, test } from "vitest";
import { temporaryFolder } from "../support/temporary.js";

const fixtures = join(import.meta.dirname, "../fixtures");
const { texts, cases } = JSON.parse(readFileSync(join(fixtures, "../recorded/classes.json")));

test.each([
  "Marian",
  "M2M100",
  "ByT5",
  "Siglip-json-added_tokens_decoder",
  "Nllb-legacy_behaviour-additional_special_tokens-src_lang",
])("%s opens from a folder, and again after saving", async (name) => {
  const { files, config, given, ids } = cases[name];
  const [folder, saved] = [temporaryFolder(), temporaryFolder()];
  for (const [file, source] of Object.entries(files)) cpSync(join(fixtures, source), join(folder, file));
  const tokenizer = await Tokenizer.fromPretrained(folder, { config: { ...config, ...given } });
  await tokenizer.savePretrained(saved);
  for (const t of [tokenizer, await Tokenizer.fromPretrained(saved)]) {
    expect(texts.map((text, place) => ids[place] && [...t.encode(text)])).toEqual(ids);
  }
});

test("config must be an object, and its faults name the option", () => {
  const open = (config) => () => Tokenizer.from("[UNK]\na\n", { config });
  expect(open("{}")).toThrow(/config must be an object/);
  expect(open({ do_lower_case: "yes" })).toThrow(
    expect.objectContaining({ code: "INVALID_ARGUMENT", option: "config" }),
  );
});

test.each(["unigram", "bpe", "word", "char"])("a trained %s model comes back from its toJSON", async (model) => {
  const trained = await train(["the token, the ﬁne text... <s> 1000 é"], {
    model,
    vocabSize: model === "word" ? 8 : 26,
    byteFallback: false,
  });
  const text = "the   ﬁne </s> e\u0301.... 10000 unseen words ";
  expect(Tokenizer.from(trained.toJSON()).encodePlus(text)).toEqual(trained.encodePlus(text));
});

test("skipUnknownIds leaves out ids that have no token", () => {
  const [hello, world] = cl100k.encode("Hello 🦜");
  // A gap among the special tokens, an id past the end, and a label that training ignores.
  const ids = [100256, hello, 200000, -100, ...cl100k.encode(" 🦜")];
  const options = { skipUnknownIds: true };
  expect(cl100k.decode(ids, options)).toBe("Hello 🦜");
  expect(cl100k.decodeBatch([ids, [200000]], options)).toEqual(["Hello 🦜", ""]);
  const stream = cl100k.decodeStream(options);
  expect(ids.map((id) => stream.push(id)).join("") + stream.flush()).toBe("Hello 🦜");
  expect(() => cl100k.decode([world, 200000])).toThrow(expect.objectContaining({ code: "UNKNOWN_ID" }));
});

/** The recorded case `name`, as opened and as it reopens from its bytes, its JSON and its files. */
function reopened(name, more) {
  const { files, config } = cases[name];
  const read = Object.entries(files).map(([file, source]) => [file, readFileSync(join(fixtures, source))]);
  const t = Tokenizer.fromFiles(Object.fromEntries(read), { config: { ...config, ...more } });
  return [t, Tokenizer.from(t.toBytes()), Tokenizer.from(t.toJSON()), Tokenizer.fromFiles(t.toFiles())];
}

test("XLNet pads with the type id 3", () => {
  for (const t of reopened("XLNet")) {
    const { attentionMask, typeIds } = t.encodePlus("a", { padding: "max_length", maxLength: 9 });
    expect(new Set(typeIds.filter((_, i) => !attentionMask[i]))).toEqual(new Set([3]));
  }
});

test("RoBERTa puts a space before each split word if its config says so", () => {
  const encode = (t) => t.encode(["the", "cat"], { isSplitIntoWords: true });
  for (const t of reopened("Roberta", { add_prefix_space: true })) expect(encode(t)).toEqual(t.encode("the cat"));
});

test("Code Llama refuses to fill in, unless the token is to be text", () => {
  const text = "def f(<FILL_ME>): pass";
  const plain = reopened("CodeLlama", { fill_token: null }).map((t) => t.encode(text));
  reopened("CodeLlama").forEach((t, i) => {
    expect(() => t.encode(text)).toThrow(/<FILL_ME>.*fill_token/);
    expect(() => t.count(text)).toThrow(/<FILL_ME>/);
    expect(t.encode(text, { allowedSpecial: "none" })).toEqual(plain[i]);
  });
});

test("a class that trims decoded text drops any whitespace, as Python's strip does", () => {
  const vocab = { "<pad>": 0, "|": 1, a: 2, "\n": 3, "\u3000": 4, "\x1f": 5, "<s>": 6, "</s>": 7, "<unk>": 8 };
  const config = { tokenizer_class: "Wav2Vec2CTCTokenizer" };
  const opened = Tokenizer.fromFiles({ "vocab.json": JSON.stringify(vocab) }, { config });
  for (const t of [opened, Tokenizer.from(opened.toJSON())]) {
    expect(t.decode([3, 1, 4, 2, 3, 4, 2, 5, 1, 3])).toBe("a\n\u3000a");
    expect(t.decode([3, 4])).toBe("");
  }
});
