// Runs each ```js block of the README and the docs by itself, as a module in an empty folder.
// A line `expression; // => value` is checked. A block that cannot run here is fenced ```js no-run.
import { execFile } from "node:child_process";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { root } from "../../scripts/build/system.js";
import { temporaryFolder } from "../support/temporary.js";

const BLOCK = /^```js\r?\n(.*?)^```/gms;
const CLAIM = /^([ \t]*)(?:(?:const|let) (\w+) = )?(.+?);[ \t]*\/\/ => (.+)$/gm;

/** On one line, so that errors have the block's own line numbers. Typed arrays compare as arrays. */
const PRELUDE = `import { deepStrictEqual as $equal } from "node:assert";
  const $plain = (v) => ArrayBuffer.isView(v) || Array.isArray(v) ? Array.from(v, $plain)
    : v?.constructor === Object ? Object.fromEntries(Object.entries(v).map(([k, x]) => [k, $plain(x)])) : v;
  const $check = (actual, expected) => ($equal($plain(actual), expected), actual);`.replaceAll("\n", "");

function run(code) {
  const checked = code.replace(
    CLAIM,
    (_, indent, name, actual, expected) => `${indent}${name ? `let ${name} = ` : ""}$check(${actual}, ${expected});`,
  );
  const folder = temporaryFolder({ "example.mjs": PRELUDE + checked });
  symlinkSync(join(root, "node_modules"), join(folder, "node_modules"), "junction");
  return promisify(execFile)(process.execPath, ["example.mjs"], { cwd: folder, timeout: 100_000 });
}

const pages = [...readdirSync(root), ...readdirSync(join(root, "docs")).map((name) => `docs/${name}`)];
const examples = pages
  .filter((page) => page.endsWith(".md"))
  .flatMap((page) => {
    const text = readFileSync(join(root, page), "utf8");
    const lineOf = (index) => text.slice(0, index).split("\n").length;
    return [...text.matchAll(BLOCK)].map((block) => [`${page}:${lineOf(block.index)}`, block[1]]);
  });

test.for(examples)("the example at %s runs", async ([, code]) => {
  await run(code);
});

test("a wrong claim fails", async () => {
  await run("const ids = Uint8Array.of(1, 2); // => [1, 2]\n({ ids }); // => { ids: [1, 2] }");
  await expect(run("1 + 1; // => 3")).rejects.toThrow("2 !== 3");
});
