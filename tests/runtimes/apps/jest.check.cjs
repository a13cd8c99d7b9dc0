const { Tokenizer } = require("subword");
const { encodingForModel } = require("subword/openai");
const { check } = require("./check.cjs");

test("counts and loads", () => expect(check()).toEqual(JSON.parse(process.env.EXPECTED)));

test("imports an encoding on demand, and decodes", async () => {
  const tokenizer = await encodingForModel("gpt-4");
  expect(tokenizer.decode(tokenizer.encode("naïve 世界"))).toBe("naïve 世界");
});

test("opens a folder", async () => {
  const tokenizer = await Tokenizer.fromPretrained(process.env.MODEL_FOLDER);
  expect([...tokenizer.encode(require("./inputs.json").sentence)]).toEqual(check().ids);
});

test("loads from a server", async () => {
  // jsdom hides Node's `fetch`, which does not take jsdom's signals.
  const hidden = (url, { method, headers }) => require("node:vm").runInThisContext("fetch")(url, { method, headers });
  const tokenizer = await Tokenizer.fromPretrained(process.env.MODEL_URL, globalThis.fetch ? {} : { fetch: hidden });
  expect([...tokenizer.encode(require("./inputs.json").sentence)]).toEqual(check().ids);
});
