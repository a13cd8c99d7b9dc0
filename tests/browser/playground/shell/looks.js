import axe from "axe-core";
import { describe, expect, test } from "vitest";
import { visit } from "../driver.js";

describe("Looks", () => {
  test.each([
    ["light", 1440],
    ["dark", 375],
  ])("no view has an axe violation or spills sideways: %s, %i px", async (theme, width) => {
    const app = await visit({}, { viewport: { width, height: 900 }, reducedMotion: "reduce" });
    if (theme === "dark") await app.button("Switch between light and dark").click();
    await app.page.evaluate(axe.source);
    const check = async (ready) => {
      await app.page.locator(ready).first().waitFor();
      const { violations } = await app.page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
      expect(
        violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)),
      ).toEqual([]);
      expect(await app.page.locator("html").evaluate((html) => html.scrollWidth - html.clientWidth)).toBe(0);
    };
    const views = {
      Tokens: ".node",
      Inside: ".stages",
      Vocab: ".vocabulary-view .node",
      Compare: ".panes > :nth-child(2) .token",
      Batch: ".matrix .cell",
      Chat: ".prompt .token",
      Train: ".empty",
    };
    for (const [view, ready] of Object.entries(views)) {
      await app.show(view);
      await check(ready);
    }
    await app.button("Start training").click();
    await check(".learnt");
    await app.current.click();
    await check("dialog");
  });
});
