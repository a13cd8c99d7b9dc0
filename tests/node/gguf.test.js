import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { crc32 } from "node:zlib";
import { Tokenizer } from "subword";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { gguf, vocabularies } from "../support/gguf.js";
import { mockHub } from "../support/mock-hub.js";
import { recorded } from "../support/recorded.js";
import { temporaryFolder } from "../support/temporary.js";

const [{ texts }, ...rows] = recorded("gguf");
const qwen = { ...vocabularies.bytes, pre: "qwen2" };
const failure = (code, message) => expect.objectContaining({ code, message: expect.stringMatching(message) });

test.each(rows.filter((row) => row.base))("$base with $change gives llama.cpp's ids", (row) => {
  const tokenizer = Tokenizer.from(gguf({ ...vocabularies[row.base], ...row.change }));
  const kept = texts.map((text) => text.replace(new RegExp(row.omitted, "gu"), ""));
  for (const each of [tokenizer, Tokenizer.from(tokenizer.toBytes()), Tokenizer.from(tokenizer.toJSON())]) {
    const checksum = (options) => crc32(Uint32Array.from(kept.flatMap((text) => [...each.encode(text, options)])));
    expect([checksum(), checksum({ addSpecialTokens: false, allowedSpecial: "none" })]).toEqual(row.checksums);
  }
});

