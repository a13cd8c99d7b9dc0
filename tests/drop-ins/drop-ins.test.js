// The packed drop-ins beside the packages that they replace, and the recipes whose frameworks are light.
import { cpSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import fc from "fast-check";
import { build } from "vite";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { readJson, root } from "../../scripts/build/system.js";
import { outputOf } from "../support/application.js";
import { launchChromium } from "../support/browser.js";
import { declarationLines } from "../support/declarations.js";
import { createApplication } from "../support/drop-ins.js";
import { hubFile } from "../support/hub.js";
import { serveFolder } from "../support/server.js";

const app = await createApplication({ "@langchain/core": "1.5.7", "@langchain/textsplitters": "1.0.2", ai: "7.1.24" });
afterAll(app.remove);
const require = createRequire(join(app.folder, "main.js"));
const both = (entry) => Promise.all([app.use(entry), app.use(`original-${entry}`)]);
const [js, wasm] = [await both("js-tiktoken"), await both("tiktoken")];

/** Calls `work` on ours and on the original, which must give the same or throw the same. */
function same(pair, work) {
  const [ours, theirs] = pair.map((each) => {
    try {
      return work(each);
    } catch (error) {
      return `throws ${error.message}`;
    }
  });
  expect(ours).toStrictEqual(theirs);
}

const manual = readFileSync(join(root, "docs/api.md"), "utf8");
const DOCUMENTS = [manual, declarationLines("fra", "rus", "cmn_hans", "hin", "tha").slice(0, 400).join("\n")];
const PIECES = [
  ...["the", " Cat", "I'LL", "'s", "'ſ", "camelCase", "1234567", " ", "   ", "\t", "\n", "\r\n", "/", "#", ".", "_"],
  ...[
    "\ufeff",
    "\x85",
    "\xa0",
    "\u2028",
    "\0",
    "猫",
    "e\u0301",
    "🦜",
    "\ud83d",
    "٣",
    "<|endoftext|>",
    "<|x|>",
    "<|x|>y",
  ],
];
const texts = fc.array(fc.constantFrom(...PIECES), { maxLength: 12 }).map((pieces) => pieces.join(""));
const choices = fc.constantFrom(
  [],
  ["all"],
  [[], []],
  [["<|x|>"], []],
  [["<|endoftext|>"]],
  [[], ["the"]],
  ["all", "all"],
);
const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 3, numRuns: 400 });
const ENCODINGS = ["gpt2", "p50k_edit", "cl100k_base", "o200k_base"];
// An ordinary token has this id in o200k_base.
const EXTRA = { "<|x|>": 100264 };

describe.each([
  ["js-tiktoken", /^\.\/ranks/],
  ["tiktoken", /^\.\/encoders|json$/],
])("%s has every entry", (name, isData) => {
  const entries = Object.keys(readJson(join(app.folder, `node_modules/original-${name}/package.json`)).exports);
  test.each(entries.filter((entry) => !entry.includes("?")))("%s", async (entry) => {
    const specifiers = [name, `original-${name}`].map((each) => each + entry.slice(1));
    if (entry.endsWith(".wasm"))
      return expect(WebAssembly.validate(readFileSync(require.resolve(specifiers[0])))).toBe(true);
    const shape = (module) =>
      isData.test(entry)
        ? module
        : Object.keys(module)
            .filter((key) => !key.startsWith("_"))
            .sort();
    same(specifiers, (specifier) => shape(require(specifier)));
    if (entry.endsWith(".json")) return;
    const [ours, theirs] = await Promise.all(specifiers.map(app.use));
    if (isData.test(entry)) expect(ours.default).toStrictEqual(theirs.default);
    else expect(Object.keys(ours)).toEqual(expect.arrayContaining(shape(theirs)));
  });
});

