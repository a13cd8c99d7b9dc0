import { truncateSync } from "node:fs";
import { join } from "node:path";
import { Tokenizer } from "subword";
import { describe, expect, test } from "vitest";
import { gguf, vocabularies } from "../../../support/gguf.js";
import { temporaryFolder } from "../../../support/temporary.js";
import { BERT, eventually, expected, filesOf, GPT2, hub, T5, visit } from "../driver.js";
import { GATED } from "../hub.js";

const { bert, r50k, texts } = expected;

describe("Choosing a tokenizer", () => {
  test("loads from the Hub; a failure names its cause and changes nothing", async () => {
    const app = await visit({ text: texts.plain });
    await app.pick("wordpiece uncased");
    await eventually(app.ids).toEqual(bert.plain);
    await app.page.getByText("The template added 2 tokens").waitFor();

    await app.pick("nobody/no-such-model");
    await eventually(() => app.alert.textContent()).toMatch(/no-such-model.*Check the spelling/);
    await app.pick(GATED);
    await eventually(app.message).toMatch(/gated.*drop them on this page/);
    expect(await app.message()).not.toMatch(/HF_TOKEN|pass /);
    expect(await app.current.textContent()).toContain(BERT);
    expect(await app.ids()).toEqual(bert.plain);
  });

  test("shows a download's progress, and a later choice wins over it", async () => {
    const app = await visit({ text: texts.plain });
    const release = hub.hold(BERT);
    await app.pick(BERT);
    await app.page.getByRole("progressbar", { name: BERT }).waitFor();
    await app.pick("r50k");
    await eventually(app.ids).toEqual(r50k.plain);
    release();
    await app.paste(texts.number);
    await eventually(app.ids).toEqual(r50k.number);
    expect(await app.alert.count()).toBe(0);
  });

  test("opens dropped files, and refuses what is no tokenizer", async () => {
    const app = await visit({ text: texts.plain });
    await app.drop({ "page.json": "<!doctype html><html></html>" });
    await eventually(() => app.alert.textContent()).toMatch(/page\.json.*HTML/);
    await app.drop({ "mine.json": filesOf(BERT, "tokenizer.json")["tokenizer.json"] });
    await eventually(app.ids).toEqual(bert.plain);
    expect(await app.current.textContent()).toContain("mine.json");
  });

  test("puts the best match first, and reads a Hub address", async () => {
    const app = await visit({ text: texts.plain });
    await app.current.click();
    const first = () =>
      app.page.getByRole("dialog").getByRole("option", { selected: true }).locator("code").textContent();
    for (const [search, name] of [
      ["gpt-4", "cl100k_base"],
      ["GPT4o", "o200k_base"],
      ["bert", BERT],
      ["roberta", "FacebookAI/roberta-base"],
      ["unsloth/Llama-3.2-1B", "unsloth/Llama-3.2-1B"],
      [`hf.co/${T5}/blob/main/tokenizer.json?download=true`, T5],
      ["https://huggingface.co/a/b/tree/v2/tokenizer_2", "a/b/tree/v2/tokenizer_2"],
      [`https://huggingface.co/${BERT}/tree/main`, BERT],
    ]) {
      await app.page.getByRole("combobox", { name: /^Search/ }).fill(search);
      await eventually(first).toBe(name);
    }
    await app.page.keyboard.press("Enter");
    await eventually(app.ids).toEqual(bert.plain);
  });

  test("names a set of files by its vocabulary, and a folder by its own name", async () => {
    const app = await visit({ text: texts.plain });
    await app.drop(filesOf(GPT2, "merges.txt", "vocab.json"));
    await eventually(app.ids).toEqual(r50k.plain);
    expect(await app.current.textContent()).toContain("vocab.json and 1 more");

    const files = { "my-bert/tokenizer.json": filesOf(BERT, "tokenizer.json")["tokenizer.json"] };
    const folder = join(
      temporaryFolder({ ...files, "my-bert/onnx/config.json": "{", "my-bert/model.bin": "" }),
      "my-bert",
    );
    truncateSync(join(folder, "model.bin"), 5e9);
    if (app.isChromium) await app.dragIn(folder);
    else await app.drop(files);
    await eventually(app.ids).toEqual(bert.plain);
    expect(await app.current.textContent()).toContain("my-bert (local)");
  });

  test("opens a GGUF model of 5 GB from its head, and refuses other weights unread", async () => {
    const head = gguf({ ...vocabularies.bytes, pre: "qwen2" });
    const folder = temporaryFolder({ "model.gguf": head, "model.safetensors": "" });
    const app = await visit({ text: texts.plain });
    for (const name of ["model.gguf", "model.safetensors"]) {
      truncateSync(join(folder, name), 5e9);
      await app.current.click();
      await app.field("Open files").setInputFiles(join(folder, name));
      await eventually(app.ids).toEqual([...Tokenizer.from(head).encode(texts.plain)]);
    }
    await eventually(app.message).toContain("too much for a tokenizer");
  });
});