test("every name in the table opens, and loses no text", () => {
  const source = readFileSync(new URL("../../src/format/gguf/pre_tokenizers.rs", import.meta.url), "utf8");
  const names = [...source.matchAll(/row\(\s*"([^"]+)"/g)].flatMap(([, row]) => row.match(/[^\s\\]+/g));
  expect(names.length).toBeGreaterThan(100);
  const text = " we've 1234567 ünïcödé 文字.\n";
  for (const pre of names) {
    const base = /gemma4|311m|sarvam|domyn-small|mmbert|soprano|whitespace/.test(pre) ? "characters" : "bytes";
    const tokenizer = Tokenizer.from(gguf({ ...vocabularies[base], pre }));
    const decoded = tokenizer.decode(tokenizer.encode(text, { addSpecialTokens: false }));
    if (pre !== "soprano") expect(decoded, pre).toBe(text);
  }
});

test("SentencePiece's control tokens are decoded, unless they are skipped", () => {
  const tokenizer = Tokenizer.from(gguf(vocabularies.sentencepiece));
  const ids = tokenizer.encode("a 🦜</s>");
  expect([tokenizer.decode(ids), tokenizer.decode(ids, { skipSpecialTokens: true })]).toEqual(["<s> a 🦜</s>", "a 🦜"]);
});

test("roles, the context's length and chat templates are read", () => {
  const templates = { "tokenizer.chat_template": "{{ bos_token }}", "tokenizer.chat_template.rag": "{{ 1 }}" };
  const files = Tokenizer.from(gguf({ ...qwen, "llama.context_length": 4096, ...templates })).toFiles();
  const text = (name) => Buffer.from(files[name]).toString();
  expect(JSON.parse(text("tokenizer_config.json"))).toMatchObject({
    bos_token: "<s>",
    eos_token: "</s>",
    model_max_length: 4096,
  });
  const all = Object.keys(files).map(text).join();
  for (const template of Object.values(templates)) expect(all).toContain(template);
});

test.each([
  [{ pre: "qwen99" }, "UNSUPPORTED", /pre-tokenizer "qwen99" is not known/],
  [{ pre: undefined }, "INVALID_FILE", /tokenizer.ggml.pre is missing/],
  [{ model: "rwkv" }, "UNSUPPORTED", /"rwkv" is not supported/],
  [{ model: undefined }, "INVALID_FILE", /has no tokenizer/],
  [{ merges: undefined }, "INVALID_FILE", /merges is missing/],
  [{ token_type: [1] }, "INVALID_FILE", /more tokens than types/],
  [{ add_bos_token: "yes" }, "INVALID_FILE", /add_bos_token has a value of the wrong type/],
])("%o is refused", (change, code, message) => {
  expect(() => Tokenizer.from(gguf({ ...qwen, ...change }))).toThrow(failure(code, message));
});

test("a file that is cut short, or states a length that it cannot hold, is refused", () => {
  const file = gguf(qwen);
  for (let end = 8; end < file.length; end += 499) {
    expect(() => Tokenizer.from(file.subarray(0, end))).toThrow(failure("INVALID_FILE", /ends inside its metadata/));
  }
  const tokens = file.indexOf("ggml.tokens") + "ggml.tokens".length;
  // The number of keys, the first key's length, the number of tokens and the first token's length.
  for (const at of [16, 24, tokens + 8, tokens + 16]) {
    for (const length of [2n ** 27n, 2n ** 32n, 2n ** 64n - 1n]) {
      const damaged = Buffer.from(file);
      damaged.writeBigUInt64LE(length, at);
      expect(() => Tokenizer.from(damaged)).toThrow(failure("INVALID_FILE", /GGUF/));
    }
  }
});

describe("of a large model, only the head is read", () => {
  const MODEL_BYTES = 5 * 2 ** 30;
  const head = gguf({ "general.description": "x".repeat(9e6), ...qwen });
  const ids = Tokenizer.from(head).encode(texts[2]);
  const expectOpens = async (opening) => expect((await opening).encode(texts[2])).toEqual(ids);

  test("from bytes, and from a blob", async () => {
    const model = Buffer.alloc(300 << 20);
    head.copy(model);
    await expectOpens(Tokenizer.from(model));
    await expectOpens(Tokenizer.fromPretrained(URL.createObjectURL(new Blob([head, "weights"])), { cache: false }));
  });

  test("from disk, whatever the file's name or part", async () => {
    const folder = temporaryFolder({ "sha256-0f": head, "one/m-00001-of-00002.gguf": head, "one/mmproj.gguf": "" });
    truncateSync(join(folder, "sha256-0f"), MODEL_BYTES);
    await expectOpens(Tokenizer.fromPretrained(join(folder, "sha256-0f")));
    await expectOpens(Tokenizer.fromPretrained(join(folder, "one/m-00002-of-00002.gguf")));
    await expectOpens(Tokenizer.fromPretrained(join(folder, "one")));

    const cli = fileURLToPath(new URL("../../pkg/node/cli.js", import.meta.url));
    execFileSync(process.execPath, [cli, "convert", "sha256-0f", "tokenizer.json"], { cwd: folder });
    await expectOpens(Tokenizer.from(readFileSync(join(folder, "tokenizer.json"))));
  });

  /** A Hub whose `m.gguf` is `head` and then zeros. It counts the bytes that it sends. */
  async function hubWithModel({ takesRanges, etag = () => '"1"' }) {
    const hub = await mockHub({
      async "m.gguf"(response, { method, headers }) {
        const range = takesRanges && headers.range?.match(/\d+/g).map(Number);
        const [start, end] = range ? [range[0], range[1] + 1] : [0, MODEL_BYTES];
        if (range) response.setHeader("content-range", `bytes ${start}-${end - 1}/${MODEL_BYTES}`);
        response.writeHead(range ? 206 : 200, { "content-length": end - start, etag: etag() });
        for (let at = start; method === "GET" && at < end && !response.destroyed; at += 2 ** 16) {
          const block = Buffer.alloc(2 ** 16);
          head.subarray(at, at + block.length).copy(block);
          hub.sent += block.length;
          await new Promise((resolve) => response.write(block, resolve));
        }
        response.end();
      },
    });
    vi.stubEnv("HF_ENDPOINT", hub.url);
    onTestFinished(() => vi.unstubAllEnvs() && hub.close());
    return Object.assign(hub, { sent: 0 });
  }

  test.each([true, false])("from a server that takes ranges: %s", async (takesRanges) => {
    const [hub, cache] = [await hubWithModel({ takesRanges }), temporaryFolder()];
    const open = () => Tokenizer.fromPretrained("org/model", { file: "m.gguf", cache });
    await expectOpens(open());
    expect(hub.sent).toBeLessThan(takesRanges ? 13e6 : 32e6);
    const sizes = readdirSync(cache, { recursive: true }).map((name) => statSync(join(cache, name)).size);
    expect(Math.max(...sizes) - head.length).toBeLessThan(1000);

    hub.requests.length = 0;
    await expectOpens(open());
    expect(hub.downloads()).toEqual([]);
  });

  test("a repository with one model needs no `file`, and one with several asks for it", async () => {
    const hub = await hubWithModel({ takesRanges: true });
    await expectOpens(Tokenizer.fromPretrained("org/model", { cache: false }));
    hub.files["other.gguf"] = head;
    await expect(Tokenizer.fromPretrained("org/model", { cache: false })).rejects.toThrow(/m\.gguf.*file/);
  });

  test("ranges of two versions are not joined", async () => {
    const hub = await hubWithModel({ takesRanges: true, etag: () => `"${hub.requests.length}"` });
    const opening = Tokenizer.fromPretrained(`${hub.folderUrl}m.gguf`, { cache: false });
    await expect(opening).rejects.toThrow(failure("NETWORK", /not of one file/));
  });
});