test("models have the same encodings, and unknown names the same errors", () => {
  for (const model of [
    ...Object.keys(require("original-tiktoken/model_to_encoding.json")),
    "gpt-4o-x",
    "constructor",
  ]) {
    same(js, (each) => each.getEncodingNameForModel(model));
    same(wasm, (each) => each.get_encoding_name_for_model(model));
  }
  same(js, (each) => each.getEncoding("constructor"));
  same(wasm, (each) => each.get_encoding("constructor"));
  same(wasm, (each) => each.encoding_for_model("gpt2").name);
});

describe("js-tiktoken", () => {
  const agree = (pair) =>
    holds(texts, choices, (text, rest) => {
      same(pair, (each) => each.encode(text, ...rest));
      same(pair, (each) => each.decode([...pair[1].encode(text, "all"), ...rest.map((_, i) => [-1, 999_999][i])]));
    });

  test.each(ENCODINGS)("%s gives the same ids, text and errors", (name) => {
    const pair = js.map((each) => each.getEncoding(name, EXTRA));
    agree(pair);
    for (const text of DOCUMENTS) same(pair, (each) => each.encode(text, [], []));
  });

  test.each([String.raw`\w+|\d|\s+\b|[^\w\s]`, String.raw`.{1,3}|[\S[]`])(
    "reads custom ranks, split by %s",
    (pat_str) => {
      const bytes = Array.from({ length: 256 }, (_, byte) => btoa(String.fromCharCode(255 - byte)));
      const bpe_ranks = `a 0 ${bytes.join(" ")}\nb 300 ${["he", "the", "  ", "at", " C"].map(btoa).join(" ")}\n`;
      agree(js.map((each) => new each.Tiktoken({ pat_str, special_tokens: EXTRA, bpe_ranks })));
    },
  );
});

describe("tiktoken", () => {
  test.each(ENCODINGS)("%s gives the same ids, bytes and errors", (name) => {
    const pair = wasm.map((each) => each.get_encoding(name, EXTRA));
    holds(texts, choices, (text, rest) => {
      same(pair, (each) => each.encode(text, ...rest));
      same(pair, (each) => each.encode_ordinary(text));
      same(pair, (each) => each.decode(pair[1].encode(text, "all")));
    });
    for (const text of DOCUMENTS) same(pair, (each) => each.encode_ordinary(text));
    same(pair, (each) => each.encode("a", "some"));
    for (const each of pair) each.free();
    same(pair, (each) => each.encode("a"));
  });

  test("searches the vocabulary alike", () => {
    const pair = wasm.map((each) => each.get_encoding("gpt2"));
    same(pair, (each) => `${each.token_byte_values().join(";")}`);
    for (const id of [0, 128, 262, 50256])
      same(pair, (each) => each.encode_single_token(each.decode_single_token_bytes(id)));
    for (const text of ["hello fanta", "a \n\n ", "to 猫", "x<|endoftext|>", "", "a.\u2003"]) {
      // The original's completions come in no order.
      same(pair, (each) =>
        each.encode_with_unstable(text, "all").map((part, at) => (at ? part.map(String).sort() : part)),
      );
    }
    expect(() => pair[0].decode(Uint32Array.of(60_000))).toThrow("60000 not found");
  });

  test("loads GPT-2's two files into the same ranks", async () => {
    const read = async (url) =>
      readFileSync(await hubFile("openai-community/gpt2", url.endsWith(".bpe") ? "merges.txt" : "vocab.json"), "utf8");
    const { gpt2 } = require("tiktoken/registry.json");
    const [ours, theirs] = await Promise.all((await both("tiktoken/load")).map(({ load }) => load(gpt2, read)));
    expect(ours).toStrictEqual(theirs);
    same(wasm, (each) => new each.Tiktoken(ours.bpe_ranks, ours.special_tokens, ours.pat_str).encode(manual, "all"));
  });

  test("refuses calls before init", async () => {
    await expect(app.run("node", "-e", 'require("tiktoken/init").get_encoding("gpt2")')).rejects.toThrow("initialized");
  });
});

