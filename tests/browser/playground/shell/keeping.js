import { describe, expect, test } from "vitest";
import { BERT, eventually, expected, filesOf, hub, visit } from "../driver.js";

const { bert, o200k, r50k, texts } = expected;

describe("Keeping the work", () => {
  test("through a reload, also after Share, with a dropped tokenizer and the theme", async () => {
    const app = await visit({ text: texts.award });
    await app.copy("Share");
    await app.paste(texts.plain);
    await app.drop(filesOf(BERT, "vocab.txt"));
    await eventually(app.ids).toEqual(bert.plain);
    await app.button("Switch between light and dark").click();
    expect(app.page.url()).not.toContain("award");

    await app.page.reload();
    await eventually(app.ids).toEqual(bert.plain);
    expect(await app.page.locator("html").evaluate((html) => getComputedStyle(html).colorScheme)).toBe("dark");
    expect(hub.requests).toEqual([]);
  });

  test("Back returns to the last view, and undoes an opened link", async () => {
    const app = await visit();
    const title = () => app.page.locator("h1").textContent();
    await app.paste(texts.award);
    await app.show("Batch");
    await eventually(title).toBe("Make a batch");
    await app.paste(texts.plain);
    await app.back();
    await eventually(app.ids).toEqual(o200k.plain);

    await app.follow({ text: texts.number, tokenizers: ["r50k_base"] });
    await eventually(app.ids).toEqual(r50k.number);
    await app.page.reload();
    await eventually(app.ids).toEqual(r50k.number);
    await app.back();
    await eventually(app.ids).toEqual(o200k.plain);
  });

  test("undo outlives a view", async () => {
    const app = await visit({ text: texts.plain });
    await app.button("Code").click();
    await app.show("Compare");
    await app.button("Add a tokenizer").waitFor();
    await app.page.keyboard.press("ControlOrMeta+z");
    await eventually(app.text).toBe(texts.plain);
    await app.page.keyboard.press("ControlOrMeta+Shift+z");
    await eventually(app.text).toContain("def most_common_pair");
  });

  test("says so when the tab's storage is full, and has the browser ask before leaving", async () => {
    const fill = () =>
      (Storage.prototype.setItem = () => {
        throw new DOMException("full", "QuotaExceededError");
      });
    const app = await visit();
    const asks = () => app.page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
    await app.paste(texts.award);
    expect(await asks()).toBe(false);
    await app.page.evaluate(fill);
    await app.paste(texts.plain);
    await eventually(app.message).toContain("A reload would lose");
    expect(await asks()).toBe(true);
  });
});
