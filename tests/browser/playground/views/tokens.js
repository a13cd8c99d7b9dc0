import { describe, expect, test } from "vitest";
import { eventually, expected, LLAMA, visit } from "../driver.js";

const { o200k, texts } = expected;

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
    await eventually(() => app.tokens(app.textbox("Decoded text"))).toEqual(["a", "🦜"]);
    await app.button("Use as the text").click();
    await eventually(app.ids).toEqual(o200k.parrot);
  });

  test("takes right-to-left text and IME input", async () => {
    const app = await visit({ text: texts.arabic });
    await eventually(app.ids).toEqual(o200k.arabic);
    expect(await app.editor.locator(".cm-line").evaluate((line) => getComputedStyle(line).direction)).toBe("rtl");

    if (!app.isChromium) return; // Only its devtools can act as an input method.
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

  test("reaches every token of a pasted megabyte, and takes one long line in its place", async () => {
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

    // The freeze that this guards against came from drawing all of the line's tokens.
    await app.paste(line.replace("\n", " ").repeat(repeats));
    await eventually(() => app.value("Characters")).toBe((line.length * repeats).toLocaleString("en"));
    await eventually(() => app.editor.locator(".token").count()).toBeGreaterThan(0);
    expect(await app.page.locator("*").count()).toBeLessThan(20_000);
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

  test("draws a dash for each token of a grapheme, with room to count them", async () => {
    const app = await visit();
    for (const name of ["thumb", "family"]) {
      await app.paste(texts[name]);
      await eventually(app.ids).toEqual(o200k[name]);
      expect(await app.tokens()).toEqual([texts[name]]);
      const [dashes, width] = await app.editor
        .locator(".split")
        .evaluate((token) => [+token.style.getPropertyValue("--pieces"), token.offsetWidth]);
      expect(dashes).toBe(o200k[name].length);
      expect(width / dashes).toBeGreaterThan(3.5);
    }
  });

  test("draws invisible characters inside their tokens, and never splits a CRLF", async () => {
    const app = await visit({ text: texts.invisible });
    await eventually(app.ids).toEqual(o200k.invisible);
    const shapes = app.editor.locator(".token .cm-specialChar");
    await eventually(() => shapes.count()).toBe(3);
    for (const [shape, token] of [
      [2, o200k.invisible.length - 1],
      [0, 2],
      [1, 3],
    ]) {
      await shapes.nth(shape).click();
      await eventually(app.selectedId).toBe(o200k.invisible[token]);
    }

    await app.paste("on\r\nwo");
    for (const key of ["ControlOrMeta+Home", "End", "e", "ArrowRight", "t"]) await app.editor.press(key);
    await eventually(app.ids).toEqual(o200k.crlf);
    for (const key of ["Home", "Backspace"]) await app.editor.press(key);
    await eventually(app.text).toBe("onetwo");
  });

  test("reads ids as Node, browsers, numpy, torch and transformers print them", async () => {
    const app = await visit({ text: texts.plain });
    const [a, b] = o200k.award;
    await eventually(app.ids).toEqual(o200k.plain);
    await app.page.evaluate((ids) => navigator.clipboard.writeText(ids), `${a}, ${b}`);
    await app.page.getByRole("listbox").click();
    await app.page.keyboard.press("ControlOrMeta+v");
    const [list, decoded] = [app.field("Ids to decode"), () => app.text(app.textbox("Decoded text"))];
    await eventually(decoded).toBe(texts.award);
    expect(await list.inputValue()).toBe(`${a}, ${b}`);

    for (const printed of [
      `Uint32Array(2) [ ${a}, ${b} ]`,
      `BigInt64Array(2) [ ${a}n, ${b}n ]`,
      `Uint32Array(2) [${a}, ${b}, buffer: ArrayBuffer(8), byteLength: 8]`,
      `array([[${a},\n ${b}]], shape=(1, 2), dtype=uint32)`,
      `[np.int64(${a}), np.int64(${b})]`,
      `tensor([[${a}, ${b}]], device='cuda:0', dtype=torch.int32)`,
      `{'input_ids': [${a}, ${b}], 'attention_mask': [1, 1]}`,
    ]) {
      await list.fill("Uint32Array(101) [ 1, ... 100 more items ]");
      await eventually(app.message).toContain("left out");
      await list.fill(printed);
      await eventually(decoded).toBe(texts.award);
    }
  });

  test("does not double the template of decoded ids", async () => {
    const app = await visit({ tokenizers: [LLAMA] });
    await app.button("Decode ids").click();
    await app.field("Ids to decode").fill(expected.llama.join(" "));
    await app.button("Use as the text").click();
    await eventually(app.ids).toEqual(expected.llama);
  });
});
