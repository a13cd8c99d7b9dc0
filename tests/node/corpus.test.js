// `subword count` and `subword dataset`. Both are held to the library's `encode`, which other tests hold to the references.
import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { Tokenizer } from "subword";
import { pack } from "subword/collate";
import o200k from "subword/o200k_base";
import gpt2 from "subword/r50k_base";
import { describe, expect, test } from "vitest";
import { declarationLines } from "../support/declarations.js";
import { hubFile, hubFolder } from "../support/hub.js";
import { temporaryFolder } from "../support/temporary.js";

const CLI = fileURLToPath(new URL("../../pkg/node/cli.js", import.meta.url));
const lines = declarationLines("eng", "rus", "cmn_hans", "hin");
/** Some megabytes, so that it makes several jobs. */
const manyLines = Array.from({ length: 40 }, (_, copy) => lines.map((line) => `${copy} ${line}`)).flat();
const longText = manyLines.join("\n");
const unigramModel = await hubFile("google-t5/t5-small", "spiece.model");

function subword(line, cwd, input = "") {
  const env = { ...process.env, HOME: cwd, XDG_CONFIG_HOME: "" };
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...line.split(" ")], {
    cwd,
    input,
    env,
    encoding: "utf8",
  });
  return { status, stdout, stderr };
}

describe("count", () => {
  const counted = (line, cwd, input) => JSON.parse(subword(`count --json ${line}`, cwd, input).stdout);

  test("takes the files of a folder that git takes", () => {
    const names = ["a.md", "a.log", "keep.log", "A.LOG", "build/a", "secret", "mine", "src/build/a", "src/build/b.log"];
    const cwd = temporaryFolder({
      ...Object.fromEntries(
        [...names, "src/top", "src/deep/top", "src/[x]/a", "docs/a/b/c.tmp"].map((name) => [`repo/${name}`, "a"]),
      ),
      "repo/.gitignore": "\ufeff*.log\r\n!keep.log\r\nbuild/\r\ndocs/**/*.tmp\r\n\\[x\\]/\r\n",
      "repo/src/.gitignore": "!build/\n/top\n!\\[x\\]/\n",
      "repo/.git/info/exclude": "secret\n",
      ".config/git/ignore": "mine\n",
    });
    const git = (...words) =>
      execFileSync("git", ["-C", "repo", ...words], {
        cwd,
        env: { PATH: process.env.PATH, HOME: cwd },
        encoding: "utf8",
      });
    git("init", "--quiet");
    for (const folder of ["repo", "repo/src"]) {
      const listed = git("ls-files", "--others", "--exclude-standard").trimEnd().split("\n");
      const expected = listed.map((name) => `repo/${name}`).filter((name) => name.startsWith(folder));
      expect(
        counted(folder, cwd)
          .files.map(({ file }) => file)
          .sort(),
      ).toEqual(expected.sort());
    }
  });

  test("lists a folder's largest files last, and says what it skipped", () => {
    const cwd = temporaryFolder({
      "a.md": "Hello, world",
      "b.md": "Hello",
      "c.md": "Hello,",
      "image.png": Buffer.of(0x89, 0x50, 0, 0, 0, 1),
      "late.bin": `${longText}\0`,
      "latin1.txt": Buffer.from("café", "latin1"),
    });
    symlinkSync(".", join(cwd, "loop"));
    expect(subword("count .", cwd)).toEqual({
      status: 0,
      stdout: "1 b.md\n2 c.md\n3 a.md\n6 total\n",
      stderr: expect.stringMatching(/skipped latin1\.txt: this is not UTF-8.*\n.*skipped 2 binary files\n$/),
    });
    expect(subword("count --top=1 .", cwd).stdout).toBe("3 a.md\n6 total\n");
  });

  test("counts a long file or pipe exactly, on any number of threads, with or without cuts", async () => {
    const cwd = temporaryFolder({ "long.txt": `\ufeff${longText}` });
    const bertFolder = await hubFolder("google-bert/bert-base-cased");
    for (const model of ["o200k_base", bertFolder, unigramModel]) {
      const tokens = (model === "o200k_base" ? o200k : await Tokenizer.fromPretrained(model)).count(longText);
      const { files } = counted(`-m ${model} --workers=2 long.txt -`, cwd, longText);
      expect(
        files.map((file) => file.tokens),
        model,
      ).toEqual([tokens, tokens]);
    }
  });
});

