import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { Tokenizer } from "subword";
import cl100k from "subword/cl100k_base";
import o200k from "subword/o200k_base";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { declarationLines } from "../support/declarations.js";
import { temporaryFolder } from "../support/temporary.js";

const CLI = fileURLToPath(new URL("../../pkg/node/cli.js", import.meta.url));
const corpus = `${declarationLines("eng", "fra", "deu_1996", "spa").join("\n")}\n`;
const home = mkdtempSync(join(tmpdir(), "subword-"));

/** Runs a command line, whose arguments are parted by spaces. */
function subword(line, { input = "", cwd = home } = {}) {
  const args = line.split(" ").filter(Boolean);
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], { input, cwd, encoding: "utf8" });
  return { status, stdout, stderr };
}
const output = (line, input) => subword(line, { input }).stdout;
const start = (line, cwd = home) => spawn(process.execPath, [CLI, ...line.split(" ")], { cwd });
const read = (name, folder = home) => readFileSync(join(folder, name));

let spm;
beforeAll(() => {
  writeFileSync(join(home, "input.txt"), corpus);
  const trained = subword("train --input=input.txt --model_prefix=spm --vocab_size=1000");
  expect(trained).toEqual({ status: 0, stdout: "", stderr: "subword: wrote spm.model and spm.vocab\n" });
  spm = Tokenizer.from(read("spm.model"));
});
afterAll(() => rmSync(home, { recursive: true }));

describe("train", () => {
  test("writes a Unigram model and its listing", () => {
    expect([spm.vocabSize, spm.toJSON().model.type]).toEqual([1000, "Unigram"]);
    const rows = read("spm.vocab").toString().trimEnd().split("\n");
    expect(rows.map((row) => row.split("\t")[0])).toEqual([...spm.getVocab().keys()]);
  });

  test.each(["unigram", "byte-bpe"])("%s learns the same with a BOM and CRLF, from standard input", (kind) => {
    const cwd = temporaryFolder({ "clean.txt": corpus });
    const flags = `--model_type=${kind} --vocab_size 500`;
    subword(`train --input clean.txt --model_prefix a ${flags}`, { cwd });
    subword(`train --input=- --model_prefix=b ${flags}`, { cwd, input: `\ufeff${corpus.replaceAll("\n", "\r\n")}` });
    const extension = kind === "unigram" ? "model" : "json";
    expect(read(`b.${extension}`, cwd).equals(read(`a.${extension}`, cwd))).toBe(true);
  });

  test("extends a model, or trains one like it, into a folder", async () => {
    const cwd = temporaryFolder({ "greek.txt": declarationLines("ell_monotonic").join("\n") });
    const { stderr } = subword("train --input=greek.txt --extend=cl100k_base --vocab_size=100500 --model_prefix=a", {
      cwd,
    });
    const [before, after] = stderr
      .match(/([\d.]+) before, ([\d.]+) after/)
      .slice(1)
      .map(Number);
    const [extended, text] = [await Tokenizer.fromPretrained(join(cwd, "a")), `${read("greek.txt", cwd)}`];
    expect(before).toBeCloseTo(cl100k.count(text) / text.length, 2);
    expect(after).toBeCloseTo(extended.count(text) / text.length, 2);
    expect(cl100k.decodeBytes(JSON.parse(read("a/original_ids.json", cwd))[100499])).toEqual(
      extended.decodeBytes([100499]),
    );

    subword(`train --input=greek.txt --like=${join(home, "spm.model")} --vocab_size=500 --model_prefix=b`, { cwd });
    expect(Tokenizer.from(read("b/tokenizer.model", cwd)).vocabSize).toBe(500);
    expect(subword("train greek.txt --like=b --model_prefix=b", { cwd }).stderr).toContain("written over an input");
    expect(subword("train greek.txt --like=b --lowercase --model_prefix=c", { cwd }).stderr).toContain(
      "--lowercase does not go",
    );
  });

  test("takes spm_train's flags", () => {
    const cwd = temporaryFolder({ "a.txt": corpus, "b.txt": "ѢѢѢ\n", "rules.tsv": "48\t68\n" });
    const flags = [
      "--input=a.txt,b.txt --model_prefix=m --model_type=bpe --vocab_size=300 --character_coverage=1.0",
      '--normalization_rule_tsv=rules.tsv --user_defined_symbols=<sep>,"," --control_symbols=<cls>',
      "--pad_id=0 --unk_id=1 --bos_id -1 --eos_id=2 --eos_piece=[EOS] --byte_fallback=false --num_threads=8",
    ];
    expect(subword(`train ${flags.join(" ")}`, { cwd }).stderr).toContain("ignoring --num_threads");
    const model = Tokenizer.from(read("m.model", cwd));
    expect(model.convertIdsToTokens([0, 1, 2, 3, 4, 5])).toEqual(["<pad>", "<unk>", "[EOS]", "<cls>", "<sep>", ","]);
    expect(model.decode(model.encode("HѢ"))).toBe("hѢ");

    // As with SentencePiece's tools, unknown text survives as pieces.
    const pieces = subword("encode -m m.model", { cwd, input: "a 猫犬 b\n" }).stdout;
    expect(pieces).toContain(" 猫犬 ");
    expect(subword("decode -m m.model", { cwd, input: pieces }).stdout).toBe("a 猫犬 b\n");
  });

  test("says when the corpus is too small, and leaves an older model alone when it fails", () => {
    const cwd = temporaryFolder({ "abc.txt": "abc\n", "m.model": "older" });
    const failed = subword("train --input=abc.txt --model_prefix=m --vocab_size=2", { cwd });
    expect(failed).toMatchObject({ status: 1, stderr: expect.stringContaining("the minimum is 260") });
    expect([readdirSync(cwd), `${read("m.model", cwd)}`]).toEqual([["abc.txt", "m.model"], "older"]);
    const small = subword("train --input=abc.txt --model_prefix=m", { cwd });
    expect(small).toMatchObject({ status: 0, stderr: expect.stringContaining("only 263 of the 8000") });
  });

  test("leaves nothing behind when it is interrupted", async () => {
    const cwd = temporaryFolder();
    const child = start("train --input=- --model_prefix=m", cwd);
    await vi.waitFor(() => expect(readdirSync(cwd)).toHaveLength(1), 30_000);
    child.kill("SIGINT");
    expect(await once(child, "exit")).toEqual([null, "SIGINT"]);
    expect(readdirSync(cwd)).toEqual([]);
  });
});

