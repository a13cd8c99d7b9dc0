import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { afterAll, beforeEach, expect, test } from "vitest";
import { pkg } from "../../scripts/build/system.js";
import { launchChromium } from "../support/browser.js";
import { hubFile } from "../support/hub.js";
import { mockHub } from "../support/mock-hub.js";
import { recorded } from "../support/recorded.js";
import { serveFolder } from "../support/server.js";

const { model, text, ids } = recorded("loading");
const json = readFileSync(await hubFile(model, "tokenizer.json"));
const browser = await launchChromium();
const site = await serveFolder(pkg);
afterAll(() => Promise.all([browser.close(), site.close()]));

let hub;
let page;
beforeEach(async () => {
  hub = await mockHub({ "tokenizer.json": json });
  page = await browser.newPage();
  await page.goto(`${site.url}package.json`);
  await page.addScriptTag({
    type: "module",
    content: 'import { Tokenizer } from "./web/index.js"; self.Tokenizer = Tokenizer;',
  });
  await page.waitForFunction("self.Tokenizer");
  return () => Promise.all([page.close(), hub.close()]);
});

/** The ids of the recorded text, or the error's code and message. */
const loadInPage = (where, options) =>
  page.evaluate(
    ([where, options, text]) =>
      self.Tokenizer.fromPretrained(where, options).then(
        (tokenizer) => [...tokenizer.encode(text)],
        ({ code, message }) => ({ code, message }),
      ),
    [where, options, text],
  );

test("a model from another origin is downloaded once, and opens with the network down", async () => {
  expect(await loadInPage(hub.folderUrl)).toEqual(ids);
  expect(await loadInPage(hub.folderUrl)).toEqual(ids);
  expect(hub.downloads()).toEqual(["tokenizer.json"]);
  await hub.close();
  expect(await loadInPage(hub.folderUrl)).toEqual(ids);
  expect(await loadInPage(hub.folderUrl, { cache: false })).toMatchObject({ code: "NETWORK" });
});

test("the cache takes the name that it is given", async () => {
  await loadInPage(hub.folderUrl, { cache: "mine" });
  expect(await page.evaluate(() => caches.keys())).toEqual(["mine"]);
});

test("a page without Cache Storage still loads", async () => {
  await page.evaluate(() => delete self.caches);
  expect(await loadInPage(hub.folderUrl)).toEqual(ids);
});

test("a path is relative to the page", async () => {
  expect(await loadInPage("./missing.json")).toEqual({
    code: "NOT_FOUND",
    message: `${site.url}missing.json does not exist`,
  });
});

test("an extension or an app loads its own files, where a missing one fails the fetch", async () => {
  const loaded = await page.evaluate(
    async ([json, text]) => {
      const fetch = async (url) => {
        if (url === "capacitor://localhost/bert/tokenizer.json") return new Response(json);
        throw new TypeError("Failed to fetch");
      };
      return [...(await self.Tokenizer.fromPretrained("capacitor://localhost/bert", { fetch })).encode(text)];
    },
    [`${json}`, text],
  );
  expect(loaded).toEqual(ids);
});

test("a file: page resolves a path beside itself", async () => {
  const entry = join(pkg, "web/index.js");
  const { outputFiles } = await build({ entryPoints: [entry], bundle: true, globalName: "subword", write: false });
  await page.goto(pathToFileURL(join(pkg, "package.json")).href);
  await page.addScriptTag({ content: outputFiles[0].text });
  const loaded = await page.evaluate(
    async ([json, text]) => {
      // Electron lets a page fetch such files, and Chromium does not.
      const fetch = async (url) =>
        url === new URL("bert.json", location.href).href ? new Response(json) : Response.error();
      return [...(await self.subword.Tokenizer.fromPretrained("./bert.json", { fetch })).encode(text)];
    },
    [`${json}`, text],
  );
  expect(loaded).toEqual(ids);
});
