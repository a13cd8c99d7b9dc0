// What a visitor waits for: the download, and the time from `import()` to a first count in a new Chromium.
import { promisify } from "node:util";
import { brotliCompress } from "node:zlib";
import { build } from "esbuild";
import { root } from "../../scripts/build/system.js";
import { launchChromium } from "../../tests/support/browser.js";
import { serve } from "../../tests/support/server.js";
import { duration, table } from "../measure.mjs";
import { speeches } from "../texts.mjs";

const ENCODINGS = ["o200k_base", "cl100k_base", "r50k_base"];
const ENTRIES = ["subword", "subword/chat", "subword/train"];

const ours = (entry) => `import t from "${entry}"; export const count = (text) => t.count(text);`;
const COUNTERS = {
  "`subword/lite/…`": (encoding) => ours(`subword/lite/${encoding}`),
  "`subword/…`": (encoding) => ours(`subword/${encoding}`),
  "gpt-tokenizer": (encoding) => `export { countTokens as count } from "gpt-tokenizer/encoding/${encoding}";`,
};

/** A module as a site serves it: bundled, minified and compressed. */
async function asServed(contents) {
  const stdin = { contents, resolveDir: root };
  const { outputFiles } = await build({ stdin, bundle: true, minify: true, format: "esm", write: false });
  return promisify(brotliCompress)(outputFiles[0].contents);
}

const size = (bytes) => `${Math.round(bytes / 1000)} kB`;

async function visit(script, text) {
  const site = await serve(({ url }, response) =>
    url === "/counter.js"
      ? response.writeHead(200, { "content-type": "text/javascript", "content-encoding": "br" }).end(script)
      : response.writeHead(200, { "content-type": "text/html" }).end("<!doctype html>"),
  );
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await page.goto(site.url);
    // A new browser is busy with itself at first.
    await page.waitForTimeout(500);
    return await page.evaluate(async (text) => {
      const start = performance.now();
      const tokens = (await import("/counter.js")).count(text);
      return { tokens, ms: performance.now() - start };
    }, text);
  } finally {
    await browser.close().finally(site.close);
  }
}

/** A cell for each counter. They take turns, so that a busy spell of the machine slows them alike. */
async function column(encoding, rounds) {
  const text = speeches(2000);
  const scripts = await Promise.all(Object.values(COUNTERS).map((source) => asServed(source(encoding))));
  const [best, counts] = [scripts.map(() => Number.POSITIVE_INFINITY), new Set()];
  for (let round = 0; round < rounds; round++) {
    for (const [index, script] of scripts.entries()) {
      const { tokens, ms } = await visit(script, text);
      best[index] = Math.min(best[index], ms);
      counts.add(tokens);
    }
  }
  if (counts.size > 1) throw new Error(`The counts of ${encoding} differ: ${[...counts].join(", ")}.`);
  return Object.keys(COUNTERS).map((name, index) => ({ name, ms: best[index], bytes: scripts[index].length }));
}

/** Where an entry of ours is slower or larger than the rival, which is the last of a column. */
function lossesIn(cells, encoding) {
  const rival = cells.at(-1);
  return cells.flatMap(({ name, ms, bytes }) => {
    const faults = [
      ms > rival.ms && `takes ${duration(ms)} to a first count, against ${duration(rival.ms)}`,
      bytes > rival.bytes && `is ${size(bytes)}, against ${size(rival.bytes)}`,
    ].filter(Boolean);
    return faults.length ? `${name.replace("…", encoding)} ${faults.join(", and ")} for ${rival.name}.` : [];
  });
}

export async function measure({ rounds }) {
  const columns = [];
  for (const encoding of ENCODINGS) columns.push(await column(encoding, 3 * rounds));
  const show = ({ ms, bytes }) => `${duration(ms)}, ${size(bytes)}`;
  const rows = Object.keys(COUNTERS).map((name, index) => [name, ...columns.map((cells) => show(cells[index]))]);

  const sizes = [];
  for (const entry of ENTRIES) {
    const imports = [...new Set(["subword", entry])].map((name) => `export * from "${name}";`);
    const { length } = await asServed(imports.join(""));
    sizes.push(`${size(length)}${entry === "subword" ? "" : ` with \`${entry}\``}`);
  }
  const counts = table([["First count in Chromium, and size under Brotli", ...ENCODINGS], ...rows]);
  const tables = `${counts}\n\nWith no vocabulary, all of \`subword\` is ${new Intl.ListFormat("en").format(sizes)}.`;
  return { tables, headline: tables, losses: columns.flatMap((cells, index) => lossesIn(cells, ENCODINGS[index])) };
}
