// The drop-ins and the recipes under the frameworks that are too heavy for every run.
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { root } from "../../scripts/build/system.js";
import { createApplication } from "../support/drop-ins.js";

async function application(...args) {
  const app = await createApplication(...args);
  onTestFinished(app.remove);
  return app;
}

test("LlamaIndex and Mastra split a text as they do with js-tiktoken", async () => {
  const frameworks = { "@llamaindex/core": "0.6.23", "@mastra/rag": "2.6.4" };
  const [ours, theirs] = [await application(frameworks), await application(frameworks, { keepsOriginals: true })];
  const split = async (app) => JSON.parse(await app.run("node", "frameworks.js", join(root, "docs/api.md")));
  const expected = await split(theirs);
  expect(Math.min(...expected.map((chunks) => chunks.length))).toBeGreaterThan(5);
  expect(await split(ours)).toEqual(expected);
  expect(await ours.run("npm", "ls", "js-tiktoken", "--all")).not.toMatch(/ js-tiktoken@1/);
});

test("the recipe for transformers.js gives what its own tokenizer does", async () => {
  const app = await application({ "@huggingface/transformers": "4.3.2" });
  const { run } = await app.recipe("transformers.js");
  const { AutoModel, AutoTokenizer } = await app.use("@huggingface/transformers");
  const [name, texts] = ["Xenova/all-MiniLM-L6-v2", ["A kitten naps.", "Shares fell sharply at the café's opening."]];
  const tokenizer = await AutoTokenizer.from_pretrained(name);
  const model = await AutoModel.from_pretrained(name, { dtype: "fp32" });
  const expected = await model(tokenizer(texts, { padding: true, truncation: true }));
  expect((await run(texts)).last_hidden_state.tolist()).toEqual(expected.last_hidden_state.tolist());
});
