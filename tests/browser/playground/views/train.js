import { describe, expect, test } from "vitest";
import { BERT, eventually, expected, filesOf, PHONE, visit } from "../driver.js";

const { r50k, texts } = expected;

describe("Train", () => {
  const CORPUS = "zyxwv zyxwv qrs ガイド\n".repeat(200);
  const size = (app) => app.value("Tokens in the vocabulary");

  test("keeps the last result through a double click, a failure, Cancel and a reload", async () => {
    // A corpus this small trains at once, so the trainer is made deaf to leave time to cancel.
    const deafen = () => (Worker.prototype.postMessage = () => {});
    const app = await visit({ view: "train", text: "zyxwv zyxwv", corpus: CORPUS });
    await app.button("Start training").dblclick();
    const trained = await size(app);

    await app.type("Vocabulary size", "2");
    await app.button("Start training").click();
    await eventually(app.message).toContain("the minimum is");
    await app.type("Vocabulary size", "999999");
    await app.page.getByText("from 1 to 262,144").waitFor();
    await app.type("Vocabulary size", "300");

    await app.page.evaluate(deafen);
    await app.button("Start training").click();
    await app.button("Cancel").click();
    await eventually(app.message).toContain("The last result is kept");
    expect(await size(app)).toBe(trained);

    await app.page.reload();
    expect(await size(app)).toBe(trained);
    await app.button("Try it").click();
    await eventually(app.tokens).toEqual(["zyxwv", " zyxwv"]);
  });

  test.each(["Word", "Unigram"])("each download of a %s tokenizer reopens alike", async (kind) => {
    const app = await visit({ view: "train", text: "unseen words ｶﾞｲﾄﾞ qrs", corpus: CORPUS });
    await app.field(kind).check();
    await app.button("Start training").click();
    const files = {};
    for (const name of ["tokenizer.json", "tokenizer.model", "tokenizer.subword"]) {
      files[name] = await app.download(name);
    }
    await app.button("Try it").click();
    await eventually(app.ids).not.toEqual([]);
    const ids = await app.ids();
    for (const [name, content] of Object.entries(files)) {
      await app.pick("r50k");
      await eventually(app.ids).not.toEqual(ids);
      await app.drop({ [name]: content });
      await eventually(app.ids).toEqual(ids);
    }
  });

  test("refuses a corpus that is not UTF-8 text, by the file's name", async () => {
    const app = await visit({ view: "train" });
    const files = {
      "picture.png": Buffer.from("89504e470d0a1a0a0000000d49484452", "hex"),
      "marked.txt": Buffer.from("\ufeffsome words", "utf16le"),
      "unmarked.txt": Buffer.from("some words", "utf16le"),
    };
    for (const [name, content] of Object.entries(files)) {
      await app.drop({ "fine.txt": CORPUS, [name]: content });
      await app.page.getByText(name).waitFor();
      await app.button("Start training").click();
      await eventually(app.message).toContain(`${name} is not UTF-8 text`);
    }
  });

  test("keeps the controls near with many files, and takes a tokenizer on the picker", async () => {
    const app = await visit({ view: "train" }, PHONE);
    await app.drop(Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`part-${index}.txt`, "words"])));
    await app.page.getByText("300 files").waitFor();
    expect(await app.isInView(app.button("Use typed text instead"))).toBe(true);

    await app.current.click();
    await app.drop(filesOf(BERT, "vocab.txt"), app.page.getByRole("dialog"));
    await eventually(() => app.current.textContent()).toContain("vocab.txt");
    expect(await app.page.getByText("300 files").count()).toBe(1);
  });

  test("extends the open tokenizer, and shows before and after", async () => {
    const text = texts.plain;
    const app = await visit({ view: "train", tokenizers: ["r50k_base"], text, corpus: "zyxwv zyxwv\n".repeat(3) });
    await app.field("Extend the open tokenizer").check();
    await app.button("Start training").click();
    const firstLine = (name) => app.tokens(app.textbox(name).locator(".cm-line").first());
    await eventually(() => firstLine("After")).toEqual(["zyxwv", " zyxwv", ""]);
    expect((await firstLine("Before")).length).toBeGreaterThan(5);

    await app.button("Try it").click();
    await eventually(app.ids).toEqual(r50k.plain);
    expect(await app.current.textContent()).toContain("r50k_base-extended");
  });
});
