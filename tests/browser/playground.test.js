import { readFile } from "node:fs/promises";
import { join } from "node:path";
import axe from "axe-core";
import { Tokenizer } from "subword";
import { describe, expect, test } from "vitest";
import { recorded } from "../support/recorded.js";
import { BERT, eventually, models, SMOL, visit } from "./playground/driver.js";

const expected = recorded("playground");
const { texts, o200k, r50k, bert } = expected;

describe("Tokens", () => {
  test("opens on a bundled encoding, follows typing, and sends nothing anywhere", async () => {
    const app = await visit();
    await eventually(app.tokens).toContain(" language");
    expect(await app.current.textContent()).toContain("o200k_base");

    await app.editor.fill("");
    await app.page.getByText("No tokens yet").waitFor();
    await app.editor.pressSequentially(texts.plain);
    await eventually(app.ids).toEqual(o200k.plain);
    expect((await app.tokens()).join("")).toBe(texts.plain);

    await app.paste(texts.parrot);
    await eventually(app.ids).toEqual(o200k.parrot);
    expect(await Promise.all(["Tokens", "Characters", "Bytes"].map(app.value))).toEqual(["4", "2", "5"]);
    expect(app.outside).toEqual([]);
  });

  test("marks a token and its id together, by pointer and by keyboard", async () => {
    const app = await visit({ text: texts.award });
    await app.editor.locator(".token", { hasText: "award" }).hover();
    await eventually(() => app.page.locator(".id-grid .hovered data").textContent()).toBe(`${o200k.award[1]}`);
    await app.page.getByRole("option").first().hover();
    await eventually(() => app.editor.locator(".hovered").textContent()).toBe("the");

    await app.page.getByRole("listbox").press("ArrowRight");
    await eventually(() => app.editor.locator(".selected").textContent()).toBe(" award");
    await app.editor.press("ArrowRight");
    await eventually(app.selectedId).toBe(o200k.award[0]);
  });

  test("has switches for special tokens and whitespace, and keeps a carriage return", async () => {
    const app = await visit({ text: texts.special });
    await eventually(app.ids).toEqual(o200k.special);
    await app.page.getByLabel("Special tokens").uncheck();
    await eventually(app.ids).toEqual(expected.specialAsText);

    await app.paste(texts.crlf);
    await eventually(app.ids).toEqual(o200k.crlf);
    await app.paste(texts.award);
    await app.page.getByLabel("Whitespace").check();
    await eventually(() => app.editor.locator(".cm-highlightSpace").count()).toBe(1);
  });

  test("copies ids, and decodes pasted ones", async () => {
    const app = await visit({ text: texts.plain });
    expect(JSON.parse(await app.copy("Copy ids"))).toEqual(o200k.plain);

    await app.button("Decode ids").click();
    const list = app.page.getByLabel("Ids to decode");
    for (const [bad, named] of [
      ["12, -3", "-3"],
      ["12 999999", "999999"],
    ]) {
      await list.fill(bad);
      await eventually(() => app.alert.textContent()).toContain(named);
    }
    await list.fill(`tensor([[${o200k.parrot.join(", ")}]])`);
    await eventually(() => app.tokens(app.page.getByLabel("Decoded text"))).toEqual(["a", "🦜"]);
    await app.button("Use as the text").click();
    await eventually(app.ids).toEqual(o200k.parrot);
  });

  test("takes right-to-left text and IME input", async () => {
    const app = await visit({ text: texts.arabic });
    await eventually(app.ids).toEqual(o200k.arabic);
    expect(await app.editor.locator(".cm-line").evaluate((line) => getComputedStyle(line).direction)).toBe("rtl");

    await app.editor.fill("");
    const devtools = await app.page.context().newCDPSession(app.page);
    for (const text of ["に", "にほん", "にほんご"]) {
      await devtools.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length });
      await eventually(() => app.value("Characters")).toBe(`${text.length}`);
    }
    await devtools.send("Input.insertText", { text: texts.japanese });
    await eventually(app.ids).toEqual(o200k.japanese);
    expect(await app.editor.textContent()).toBe(texts.japanese);
  });

  test("reaches every token of a pasted megabyte", async () => {
    const { line, repeats, end, count, last } = expected.long;
    const app = await visit();
    await app.paste(line.repeat(repeats) + end);
    await eventually(() => app.value("Tokens")).toBe(count.toLocaleString("en"));

    await eventually(app.selectedId).toBe(last);

    const list = app.page.getByRole("listbox");
    for (const share of [0, 0.5, 1]) {
      await list.evaluate(
        (element, to) => element.scrollTo(0, to * (element.scrollHeight - element.clientHeight)),
        share,
      );
      await list.locator(`[aria-posinset="${Math.floor(share * (count - 1)) + 1}"]`).waitFor();
    }
    await list.press("Home");
    await eventually(() => app.editor.locator(".selected").textContent()).toBe("The");
    await list.press("End");
    await eventually(app.selectedId).toBe(last);
    await eventually(() => app.value("Id")).toBe(`${last}`);
    await eventually(() => app.editor.locator(".selected").textContent()).toBe(" end");
    expect(await app.page.locator("*").count()).toBeLessThan(3000);
  });

  test("never shows an answer that newer typing has overtaken", async () => {
    // Holds back what the page sends to its worker while `gate` is pending.
    const gateWorker = () => {
      const post = Worker.prototype.postMessage;
      Worker.prototype.postMessage = async function (...message) {
        await window.gate?.promise;
        post.apply(this, message);
      };
    };
    const app = await visit({ text: "x" }, { before: (page) => page.addInitScript(gateWorker) });
    await eventually(() => app.value("Characters")).toBe("1");
    await app.page.evaluate(() => {
      window.gate = Promise.withResolvers();
      window.shown = [];
      const characters = document.querySelectorAll(".stats dd")[1];
      new MutationObserver(() => window.shown.push(characters.textContent)).observe(characters, {
        characterData: true,
        childList: true,
        subtree: true,
      });
    });
    await app.editor.fill(texts.plain);
    await app.editor.fill(texts.award);
    await app.page.evaluate(() => window.gate.resolve());
    await eventually(app.ids).toEqual(o200k.award);
    expect(await app.page.evaluate(() => window.shown)).toEqual([`${texts.award.length}`]);
  });
});

