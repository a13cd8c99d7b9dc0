import { readdirSync, readFileSync, truncateSync } from "node:fs";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { Tokenizer } from "subword";
import { describe, expect, test } from "vitest";
import { hubFile, hubFolder } from "../support/hub.js";
import { recorded } from "../support/recorded.js";
import { temporaryFolder } from "../support/temporary.js";

const { model, text, ids } = recorded("loading");
const bertFolder = await hubFolder(model);
const failure = (code, words) => ({ code, message: expect.stringContaining(words) });

describe("fromPretrained", () => {
  test.each([
    ["an absolute path", bertFolder],
    ["a relative path", `./${relative(".", bertFolder)}`],
    ["a file URL", pathToFileURL(bertFolder)],
    ["the path of one file", join(bertFolder, "tokenizer.json")],
  ])("opens %s", async (_, where) => {
    expect([...(await Tokenizer.fromPretrained(where)).encode(text)]).toEqual(ids);
  });

  test("finds a SentencePiece model under any name", async () => {
    const pieces = readFileSync(await hubFile("google-t5/t5-small", "spiece.model"));
    const found = await Tokenizer.fromPretrained(temporaryFolder({ "mine.v2.model": pieces }));
    expect(found.tokenize(text)).toEqual(Tokenizer.from(pieces).tokenize(text));
  });

  test("names the path that is missing, empty, damaged or too large", async () => {
    const folder = temporaryFolder({ "damaged/tokenizer.json": "{", "weights.bin": "" });
    truncateSync(join(folder, "weights.bin"), 300 << 20);
    for (const [name, code] of [
      ["missing", "NOT_FOUND"],
      ["", "NOT_FOUND"],
      ["damaged", "INVALID_FILE"],
      ["weights.bin", "LIMIT_EXCEEDED"],
    ]) {
      const path = join(folder, name);
      await expect(Tokenizer.fromPretrained(path)).rejects.toMatchObject(failure(code, path));
    }
  });
});

describe("savePretrained", () => {
  test("makes the folder, and leaves only the tokenizer's files", async () => {
    const bert = await Tokenizer.fromPretrained(bertFolder);
    const folder = join(temporaryFolder(), "new/folder");
    await bert.savePretrained(folder);
    expect(readdirSync(folder).sort()).toEqual(Object.keys(bert.toFiles()).sort());
    expect([...(await Tokenizer.fromPretrained(folder)).encode(text)]).toEqual(ids);
  });

  test("removes an older tokenizer's settings, and nothing else", async () => {
    const folder = temporaryFolder({
      "added_tokens.json": '{"learning to": 28996}',
      "special_tokens_map.json": '{"pad_token": "[MASK]"}',
      "chat_template.jinja": "old",
      "additional_chat_templates/tools.jinja": "old",
      "config.json": "{}",
      "model.safetensors": "weights",
    });
    const bert = await Tokenizer.fromPretrained(bertFolder);
    await bert.savePretrained(folder);
    const reopened = await Tokenizer.fromPretrained(folder);
    expect([...reopened.encode(text)]).toEqual(ids);
    expect(reopened.specialTokens).toEqual(bert.specialTokens);
    expect(reopened.chatTemplates).toEqual({});
    expect(readdirSync(folder)).toEqual(expect.arrayContaining(["config.json", "model.safetensors"]));
  });

  test("reopens as the last one saved, whichever family came before", async () => {
    const pieces = await Tokenizer.fromPretrained(await hubFile("google-t5/t5-small", "spiece.model"));
    const folder = temporaryFolder();
    for (const tokenizer of [pieces, await Tokenizer.fromPretrained(bertFolder), pieces]) {
      await tokenizer.savePretrained(folder);
      expect((await Tokenizer.fromPretrained(folder)).encode(`${text}</s>`)).toEqual(tokenizer.encode(`${text}</s>`));
    }
  });

  test("writes nothing outside the folder, whatever a chat template is named", async () => {
    const chat_template = [{ name: "../../outside", template: "x" }];
    const files = {
      "tokenizer.json": readFileSync(join(bertFolder, "tokenizer.json")),
      "tokenizer_config.json": JSON.stringify({ chat_template }),
    };
    const parent = temporaryFolder();
    // Refusing is as good as saving it under a safe name.
    await Tokenizer.fromFiles(files)
      .savePretrained(join(parent, "saved"))
      .catch(() => {});
    expect(readdirSync(parent).filter((name) => name !== "saved")).toEqual([]);
  });

  test("says which folder it cannot write", async () => {
    const path = join(temporaryFolder({ file: "" }), "file");
    const bert = await Tokenizer.fromPretrained(bertFolder);
    await expect(bert.savePretrained(path)).rejects.toMatchObject(failure("IO", path));
  });
});