describe("an application", () => {
  const HELLO = [
    [31373, 995],
    [15339, 1917],
  ];
  const tool = (name, ...args) => app.run(join(root, "node_modules/.bin", name), ...args);

  test.each([
    ["nodenext", "nodenext", "typed.ts"],
    ["nodenext", "nodenext", "typed.cts"],
    ["preserve", "bundler", "typed.ts"],
  ])("keeps its types: %s, %s, %s", async (module, resolution, file) => {
    cpSync(join(app.folder, "typed.ts"), join(app.folder, "typed.cts"));
    const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", module, "--moduleResolution", resolution];
    expect(await tool("tsc", ...flags, file)).toBe("");
  });

  test("runs from a server bundle", async () => {
    await tool("esbuild", "lite.js", "--bundle", "--platform=node", "--outfile=server.cjs");
    expect(JSON.parse(await app.run("node", "server.cjs"))).toEqual(HELLO);
  });

  test("runs in a page, which holds only the encodings that it imports", async () => {
    const { output } = await build({ root: app.folder, configFile: false, logLevel: "error" });
    expect(
      output
        .map((chunk) => chunk.code ?? "")
        .join("")
        .match(/! 0 IQ==/g),
    ).toHaveLength(2);
    const [browser, site] = await Promise.all([launchChromium(), serveFolder(join(app.folder, "dist"))]);
    onTestFinished(() => Promise.all([browser.close(), site.close()]));
    expect(await outputOf(browser, site.url)).toEqual(HELLO);
  });

  test("splits by tokens in an unchanged LangChain, which fetches the ranks", async () => {
    const ranks = JSON.stringify(require("original-js-tiktoken/ranks/cl100k_base"));
    vi.stubGlobal("fetch", async () => new Response(ranks));
    onTestFinished(vi.unstubAllGlobals);
    const { TokenTextSplitter } = await app.use("@langchain/textsplitters");
    const options = { encodingName: "cl100k_base", chunkSize: 50, chunkOverlap: 5, disallowedSpecial: [] };
    const [ours, theirs] = [new TokenTextSplitter(options), new TokenTextSplitter(options)];
    theirs.tokenizer = js[1].getEncoding("cl100k_base");
    for (const text of DOCUMENTS) expect(await ours.splitText(text)).toEqual(await theirs.splitText(text));
    expect(ours.tokenizer).toBeInstanceOf(js[0].Tiktoken);
  });
});

describe("the recipe for", () => {
  test("a LangChain splitter makes documents within the budget", async () => {
    const { MarkdownSplitter } = await app.recipe("A LangChain splitter");
    const documents = await new MarkdownSplitter({ chunkSize: 200, chunkOverlap: 0 }).createDocuments([manual]);
    const [parts, original] = [documents.map(({ pageContent }) => pageContent), js[1].getEncoding("cl100k_base")];
    expect(parts.join("")).toBe(manual);
    expect(Math.max(...parts.map((part) => original.encode(part, [], []).length))).toBeLessThanOrEqual(200);
  });

  test("an AI SDK chat drops old turns, and meters the reply", async () => {
    const { reply } = await app.recipe("An AI SDK chat");
    const { MockLanguageModelV3, convertArrayToReadableStream } = await app.use("ai/test");
    const deltas = ["At fi", "ve past tw", "elve."];
    const parts = [
      { type: "text-start" },
      ...deltas.map((delta) => ({ type: "text-delta", delta })),
      { type: "text-end" },
    ];
    const stream = convertArrayToReadableStream(parts.map((part) => ({ id: "1", ...part })));
    const model = new MockLanguageModelV3({ doStream: async () => ({ stream }) });
    const history = [manual, "Yes.", "And low tide?"].map((content, at) => ({
      role: at % 2 ? "assistant" : "user",
      content,
    }));
    const [readings, said] = [[], []];
    const options = { window: 200, maxOutputTokens: 50, meter: (used) => readings.push(used) };
    for await (const text of reply(model, history, options)) said.push(text);

    expect([said, model.doStreamCalls[0].prompt.length]).toEqual([deltas, 1]);
    expect(readings.at(-1) - readings[0]).toBe(js[1].getEncoding("o200k_base").encode(deltas.join("")).length);
  });
});