describe("encode and decode", () => {
  test.each([
    ["--output_format=id", "--input_format=id"],
    ["", ""],
    ["--output_format=sample_piece --alpha=0.1", ""],
    ["--extra_options=reverse", "--extra_options=reverse"],
  ])("round-trip line by line with %j", (encoding, decoding) => {
    const encoded = output(`encode --model=spm.model ${encoding}`, "\ufeffHello world.\r\n\r\n猫 and more");
    expect(output(`decode --model=spm.model ${decoding}`, encoded)).toBe("Hello world.\n\n猫 and more\n");
  });

  test("print the library's pieces and ids, over many batches", () => {
    const lines = corpus.repeat(8).trimEnd().split("\n");
    const rows = (words) => lines.map((line) => `${words(line).join(" ")}\n`).join("");
    subword("encode -m spm.model -o pieces.txt", { input: lines.join("\n") });
    expect(read("pieces.txt").toString()).toBe(rows((line) => spm.tokenize(line)));
    expect(output("encode -m gpt-4 --output-format id", lines.join("\n"))).toBe(rows((line) => cl100k.encode(line)));
  });

  test("keep the spaces within a piece", () => {
    const spaced = cl100k.clone();
    spaced.addTokens(["    ", "a b"]);
    const cwd = temporaryFolder({ "spaced.bin": spaced.toBytes() });
    const input = "    return a b\n";
    const pieces = subword("encode -m spaced.bin", { cwd, input }).stdout;
    expect(subword("decode -m spaced.bin", { cwd, input: pieces }).stdout).toBe(input);
  });

  test("add markers, list the n best, and sample by seed", () => {
    const ids = spm.encode("Everyone").join(" ");
    expect(output("encode -m spm.model --output_format=id --extra_options=bos:eos", "Everyone")).toBe(`1 ${ids} 2\n`);
    const best = output("encode -m spm.model --output_format=nbest_id --nbest_size=3", "Everyone")
      .trimEnd()
      .split("\n");
    expect([best[0], new Set(best).size]).toEqual([ids, 3]);
    const sample = (seed) => output(`encode -m spm.model --output_format=sample_id --random_seed=${seed}`, corpus);
    const first = sample(1);
    expect([sample(1) === first, sample(2) === first]).toEqual([true, false]);
  });

  test("answer each line while the pipe is still open", async () => {
    const child = start("encode -m o200k_base --output_format=id");
    child.stdin.write("Hello, world\n");
    expect(`${await once(child.stdout, "data")}`).toBe("13225 11 2375\n");
    child.stdin.end();
    expect(await once(child, "exit")).toEqual([0, null]);
  });

  test("are quiet when the reader leaves", async () => {
    const child = start(`encode -m spm.model ${"input.txt ".repeat(50).trim()}`);
    const messages = child.stderr.toArray();
    await once(child.stdout, "data");
    child.stdout.destroy();
    expect([await once(child, "exit"), await messages]).toEqual([[0, null], []]);
  });

  test("name the line of a bad id, after the output for those before it", () => {
    const result = subword("decode -m o200k_base --input_format=id", { input: "13225\n9999999\n" });
    expect(result).toMatchObject({ status: 1, stdout: "Hello\n", stderr: expect.stringMatching(/line 2: .*9999999/) });
  });
});

