import { readFileSync } from "node:fs";
import { encodingForModel, encodingNameForModel } from "subword/openai";
import { describe, expect, test } from "vitest";
import { recorded } from "../support/recorded.js";

const { text, encodings, models } = recorded("encodings");
const { unknown, ...known } = models;

describe.each(Object.entries(encodings))("%s", (name, expected) => {
  test("gives tiktoken's ids, with and without special tokens", async () => {
    const { default: tokenizer } = await import(/* @vite-ignore */ `subword/${name}`);
    expect([...tokenizer.encode(text)]).toEqual(expected.plain);
    expect([...tokenizer.encode(text, { allowedSpecial: "all" })]).toEqual(expected.special);
    expect(tokenizer.decode(expected.plain)).toBe(text);
    expect(tokenizer.vocabSize).toBe(expected.vocabSize);
  });

  test("is one string, not a literal that overflows the parser's stack on iOS", () => {
    const source = readFileSync(new URL(`../../pkg/data/${name}.js`, import.meta.url), "utf8");
    expect(source.replace(/"[^"]*"/, "STRING")).toBe("export const data = STRING;\n");
  });
});

describe("subword/openai", () => {
  test("maps model names as tiktoken does", () => {
    for (const [encoding, names] of Object.entries(known)) {
      expect(names.filter((name) => encodingNameForModel(name) !== encoding)).toEqual([]);
    }
  });

  test("refuses the names that tiktoken does not know", async () => {
    for (const name of [...unknown, "constructor", ""]) {
      await expect(encodingForModel(name), name).rejects.toMatchObject({ code: "UNKNOWN_MODEL" });
    }
    await expect(encodingForModel(4)).rejects.toMatchObject({ code: "INVALID_ARGUMENT" });
  });

  test("gives the tokenizer that the encoding's own entry exports", async () => {
    expect(await encodingForModel("gpt-4o")).toBe((await import("subword/o200k_base")).default);
  });
});
