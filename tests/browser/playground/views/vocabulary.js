import { describe, expect, test } from "vitest";
import { BERT, eventually, expected, visit } from "../driver.js";

const { o200k } = expected;

describe("Vocabulary", () => {
  const labels = (app) => app.page.locator(".id-grid .chip").allTextContents();

  test("finds a token by its text or its id, and opens its merges", async () => {
    const app = await visit({ view: "vocabulary" });
    const search = app.field("Search by text or id");
    await search.fill(" award");
    await eventually(app.selectedId).toBe(o200k.award[1]);
    expect(await labels(app)).toContain("·Awards");

    // Part of a character, which no text could spell alone.
    await search.fill(`${o200k.parrot[1]}`);
    await eventually(() => app.value("2 bytes")).toBe("F0 9F");
    expect(await app.page.locator(".node").allTextContents()).toEqual(["‹F0›", "‹9F›", `‹F0 9F›${o200k.parrot[1]}`]);

    await search.fill("no such (token");
    await app.page.getByText("No token matches").waitFor();
  });

  test("filters by kind and by script", async () => {
    const app = await visit({ view: "vocabulary", tokenizers: [BERT] });
    await app.field("Kind").selectOption("special");
    await eventually(() => labels(app)).toEqual(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]);
    await app.page.getByRole("listbox").press("End");
    await eventually(() => app.value("Id")).toBe(`${expected.bertIds["[MASK]"]}`);

    await app.field("Kind").selectOption("");
    await app.field("Script").selectOption("Greek");
    await app.page.getByText(`${expected.bertGreek} of 30,522`).waitFor();
    for (const label of await labels(app)) expect(label).toMatch(/\p{Script=Greek}/u);
  });
});
