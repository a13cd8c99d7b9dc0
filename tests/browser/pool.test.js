// The pool and decoding in a page that Vite builds with no configuration, served without cross-origin isolation.
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "vite";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { root } from "../../scripts/build/system.js";
import { launchChromium } from "../support/browser.js";
import { serveFolder } from "../support/server.js";

const APP = `import tokenizer from "subword/r50k_base";
  import { createPool } from "subword/pool";
  Object.assign(window, { tokenizer, createPool });`;

const folder = mkdtempSync(join(tmpdir(), "subword-"));
let browser;

beforeAll(async () => {
  writeFileSync(join(folder, "index.html"), '<script type="module" src="./app.js"></script>');
  writeFileSync(join(folder, "app.js"), APP);
  symlinkSync(join(root, "node_modules"), join(folder, "node_modules"), "junction");
  await build({ root: folder, configFile: false, logLevel: "error" });
  browser = await launchChromium();
});

afterAll(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

async function openPage(headers) {
  const server = await serveFolder(join(folder, "dist"), { headers });
  onTestFinished(server.close);
  const page = await browser.newPage();
  await page.goto(server.url);
  return page;
}

test("workers give the tokenizer's own batch, which decodes to the texts", async () => {
  const texts = Array.from({ length: 300 }, (_, i) => `\ufeffRow ${i} has 猫 and 🦜. `.repeat(i >> 3));
  const page = await openPage();
  const { isolated, pooled, own, decoded } = await page.evaluate(async (texts) => {
    const pool = await createPool(tokenizer, { workers: 2 });
    const batch = await pool.encodeBatch(texts, { padding: true }).finally(pool.close);
    return {
      isolated: crossOriginIsolated,
      pooled: batch.ids.join(),
      own: tokenizer.encodeBatch(texts, { padding: true }).ids.join(),
      decoded: tokenizer.decodeBatch(batch, { skipSpecialTokens: true }),
    };
  }, texts);
  expect([isolated, pooled === own]).toEqual([false, true]);
  expect(decoded).toEqual(texts);
});

test("a page whose policy blocks workers is told what to allow", async () => {
  const page = await openPage({ "content-security-policy": "worker-src 'self'" });
  const error = await page.evaluate(() => createPool(tokenizer).catch(({ code, message }) => ({ code, message })));
  expect(error).toEqual({ code: "WORKER_FAILED", message: expect.stringContaining("blob:") });
});