describe("count", () => {
  test("counts standard input with o200k_base", () => {
    expect(subword("count", { input: "Hello, world" })).toEqual({ status: 0, stdout: "3\n", stderr: "" });
  });

  test("gives a row for each file and a total, or JSON", () => {
    const cwd = temporaryFolder({ "a.txt": "\ufeffHello, world", "b.txt": corpus });
    const tokens = o200k.count(corpus);
    const rows = subword("count a.txt b.txt", { cwd })
      .stdout.trim()
      .split(/\s*\n\s*/);
    expect(rows).toEqual(["3 a.txt", `${tokens} b.txt`, `${tokens + 3} total`]);
    const json = JSON.parse(subword("count --json a.txt", { cwd }).stdout);
    expect(json).toEqual({ model: "o200k_base", files: [{ file: "a.txt", tokens: 3 }], total: 3 });
  });

  test("names the files that it cannot read, and counts the others", () => {
    const cwd = temporaryFolder({ "latin1.txt": Buffer.from("café", "latin1"), "a.txt": "Hello" });
    const { status, stdout, stderr } = subword("count latin1.txt missing.txt a.txt", { cwd });
    expect([status, stdout]).toEqual([1, "1 a.txt\n1 total\n"]);
    expect(stderr).toMatch(/latin1\.txt: this is not UTF-8.*\n.*missing\.txt: no such file/);
  });
});

describe("show", () => {
  test("parts tokens with bars, colours, or rows", () => {
    expect(subword("show Hello, world")).toEqual({
      status: 0,
      stdout: "Hello│,│ world\n",
      stderr: "subword: 3 tokens\n",
    });
    expect(output("show --color", "Hello,")).toBe("\x1b[30;48;5;153mHello\x1b[0m\x1b[30;48;5;223m,\x1b[0m\n");
    expect(output("show --ids", "Hello, world")).toBe("13225\tHello\n11\t,\n2375\tĠworld\n");
  });

  test("spells out control characters, there and in messages", () => {
    expect(output("show", "a\x1b[2J\u009b\u202e🦜").replaceAll("│", "")).toBe("a\\u{1b}[2J\\u{9b}\\u{202e}🦜\n");
    expect(subword("count \x1b[2J").stderr).toContain("\\u{1b}[2J: no such file");
  });
});

describe("convert", () => {
  test.each(["out.json", "out.bin", "out.model"])("writes %s with the same ids", (name) => {
    expect(subword(`convert spm.model ${name}`).status).toBe(0);
    expect(Tokenizer.from(read(name)).encode(corpus)).toEqual(spm.encode(corpus));
  });

  test("prints tokenizer.json by default", () => {
    expect(JSON.parse(output("convert --model spm.model"))).toEqual(spm.toJSON());
  });
});

describe("the command line", () => {
  test.each(["", "count", "show", "encode", "decode", "train", "convert"])("%s --help prints the usage", (name) => {
    const stdout = expect.stringContaining(`Usage: subword ${name}`);
    expect(subword(`${name} --help`)).toEqual({ status: 0, stdout, stderr: "" });
  });

  test.each([
    "train --input=a.json --model_prefix=a --model_type=byte-bpe --vocab_size=260",
    "train --input=link --model_prefix=a --model_type=wordpiece",
    "encode -m r50k_base a.json -o link",
    "encode -m spm.model a.json -o spm.model",
    "convert spm.model spm.model",
    "convert . spm.model",
  ])("%j writes over no input", (line) => {
    const cwd = temporaryFolder({ "a.json": "low lower\n", "spm.model": read("spm.model") });
    symlinkSync("a.json", join(cwd, "link"));
    expect(subword(line, { cwd })).toMatchObject({ status: 2, stderr: expect.stringContaining("over an input") });
    expect([`${read("a.json", cwd)}`, read("spm.model", cwd).equals(read("spm.model"))]).toEqual(["low lower\n", true]);
  });

  test.each([
    [Buffer.from("Hello, world", "utf16le"), "probably UTF-16"],
    [Buffer.from("\ufeffHello", "utf16le").swap16(), "probably UTF-16"],
    [gzipSync("Hello"), "gzipped"],
    ["Hello\0", "byte 5 is a NUL"],
  ])("a named file with NULs is refused with the likely cause: %#", (content, cause) => {
    const cwd = temporaryFolder({ "a.txt": content });
    for (const command of ["count", "encode -m r50k_base"]) {
      expect(subword(`${command} a.txt`, { cwd })).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
    }
  });

  test("--version prints the package's", () => {
    const { version } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url)));
    expect(output("--version")).toBe(`${version}\n`);
  });

  test.each([
    ["", 2, "no command"],
    ["tokenise", 2, 'unknown command "tokenise"'],
    ["count --jsn", 2, "unknown option --jsn"],
    ["encode", 2, "--model is needed"],
    ["encode --model --output_format=id", 2, "--model needs a value"],
    ["encode -m spm.model --output_format=ids", 2, "must be one of piece, id"],
    ["train --input=input.txt --model_prefix=m --vocab_size=8k", 2, "must be a number"],
    ["train --input=input.txt --model_prefix=m --split_by_whitespace=false", 2, "only --split_by_whitespace=true"],
    ["train --input=input.txt --model_prefix=nowhere/m", 1, "nowhere/m.model: no such file"],
    ["encode -m missing.model", 1, "missing.model"],
    ["convert r50k_base out.model", 1, "only a SentencePiece model"],
  ])("%j exits with %i", (line, status, message) => {
    expect(subword(line)).toEqual({ status, stdout: "", stderr: expect.stringContaining(message) });
  });
});
