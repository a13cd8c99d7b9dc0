import { describe, expect, test } from "vitest";
import { BERT, eventually, expected, T5, visit } from "../driver.js";

const { bert, o200k, texts } = expected;

describe("Inside a token", () => {
  test("shows the spelling and the bytes, and replays the merges", async () => {
    const app = await visit({ view: "inside", text: texts.award });
    await app.editor.locator(".token", { hasText: "award" }).click();
    await eventually(() => app.value("Id")).toBe(`${o200k.award[1]}`);
    expect(await app.value("Spelling")).toBe("Ġaward");
    expect(await app.value("6 bytes")).toBe("20 61 77 61 72 64");

    const present = () => app.page.locator(".node.present").allTextContents();
    expect(await present()).toEqual([`·award${o200k.award[1]}`]);
    // In a rank file, merges are ranked as the ids that they make, after the 256 bytes.
    expect(await app.page.locator("output").textContent()).toContain(
      `rank ${(o200k.award[1] - 256).toLocaleString("en")}`,
    );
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

  test("keeps each merge of a long token in view", async () => {
    const app = await visit({ view: "inside", text: "abcdefghijklmnopqrstuvwxyz" });
    const latest = app.page.locator(".node.latest").first();
    for (const key of ["End", "ArrowLeft", "Home", "ArrowRight", "PageUp", "PageUp", "PageUp", "PageUp"]) {
      await app.field("Merges applied").press(key);
      await eventually(() => app.isInView(latest)).toBe(true);
    }
    expect(await app.page.locator(".tree").evaluate((tree) => tree.scrollWidth - tree.clientWidth)).toBeGreaterThan(0);
  });

  const rows = (app) =>
    app.page.locator(".ways li").evaluateAll((all) => {
      return all.map((row) => [...row.querySelectorAll(".chip")].map((chip) => chip.firstChild.textContent));
    });

  test("replays WordPiece's longest matches, and shows what an unknown token stands for", async () => {
    const app = await visit({ view: "inside", text: "Tokenizers", token: 2, tokenizers: [BERT] });
    await eventually(() => rows(app)).toEqual(expected.longestMatches);
    await app.button("Previous step").click();
    await eventually(() => rows(app)).toEqual(expected.longestMatches.slice(0, -1));

    await app.paste(texts.unknown);
    await app.editor.locator(".tint-unknown").click();
    await eventually(() => app.value("Stands for")).toBe("snow☃man");
    expect(await app.value("10 bytes")).toBe("73 6E 6F 77 E2 98 83 6D 61 6E");
    expect((await rows(app)).map((row) => row.at(-1))).toEqual(["snow", "no token fits"]);
    expect(await app.page.locator(".stages p").last().textContent()).toBe(texts.unknown);
  });

  test("ranks Unigram's segmentations by their scores", async () => {
    const app = await visit({ view: "inside", text: "so unbelievably good", tokenizers: [T5] });
    await app.editor.locator(".token", { hasText: "lie" }).click();
    await eventually(async () => (await rows(app)).slice(0, 3)).toEqual(expected.bestCuts.map(({ tokens }) => tokens));
    const scores = await app.page.locator(".ways data").evaluateAll((all) => all.map(({ value }) => +value));
    for (const [place, { score }] of expected.bestCuts.entries()) expect(scores[place]).toBeCloseTo(score, 3);
  });
});
