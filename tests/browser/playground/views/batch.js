import { describe, expect, test } from "vitest";
import { BERT, eventually, expected, filesOf, PHONE, visit } from "../driver.js";

const { o200k, texts } = expected;

describe("Batch", () => {
  test("pads, truncates, makes windows and packs", async () => {
    const { lines, longest, left, cut, windows, packed } = expected.batch;
    const app = await visit({ view: "batch", text: lines.join("\n"), tokenizers: [BERT] });
    await eventually(app.batch).toEqual(longest);
    await app.page.getByLabel("Left", { exact: true }).check();
    await eventually(app.batch).toEqual(left);
    await app.page.getByLabel("Right", { exact: true }).check();
    await app.type("Length", "8");
    await eventually(app.batch).toEqual(cut);

    await app.page.getByLabel("Windows").check();
    await app.type("Stride", "7");
    await eventually(() => app.alert.textContent()).toContain("Raise Length");
    await app.type("Stride", "2");
    await eventually(app.batch).toEqual(windows);

    await app.pick("o200k_base");
    await app.page.getByLabel("Pack lines together").check();
    const attended = ({ ids, mask }) => ids.map((row, index) => row.filter((_, column) => mask[index][column]));
    await eventually(async () => attended(await app.batch())).toEqual(packed);
  });

  test("cuts on the side that is chosen, whatever the model says", async () => {
    const { lines, cut } = expected.batch;
    const app = await visit({ view: "batch", text: lines.join("\n"), batch: { length: 8 } });
    const config = JSON.stringify({ tokenizer_class: "BertTokenizer", truncation_side: "left" });
    await app.drop({ ...filesOf(BERT, "tokenizer.json"), "tokenizer_config.json": config });
    await eventually(app.batch).toEqual(cut);
  });

  test("keeps blank lines as rows, and says when a number is out of range", async () => {
    const batch = { padding: "none" };
    const app = await visit({ view: "batch", text: `${texts.award}\n\n${texts.award}\n`, batch });
    await eventually(async () => (await app.batch()).ids).toEqual([o200k.award, [], o200k.award]);
    await app.paste("\n");
    await app.page.getByText("up to 0 wide · 0% padding").waitFor();

    const code = () => app.page.locator("footer code").textContent();
    await app.type("Length", "8192");
    await eventually(code).toContain("maxLength: 8192,");
    await app.field("Length").blur();
    await app.type("Length", "9999999");
    await app.page.getByText("from 1 to 131,072. It is still 8,192.").waitFor();
    await eventually(code).toContain("maxLength: 8192,");
  });

  test("gives advice that can be followed, on a phone's screen", async () => {
    const app = await visit({ view: "batch", batch: { padding: "max_length", truncation: "none", length: 2 } }, PHONE);
    await eventually(app.message).toContain("Raise Length, or change Truncation.");
    expect(await app.message()).not.toMatch(/maxLength|pass /);
    expect(await app.isInView(app.alert)).toBe(true);
  });
});
