// The package's side of folders: tests/formats/ holds every class to transformers.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Tokenizer } from "subword";
import { train } from "subword/train";
import { expect, test } from "vitest";
import { temporaryFolder } from "../support/temporary.js";

const fixtures = join(import.meta.dirname, "../fixtures");
const { texts, cases } = JSON.parse(readFileSync(join(fixtures, "../recorded/classes.json")));

test.each(["Marian", "M2M100", "ByT5", "Siglip-json-added_tokens_decoder", "Nllb-legacy_behaviour-src_lang"])(
  "%s opens from a folder, and again after saving",
  async (name) => {
    const { files, config, given, ids } = cases[name];
    const [folder, saved] = [temporaryFolder(), temporaryFolder()];
    for (const [file, source] of Object.entries(files)) cpSync(join(fixtures, source), join(folder, file));
    const tokenizer = await Tokenizer.fromPretrained(folder, { config: { ...config, ...given } });
    await tokenizer.savePretrained(saved);
    for (const t of [tokenizer, await Tokenizer.fromPretrained(saved)]) {
      expect(texts.map((text, place) => ids[place] && [...t.encode(text)])).toEqual(ids);
    }
  },
);

test("config must be an object, and its faults name the option", () => {
  const open = (config) => () => Tokenizer.from("[UNK]\na\n", { config });
  expect(open("{}")).toThrow(/config must be an object/);
  expect(open({ do_lower_case: "yes" })).toThrow(expect.objectContaining({ code: "INVALID_ARGUMENT", option: "config" }));
});

test.each(["unigram", "bpe", "word", "char"])("a trained %s model comes back from its toJSON", async (model) => {
  const trained = await train(["the token, the ﬁne text... <s> 1000 é"], { model, vocabSize: model === "word" ? 8 : 26 });
  const text = "the   ﬁne </s> e\u0301.... 10000 unseen words ";
  expect(Tokenizer.from(trained.toJSON()).encodePlus(text)).toEqual(trained.encodePlus(text));
});
