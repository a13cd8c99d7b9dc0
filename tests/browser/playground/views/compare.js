import { describe, expect, test } from "vitest";
import { BERT, eventually, expected, filesOf, hub, T5, visit } from "../driver.js";

const { bert, o200k, r50k, texts } = expected;

describe("Compare", () => {
  const names = (app) => app.page.locator(".panes h2").allTextContents();

  test("charts the counts, and marks where tokenizers differ", async () => {
    const app = await visit({ view: "compare", text: texts.number });
    const counts = async () => (await app.page.locator(".chart strong").allTextContents()).map(Number);
    const marked = (name) => app.panel(name).locator(".token:not(.tint-muted)").allTextContents();
    await eventually(counts).toEqual([o200k.number.length, r50k.number.length]);
    expect(await marked("o200k_base")).toEqual([" ", "456", "7"]);
    expect(await marked("r50k_base")).toEqual(["45", "67"]);

    await app.pick("bert-base-uncased", app.button("Add a tokenizer"));
    await eventually(counts).toEqual([o200k, r50k, bert].map(({ number }) => number.length));
    await app.button("Remove r50k_base").click();
    await eventually(counts).toEqual([o200k.number.length, bert.number.length]);
    await eventually(app.focused).toBe("Replace o200k_base");
  });

  test("shows unknown tokens, and ranks no tokenizer that loses text", async () => {
    const app = await visit({ view: "compare", text: texts.chinese, tokenizers: ["r50k_base", T5, "o200k_base"] });
    const ranks = () => app.page.locator(".chart small").allTextContents();
    await eventually(ranks).toEqual([expect.stringMatching(/^\+/), "loses text: 1 unknown", "fewest"]);
    expect((await app.panel(T5).locator(".tint-unknown").allTextContents()).join("")).toBe(texts.chinese);

    // With no unknown token, a BPE leaves out what it cannot spell.
    const model = { type: "BPE", vocab: { a: 0 }, merges: [] };
    await app.drop({ "a.json": JSON.stringify({ model }) }, app.button("Add a tokenizer"));
    await eventually(async () => (await ranks()).slice(2)).toEqual(["fewest", "loses text"]);
  });

  test("puts each download in its own place, whatever happens meanwhile", async () => {
    const app = await visit({ view: "compare", tokenizers: ["r50k_base", "p50k_base", "p50k_edit"] });
    const releases = [hub.hold(BERT), hub.hold(T5)];
    await app.pick(BERT, app.button("Replace p50k_base"));
    await app.pick(T5, app.button("Add a tokenizer"));
    await app.button("Remove r50k_base").click();
    await app.pick("cl100k", app.button("Add a tokenizer"));
    await eventually(() => names(app)).toEqual(["p50k_base", "p50k_edit", "cl100k_base"]);
    for (const release of releases) release();
    await eventually(() => names(app)).toEqual([BERT, "p50k_edit", "cl100k_base", T5]);
  });

  test("adds or replaces, by where a file is dropped", async () => {
    const app = await visit({ view: "compare", tokenizers: ["r50k_base", "p50k_base"] });
    await app.button("Add a tokenizer").click();
    await app.drop(filesOf(BERT, "vocab.txt"), app.page.getByRole("dialog"));
    await eventually(() => names(app)).toEqual(["r50k_base", "p50k_base", "vocab.txt (local)"]);
    await app.drop(filesOf(T5, "spiece.model"), app.textbox("Tokens of p50k_base"));
    await eventually(() => names(app)).toEqual(["r50k_base", "spiece.model (local)", "vocab.txt (local)"]);
  });
});