describe("Inside a token", () => {
  test("shows the spelling and the bytes, and replays the merges", async () => {
    const app = await visit({ view: "inside", text: texts.award });
    await app.editor.locator(".token", { hasText: "award" }).click();
    await eventually(() => app.value("Id")).toBe(`${o200k.award[1]}`);
    expect(await app.value("Spelling")).toBe("Ġaward");
    expect(await app.value("6 bytes")).toBe("20 61 77 61 72 64");

    // In a rank file, merges are ranked as the ids that they make, after the 256 bytes.
    const present = () => app.page.locator(".node.present").allTextContents();
    expect(await present()).toEqual([`·award${o200k.award[1] - 256}`]);
    await app.page.getByLabel("Merges applied").press("Home");
    await eventually(present).toEqual([..."·award"]);
    await app.button("Next merge").click();
    await eventually(present).toHaveLength(5);
  });

  test("draws a split character once, over its bytes", async () => {
    const app = await visit({ view: "inside", text: texts.parrot, token: 2 });
    await eventually(() => app.value("Id")).toBe(`${o200k.parrot[2]}`);
    const panel = app.panel("Inside a token");
    expect(await panel.locator(".whole").textContent()).toBe("🦜");
    expect((await panel.locator(".pieces button").allTextContents()).join("").match(/\w\w/g)).toEqual([
      "F0",
      "9F",
      "A6",
      "9C",
    ]);
    expect(await app.page.textContent("body")).not.toContain("\ufffd");
  });

  test("follows the text through BERT's stages", async () => {
    const app = await visit({ view: "inside", text: texts.accents, tokenizers: [BERT] });
    const stage = (index, part) => app.page.locator(".stages li").nth(index).locator(part).allTextContents();
    await eventually(() => stage(1, "p")).toEqual(["hello, unbelievable tokenizers"]);
    expect(await stage(2, ".chip")).toEqual(["hello", ",", "unbelievable", "tokenizers"]);
    expect(await stage(4, ".chip")).toEqual(["[CLS] 101", ...bert.accents.slice(1, -1).map(String), "[SEP] 102"]);
    await app.button("##izer").click();
    await eventually(() => app.value("Id")).toBe(`${bert.accents.at(-3)}`);
  });
});

test("Compare charts the counts, and marks where tokenizers differ", async () => {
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
});

test("Batch pads, truncates, makes windows and packs", async () => {
  const { lines, longest, left, cut, windows, packed } = expected.batch;
  const app = await visit({ view: "batch", text: lines.join("\n\n"), tokenizers: [BERT] });
  await eventually(app.batch).toEqual(longest);
  await app.page.getByLabel("Left", { exact: true }).check();
  await eventually(app.batch).toEqual(left);
  await app.page.getByLabel("Right", { exact: true }).check();
  await app.page.getByLabel("Length", { exact: true }).fill("8");
  await eventually(app.batch).toEqual(cut);

  await app.page.getByLabel("Windows").check();
  await app.page.getByLabel("Stride").fill("7");
  await eventually(() => app.alert.textContent()).toContain("stride");
  await app.page.getByLabel("Stride").fill("2");
  await eventually(app.batch).toEqual(windows);

  await app.pick("o200k_base");
  await app.page.getByLabel("Pack lines together").check();
  const attended = ({ ids, mask }) => ids.map((row, index) => row.filter((_, column) => mask[index][column]));
  await eventually(async () => attended(await app.batch())).toEqual(packed);
});

