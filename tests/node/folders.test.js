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
