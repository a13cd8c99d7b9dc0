import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "vite";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { readJson, root } from "../../scripts/build/system.js";
import { createApplication, EXPECTED, outputOf } from "../support/application.js";
import { launchChromium } from "../support/browser.js";
import { serveFolder } from "../support/server.js";

const app = await createApplication();
const browser = await launchChromium();
afterAll(() => browser.close().then(app.remove));

const installed = join(app.folder, "node_modules/subword");
const tool = (name, ...args) => app.run(join(root, "node_modules/.bin", name), args);
const node = async (...args) => JSON.parse(await app.run("node", args));

async function pageOutput(folder, page, options) {
  const site = await serveFolder(folder, options);
  onTestFinished(site.close);
  return outputOf(browser, site.url + page);
}

describe("Node", () => {
  const required = 'JSON.stringify(require("./check.cjs").check())';

  test("imports it", async () => expect(await node("print.js")).toEqual(EXPECTED));

  test("requires it", async () => expect(await node("-p", required)).toEqual(EXPECTED));

  test("requires it where ES modules cannot be required", async () => {
    expect(await node("--no-experimental-require-module", "-p", required)).toEqual(EXPECTED);
  });

  test("gives `import` and `require` one class", async () => {
    const script = 'import("subword").then((m) => console.log(m.Tokenizer === require("subword").Tokenizer))';
    expect(await node("-e", script)).toBe(true);
  });

  test("runs its command", async () => {
    expect(await app.run(join(app.folder, "node_modules/.bin/subword"), ["--help"])).toContain("train");
  });

  test("runs it from a server bundle, which carries no files", async () => {
    await tool("esbuild", "print.js", "--bundle", "--platform=node", "--outfile=server/main.cjs");
    expect(await node("server/main.cjs")).toEqual(EXPECTED);
  });
});

describe("TypeScript, with the package's own declarations checked", () => {
  cpSync(join(app.folder, "typed.ts"), join(app.folder, "typed.cts"));
  test.each([
    ["nodenext", "nodenext", "typed.ts"],
    ["nodenext", "nodenext", "typed.cts"],
    ["preserve", "bundler", "typed.ts"],
  ])("%s, %s, %s", async (module, resolution, file) => {
    const flags = ["--noEmit", "--strict", "--target", "es2022", "--module", module, "--moduleResolution", resolution];
    expect(await tool("tsc", ...flags, file)).toBe("");
  });
});

describe("Chromium", () => {
  test("runs a Vite build, which holds only what it imports", async () => {
    const { output } = await build({ root: app.folder, configFile: false, logLevel: "error" });
    expect(await pageOutput(join(app.folder, "dist"), "")).toEqual(EXPECTED);

    const code = output.map((chunk) => chunk.code ?? "").join("");
    // Two engines, the whole and the lite, each have a long string of locals. Their one vocabulary has four.
    expect(code.match(/new WebAssembly\.Module\([\w$]+\(/g)).toHaveLength(2);
    expect(code.match(/[^"'`]{20000,}/g)).toHaveLength(2 + 4);
  });

  test("runs it from a plain script tag", async () => {
    expect(await pageOutput(app.folder, "plain.html")).toEqual(EXPECTED);
  });

  test("names 'wasm-unsafe-eval' when the page's policy blocks wasm, and that is enough", async () => {
    const under = (sources) =>
      pageOutput(app.folder, "plain.html", { headers: { "content-security-policy": `script-src ${sources}` } });
    expect(await under("'self' 'unsafe-inline'")).toEqual({
      code: "WASM_UNAVAILABLE",
      message: expect.stringContaining("'wasm-unsafe-eval'"),
    });
    expect(await under("'self' 'unsafe-inline' 'wasm-unsafe-eval'")).toEqual(EXPECTED);
  });
});

describe("the tarball", () => {
  test("passes publint", async () => {
    expect(await tool("publint", "run", app.tarball, "--strict", "--level", "warning")).toContain("All good");
  });

  test("passes attw", async () => {
    expect(await tool("attw", app.tarball, "--no-definitely-typed")).toContain("No problems found");
  });

  test("has no install script and no dependencies", () => {
    expect(Object.keys(readJson(join(installed, "package.json")))).not.toContain("scripts");
    expect(readdirSync(join(app.folder, "node_modules")).filter((name) => !name.startsWith("."))).toEqual(["subword"]);
  });

  test("carries the licences of what it bundles", () => {
    const notice = readFileSync(join(installed, "THIRD-PARTY-LICENSES.md"), "utf8");
    for (const name of ["OpenAI", "Unicode", "minijinja", "wasm-bindgen", "hashbrown"]) {
      expect(notice).toMatch(new RegExp(`^## .*${name}`, "m"));
    }
    expect(readFileSync(join(installed, "LICENSE"), "utf8")).toContain("MIT License");
  });

  test("keeps the doc comments in its types", () => {
    expect(readFileSync(join(installed, "types/openai.d.ts"), "utf8")).toMatch(
      /\*\/\nexport declare function encodingForModel/,
    );
  });
});
