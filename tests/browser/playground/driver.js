// Opens the built playground in Chromium, and reads it as a user would.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { launchChromium } from "../../support/browser.js";
import { hubFolder } from "../../support/hub.js";
import { serveSite } from "./site.js";

export const BERT = "google-bert/bert-base-uncased";
export const SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct";

/** The local folder of each model that the stand-in Hub has. */
export const models = {};

let site;
let browser;

beforeAll(async () => {
  [site, browser, models[BERT], models[SMOL]] = await Promise.all([
    serveSite(),
    launchChromium(),
    hubFolder(BERT),
    hubFolder(SMOL),
  ]);
});

afterAll(() => Promise.all([browser?.close(), site?.close()]));

/** Retries an assertion until the worker's answer is on the page. */
export const eventually = (read) => expect.poll(read, { timeout: 30_000, interval: 25 });

/** Opens a link with these settings, in a fresh profile. An uncaught error fails the test. */
export async function visit(settings = {}, { before, ...contextOptions } = {}) {
  const context = await browser.newContext({
    viewport: { width: 1440, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
    ...contextOptions,
  });
  const page = await context.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  onTestFinished(async () => {
    await context.close();
    expect(errors).toEqual([]);
  });

  const driver = new Driver(page);
  await context.route(
    (url) => !url.href.startsWith(site.url),
    (route) => driver.answerAsHub(route),
  );
  await before?.(page);
  const fields = Object.entries(settings).map(([name, value]) => [
    name,
    typeof value === "string" ? value : JSON.stringify(value),
  ]);
  await page.goto(`${site.url}#${new URLSearchParams(fields)}`);
  return driver;
}

class Driver {
  /** Every request that went anywhere but to the site. */
  outside = [];
  /** The Hub answers once this settles. */
  hubIsReady = Promise.resolve();

  constructor(page) {
    this.page = page;
    this.editor = page.getByRole("textbox", { name: "Text to tokenize" });
    this.current = page.getByRole("button", { name: /^Tokenizer:/ });
    this.alert = page.getByRole("alert");
  }

  async answerAsHub(route) {
    const url = route.request().url();
    this.outside.push(url);
    await this.hubIsReady;
    const [, model, name] = url.match(/^https:\/\/huggingface\.co\/(.+)\/resolve\/main\/(.+)$/) ?? [];
    const headers = { "access-control-allow-origin": "*", "access-control-expose-headers": "*" };
    if (!models[model]) return route.fulfill({ status: 401, headers: { ...headers, "x-error-code": "RepoNotFound" } });
    const path = join(models[model], name);
    return route.fulfill(existsSync(path) ? { path, headers } : { status: 404, headers });
  }

  button = (name) => this.page.getByRole("button", { name, exact: true });
  panel = (name) => this.page.getByRole("region", { name, exact: true });

  ids = async () => (await this.page.locator(".id-grid data").allTextContents()).map(Number);
  tokens = (within = this.editor) => within.locator(".token:not(.line-break)").allTextContents();
  selectedId = async () =>
    Number(await this.page.getByRole("option", { selected: true }).locator("data").textContent());

  /** The description of `term` in a list of figures or facts. */
  value = (term) => this.page.locator(`dt:text-is("${term}") + dd`).textContent();

  batch = () =>
    this.page.getByRole("row").evaluateAll((rows) => {
      const read = (selector) =>
        rows.map((row) => [...row.querySelectorAll(selector)].map((cell) => +cell.textContent));
      return { ids: read("data"), mask: read("b") };
    });

  /** Presses a button that copies, and gives what it copied. */
  async copy(name) {
    await this.button(name).click();
    await this.button("Copied").waitFor();
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** Replaces the main text through the clipboard. */
  async paste(text) {
    await this.page.evaluate((content) => navigator.clipboard.writeText(content), text);
    await this.editor.press("ControlOrMeta+a");
    await this.editor.press("ControlOrMeta+v");
  }

  /** Picks the first match for `search` with the keyboard alone. */
  async pick(search, opener = this.current) {
    await opener.press("Enter");
    await this.page.getByRole("combobox", { name: /^Search/ }).fill(search);
    await this.page.keyboard.press("Enter");
  }

  /** Drops files, given as names and texts, on the first editor. */
  async drop(files) {
    const dataTransfer = await this.page.evaluateHandle((entries) => {
      const transfer = new DataTransfer();
      for (const [name, content] of entries) transfer.items.add(new File([content], name));
      return transfer;
    }, Object.entries(files));
    await this.page.locator(".cm-content").first().dispatchEvent("drop", { dataTransfer });
  }
}
