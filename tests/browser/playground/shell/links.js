import { describe, expect, test } from "vitest";
import { BERT, eventually, expected, filesOf, PHONE, SMOL, visit } from "../driver.js";

const { o200k, r50k, texts } = expected;

describe("Links", () => {
  test("a share link brings the state back", async () => {
    const app = await visit();
    await app.paste(texts.markup);
    await app.pick("r50k");
    await eventually(app.ids).toEqual(r50k.markup);
    await app.page.getByLabel("Whitespace").check();
    const link = new URL(await app.copy("Share"));
    expect(link.search).toBe("");

    const other = await visit(link.href);
    await eventually(other.ids).toEqual(r50k.markup);
    expect(await other.page.getByLabel("Whitespace").isChecked()).toBe(true);

    await other.paste("long ".repeat(20_000));
    await other.button("Share").click();
    await eventually(() => other.alert.textContent()).toContain("Shorten the text");
  });

  test("a damaged link keeps what it can, and cannot name a URL to load", async () => {
    const app = await visit({ text: texts.plain, batch: "{", tokenizers: ["http://localhost/tokenizer.json"] });
    await eventually(app.ids).toEqual(o200k.plain);
    expect(await app.alert.textContent()).toContain("tokenizers, batch");
    expect(app.outside).toEqual([]);
  });

  test("markup stays text in every view", async () => {
    const chat = { messages: [{ role: "user", content: texts.markup }], addGenerationPrompt: true };
    const app = await visit({ text: texts.markup, chat, tokenizers: [SMOL, "o200k_base"] });
    const places = {
      Tokens: ".cm-line",
      Inside: ".stages",
      Compare: ".panes",
      Batch: ".matrix",
      Chat: ".prompt .editor",
    };
    for (const [view, place] of Object.entries(places)) {
      await app.show(view);
      await eventually(() => app.page.locator(place).textContent()).toMatch(/<.*img/);
      expect(await app.page.locator("img[src]").count()).toBe(0);
    }
    expect(await app.page.evaluate(() => window.ran)).toBeUndefined();
  });

  test("a link holds a typed corpus, and tells both ends what it leaves out", async () => {
    const app = await visit({ view: "train" });
    await app.paste("my own corpus", app.textbox("Corpus"));
    expect(await app.copy("Share")).toContain("corpus=my+own+corpus");

    await app.drop({ "notes.txt": "private" });
    await app.drop(filesOf(BERT, "vocab.txt"), app.current);
    await eventually(() => app.current.textContent()).toContain("vocab.txt");
    const link = await app.copy("Share");
    expect(await app.message()).toContain("leaves out vocab.txt (local) and the corpus");

    const reader = await visit(link, PHONE);
    await eventually(reader.message).toMatch(/tokenizer from its author’s own files.*corpus that stayed/);
    expect(await reader.isInView(reader.alert)).toBe(true);
  });
});
