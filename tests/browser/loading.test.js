import { readFileSync } from "node:fs";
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