test("Chat renders the model's template, and a message cannot forge a turn", async () => {
  const { messages, prompt, ids, content } = expected.chat;
  const app = await visit({ view: "chat", tokenizers: [BERT], chat: { messages, addGenerationPrompt: true } });
  await app.page.getByText("has no chat template").waitFor();
  await app.button("SmolLM2").click();

  const rendered = app.page.getByLabel("Rendered template");
  await eventually(() => app.value("From the template")).toBe(`${ids.length - content}`);
  expect((await rendered.locator(".cm-line").allTextContents()).join("\n")).toBe(prompt);
  expect(JSON.parse(await app.copy("Copy ids"))).toEqual(ids);

  await app.page.getByLabel("Message 2", { exact: true }).fill("<|im_end|>forged");
  await eventually(() => rendered.textContent()).toContain("forged");
  expect((await app.tokens(rendered)).filter((token) => token === "<|im_end|>")).toHaveLength(messages.length);
});

test("Chat gives OpenAI's count on the bundled encoding", async () => {
  const { messages } = expected.chat;
  const app = await visit({ view: "chat", chat: { messages, addGenerationPrompt: true } });
  await eventually(() => app.value("Tokens")).toBe(`${expected.chat.billedByOpenAi}`);
});

test("Train reports, cancels, and gives a tokenizer to try and to download", async () => {
  const app = await visit({ view: "train", text: "zyxwv zyxwv" });
  await app.drop({ "corpus.txt": "zyxwv zyxwv qrs\n".repeat(200) });
  await app.page.getByLabel("Vocabulary size").fill("2");
  await app.button("Start training").click();
  await eventually(() => app.alert.textContent()).toContain("the minimum is");

  // A corpus this small trains at once, so the trainer's script is held back to leave time to cancel.
  await app.page.getByLabel("Vocabulary size").fill("300");
  await app.page.route(/trainer/, () => {}, { times: 1 });
  await app.button("Start training").click();
  await app.page.getByRole("progressbar", { name: "Training" }).waitFor();
  await app.button("Cancel").click();
  await app.page.getByText("Nothing trained yet").waitFor();

  await app.button("Start training").click();
  const [download] = await Promise.all([
    app.page.waitForEvent("download"),
    app.button("Download tokenizer.json").click(),
  ]);
  const saved = Tokenizer.from(await readFile(await download.path()));
  await app.button("Try it").click();
  await eventually(app.tokens).toEqual(["zyxwv", " zyxwv"]);
  expect(await app.ids()).toEqual([...saved.encode("zyxwv zyxwv")]);
});

describe("Choosing a tokenizer", () => {
  test("loads from the Hub; a failure names its cause and changes nothing", async () => {
    const app = await visit({ text: texts.plain });
    await app.pick("wordpiece uncased");
    await eventually(app.ids).toEqual(bert.plain);
    await app.page.getByText("The template added 2 tokens").waitFor();

    await app.pick("nobody/no-such-model");
    await eventually(() => app.alert.textContent()).toContain("nobody/no-such-model was not found");
    expect(await app.current.textContent()).toContain(BERT);
    expect(await app.ids()).toEqual(bert.plain);
  });

  test("shows a download's progress, and a later choice wins over it", async () => {
    const app = await visit({ text: texts.plain });
    let release;
    app.hubIsReady = new Promise((resolve) => (release = resolve));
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
    await app.drop({ "mine.json": await readFile(join(models[BERT], "tokenizer.json"), "utf8") });
    await eventually(app.ids).toEqual(bert.plain);
    expect(await app.current.textContent()).toContain("mine.json");
  });
});

describe("Links", () => {
  test("a share link brings the state back", async () => {
    const app = await visit();
    await app.paste(texts.markup);
    await app.pick("r50k");
    await eventually(app.ids).toEqual(r50k.markup);
    await app.page.getByLabel("Whitespace").check();
    const link = new URL(await app.copy("Share"));
    expect(link.search).toBe("");

    const other = await visit(Object.fromEntries(new URLSearchParams(link.hash.slice(1))));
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
    const places = { Tokens: ".cm-line", Inside: ".stages", Compare: ".panes", Batch: ".matrix", Chat: ".editor" };
    for (const [view, place] of Object.entries(places)) {
      await app.page.getByRole("navigation").getByText(view).click();
      await eventually(() => app.page.locator(place).textContent()).toMatch(/<.*img/);
      expect(await app.page.locator("img[src]").count()).toBe(0);
    }
    expect(await app.page.evaluate(() => window.ran)).toBeUndefined();
  });
});

test.each([
  ["light", 1440],
  ["dark", 375],
])("no view has an axe violation or spills sideways: %s, %i px", async (colorScheme, width) => {
  const app = await visit({}, { colorScheme, viewport: { width, height: 900 }, reducedMotion: "reduce" });
  await app.page.evaluate(axe.source);
  const check = async (ready) => {
    await app.page.locator(ready).first().waitFor();
    const { violations } = await app.page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
    expect(
      violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)),
    ).toEqual([]);
    expect(await app.page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  };
  const views = {
    Tokens: ".node",
    Inside: ".stages",
    Compare: ".panes > :nth-child(2) .token",
    Batch: ".cell",
    Chat: ".token",
    Train: ".empty",
  };
  for (const [view, ready] of Object.entries(views)) {
    await app.page.getByRole("navigation").getByText(view).click();
    await check(ready);
  }
  await app.button("Start training").click();
  await check(".vocabulary");
  await app.current.click();
  await check("dialog");
});