describe("dataset", () => {
  const jsonl = (texts) => texts.map((text) => `${JSON.stringify({ id: 1, text })}\n`).join("");
  const idsOf = (tokenizer, texts) => pack(tokenizer, texts, { length: 1, allowedSpecial: "none" }).ids;
  const bytesOf = (Ids, ids) => Buffer.from(new Ids(ids).buffer);

  /** Runs a command that writes out.bin, and checks what that holds. */
  function expectIds(line, cwd, bytes, input) {
    const run = subword(`dataset -o out.bin ${line}`, cwd, input);
    expect(run.status, run.stderr).toBe(0);
    expect(readFileSync(join(cwd, "out.bin")).equals(bytes), line).toBe(true);
    return run;
  }

  test("gives the same ids for any number of workers, from every kind of input", () => {
    const rows = [...manyLines, "", "a <|endoftext|> b", longText.slice(0, 1_200_000).toWellFormed(), "last"];
    const cwd = temporaryFolder({
      "a.jsonl": jsonl(rows),
      "b.json.gz": gzipSync(jsonl(manyLines)),
      "short.txt": "\ufeffHello\r\n",
      "short.txt.gz": gzipSync("Hello"),
      "long.txt.gz": gzipSync(longText, { level: 0 }),
    });
    const texts = [...rows, "Hello\r\n", "Hello", longText, ...manyLines];
    const ids = idsOf(o200k, texts);
    for (const workers of [1, 2, 5]) {
      const line = `-m o200k_base --workers=${workers} a.jsonl short.txt short.txt.gz long.txt.gz b.json.gz`;
      const { stderr } = expectIds(line, cwd, bytesOf(Uint32Array, ids));
      expect(stderr).toContain(
        `${texts.length.toLocaleString("en")} documents, ${ids.length.toLocaleString("en")} tokens`,
      );
    }
  });

  test("gives each line to one range, wherever it ends", () => {
    // The first line ends just before, at and just after the end of the first range.
    const texts = [-1, 0, 1].map((more) => ["ab ".repeat(400_000).slice(0, 2 ** 20 - jsonl([""]).length + more), "b"]);
    const cwd = temporaryFolder(Object.fromEntries(texts.map((rows, n) => [`${n}.jsonl`, jsonl(rows)])));
    expectIds("-m r50k_base 0.jsonl 1.jsonl 2.jsonl", cwd, bytesOf(Uint16Array, idsOf(gpt2, texts.flat())));
  });

  test("reads any JSON as JSON.parse does, whatever the mark, the line ends and the blank lines", () => {
    const row = fc.record({
      before: fc.jsonValue(),
      body: fc.string({ unit: "binary", maxLength: 40 }),
      after: fc.jsonValue(),
    });
    const escapeAll = (json) => json.replace(/[^\0-~]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);
    const rows = fc
      .sample(row, { seed: 1, numRuns: 500 })
      .flatMap((row) => [JSON.stringify(row), escapeAll(JSON.stringify(row))]);
    rows.push(' { "body" : "old", "x": {"body": 1e-3}, "b\\u006fdy" : "\\ud83d \\udc00\\/\\b\\f" } ');
    const texts = [...rows.map((row) => JSON.parse(row).body), "Python's"];
    const input = `\ufeff${rows.join("\r\n \r\n")}\n\n{"score": NaN, "body": "Python's"}`;
    expectIds("-m r50k_base --field=body -", temporaryFolder(), bytesOf(Uint16Array, idsOf(gpt2, texts)), input);
  });

  test("packs rows as pack does, under a header of NumPy's", async () => {
    const folder = await hubFolder("google-bert/bert-base-cased");
    const { ids, shape } = pack(await Tokenizer.fromPretrained(folder), lines, { length: 1000 });
    const cwd = temporaryFolder({ "a.jsonl": jsonl(lines) });
    subword(`dataset -m ${folder} --length=1000 -o out.npy a.jsonl`, cwd);
    const file = readFileSync(join(cwd, "out.npy"));
    const description = `{'descr': '<u2', 'fortran_order': False, 'shape': (${shape[0]}, 1000,), }`;
    expect(file.toString("latin1", 0, 128)).toBe(`\x93NUMPY\x01\0\x76\0${description.padEnd(117)}\n`);
    expect(file.subarray(128).equals(bytesOf(Uint16Array, ids))).toBe(true);
  });

  test("streams a long text for a model that has no cuts", async () => {
    const ids = idsOf(await Tokenizer.fromPretrained(unigramModel), [longText, "a"]);
    const cwd = temporaryFolder({ "long.txt": longText, "a.txt": "a" });
    expectIds(`-m ${unigramModel} --workers=2 long.txt a.txt`, cwd, bytesOf(Uint16Array, ids));
  });

  test.each([
    ['{"txet": "b"}', 'no field "text"; with --field, name one of this line\'s: "txet"'],
    ['{"text": null}', '"text" must be a string, not null'],
    ['{"text": "cut', "the line ends early"],
    ['{"text": "a"} {"text": "b"}', "the end of the line at column 15"],
    ['{"text": "a", "n": 01}', "a comma or a closing bracket at column 21"],
    ['{"text": "C:\\Users"}', "an escape"],
    ['["a"]', "this is a list"],
    ['{"text": "a"}\r{"text": "b"}', "bare CR"],
    [`{"text": "a", "x": ${"[".repeat(5000)}`, "nested"],
    [Buffer.from('{"text": "café"}', "latin1"), "byte 14 is not UTF-8"],
  ])("names the line and the cause of a bad one: %#", (line, cause) => {
    const cwd = temporaryFolder({
      "bad.jsonl": Buffer.concat(['{"text": "a"}\n\n', line].map((part) => Buffer.from(part))),
    });
    const { status, stderr } = subword("dataset -m r50k_base -o out.bin bad.jsonl", cwd);
    expect([status, stderr.split(": ")[1], stderr]).toEqual([1, "bad.jsonl, line 3", expect.stringContaining(cause)]);
  });

  test("leaves an older output as it was after any failure", () => {
    const late = `${jsonl(manyLines)}oops\n${jsonl(manyLines)}{}\n`;
    const files = {
      "late.jsonl": [late, `line ${manyLines.length + 1}:`],
      "late.jsonl.gz": [gzipSync(late), `line ${manyLines.length + 1}:`],
      "cut.jsonl.gz": [gzipSync(jsonl(lines)).subarray(0, -20), "cut short"],
      "wide.jsonl": [Buffer.from(jsonl(lines), "utf16le"), "UTF-16"],
      "shard-0": [jsonl(lines), "--format=jsonl"],
    };
    for (const [name, [content, cause]] of Object.entries(files)) {
      const cwd = temporaryFolder({ [name]: content, "out.npy": "older" });
      const run = subword(`dataset -m r50k_base -o out.npy --workers=2 ${name}`, cwd);
      expect(run).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
      expect([readdirSync(cwd).length, readFileSync(join(cwd, "out.npy"), "utf8")]).toEqual([2, "older"]);
    }
  });
});
