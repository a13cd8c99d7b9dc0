import { spawn } from "node:child_process";
import { once } from "node:events";
import fs, { chmodSync, cpSync, readdirSync, readFileSync, statSync, symlinkSync, truncateSync } from "node:fs";
import { join, relative } from "node:path";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { Tokenizer } from "subword";
import { describe, expect, onTestFinished, test, vi } from "vitest";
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

  test("opens a subfolder or one file, below a home folder that is spelled ~", async () => {
    vi.stubEnv("HOME", temporaryFolder());
    onTestFinished(vi.unstubAllEnvs);
    await (await Tokenizer.fromPretrained(bertFolder)).savePretrained("~/pipeline/tokenizer_2");
    for (const options of [{ subfolder: "tokenizer_2" }, { file: "tokenizer_2/tokenizer.json" }]) {
      expect([...(await Tokenizer.fromPretrained("~/pipeline", options)).encode(text)]).toEqual(ids);
    }
    expect(readdirSync(process.env.HOME)).toEqual(["pipeline"]);
  });

  test("does not take a broken link for a missing file", async () => {
    const folder = temporaryFolder({ "vocab.txt": readFileSync(join(bertFolder, "vocab.txt")) });
    symlinkSync("../blobs/lost", join(folder, "tokenizer_config.json"));
    await expect(Tokenizer.fromPretrained(folder)).rejects.toMatchObject(failure("NOT_FOUND", "tokenizer_config.json"));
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
    const folder = join(parent, "a/saved");
    await Tokenizer.fromFiles(files).savePretrained(folder);
    expect([readdirSync(parent), readdirSync(join(parent, "a"))]).toEqual([["a"], ["saved"]]);
    expect((await Tokenizer.fromPretrained(folder)).chatTemplates).toEqual({ "../../outside": "x" });
  });

  test("sets aside each chat template that the tokenizer does not hold", async () => {
    const templates = {
      "chat_template.jinja": "A",
      "additional_chat_templates/tools.jinja": "B",
      "tokenizer_config.json": '{"chat_template": "C"}',
    };
    const folder = temporaryFolder({ ...templates, "chat_template.jinja.bak": "older" });
    await (await Tokenizer.fromPretrained(bertFolder)).savePretrained(folder);
    const copies = [
      "chat_template.jinja.2.bak",
      "additional_chat_templates/tools.jinja.bak",
      "tokenizer_config.json.bak",
    ];
    expect(copies.map((name) => readFileSync(join(folder, name), "utf8"))).toEqual(Object.values(templates));
    expect(readFileSync(join(folder, "chat_template.jinja.bak"), "utf8")).toBe("older");
  });

  test("keeps the modes of the files that it replaces, and copies no template that was read", async () => {
    const folder = temporaryFolder({ "chat_template.jinja": "A\r\n" });
    cpSync(bertFolder, folder, { recursive: true });
    const modes = { "tokenizer.json": 0o600, "tokenizer_config.json": 0o666 };
    for (const name in modes) chmodSync(join(folder, name), modes[name]);
    await (await Tokenizer.fromPretrained(folder)).savePretrained(folder);
    for (const name in modes) expect(statSync(join(folder, name)).mode & 0o777, name).toBe(modes[name]);
    expect(readdirSync(folder).filter((name) => name.endsWith(".bak"))).toEqual([]);
  });

  test("says which folder it cannot write", async () => {
    const path = join(temporaryFolder({ file: "" }), "file");
    const bert = await Tokenizer.fromPretrained(bertFolder);
    await expect(bert.savePretrained(path)).rejects.toMatchObject(failure("IO", path));
  });
});

describe("a folder holds the old tokenizer or the new", () => {
  const filesOf = (words, limit) => ({
    "vocab.txt": `[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\n${words.join("\n")}\n`,
    "tokenizer_config.json": JSON.stringify({ model_max_length: limit }),
  });
  const OLD = { ...filesOf(["a"], 10), "chat_template.jinja": "old" };
  const NEW = filesOf(["a", "b"], 20);
  const view = (tokenizer) => JSON.stringify([tokenizer.vocabSize, tokenizer.modelMaxLength, tokenizer.chatTemplates]);
  const [before, after] = [OLD, NEW].map((files) => view(Tokenizer.fromFiles(files)));
  const reopened = async (folder) => view(await Tokenizer.fromPretrained(folder));

  /** Runs `code` in another process, which has `Tokenizer` and `fs`. */
  function inChild(code) {
    const script = `import { Tokenizer } from "subword"; import fs from "node:fs"; ${code}`;
    return once(spawn(process.execPath, ["--input-type=module", "-e", script], { stdio: "inherit" }), "exit");
  }
  const saving = (files, folder) =>
    `await Tokenizer.fromFiles(${JSON.stringify(files)}).savePretrained(${JSON.stringify(folder)});`;

  test("when any one step of a save fails", async () => {
    const { renameSync } = fs;
    for (let step = 1; ; step++) {
      const folder = temporaryFolder(OLD);
      let steps = 0;
      const spy = vi.spyOn(fs, "renameSync").mockImplementation((from, to) => {
        if (++steps === step) throw new Error("the disk is full");
        renameSync(from, to);
      });
      const error = await Tokenizer.fromFiles(NEW)
        .savePretrained(folder)
        .catch((error) => error);
      spy.mockRestore();
      if (!error) return expect([await reopened(folder), step > 3]).toEqual([after, true]);
      expect(error).toMatchObject(failure("IO", "the disk is full"));
      expect([await reopened(folder), readdirSync(folder).sort()]).toEqual([before, Object.keys(OLD).sort()]);
    }
  });

  test.each([2, 4])("when the program is killed at step %i, and the next save clears up", async (step) => {
    const folder = temporaryFolder(OLD);
    const ended = await inChild(`
      const { renameSync } = fs;
      let steps = 0;
      fs.renameSync = (from, to) => (++steps === ${step} ? process.kill(process.pid, "SIGKILL") : renameSync(from, to));
      ${saving(NEW, folder)}`);
    expect([ended, await reopened(folder)]).toEqual([[null, "SIGKILL"], before]);
    await Tokenizer.fromFiles(NEW).savePretrained(folder);
    expect([await reopened(folder), readdirSync(folder).filter((name) => name.startsWith("."))]).toEqual([after, []]);
  });

  test("while two programs save and a third reads", async () => {
    const folder = temporaryFolder(OLD);
    let isSaving = true;
    const saves = Promise.all(
      [OLD, NEW].map((files) => inChild(`for (let i = 0; i < 15; i++) ${saving(files, folder)}`)),
    );
    saves.finally(() => {
      isSaving = false;
    });
    do {
      expect([before, after]).toContain(await reopened(folder));
      await setTimeout(1);
    } while (isSaving);
    expect((await saves).map(([status]) => status)).toEqual([0, 0]);
  });
});
