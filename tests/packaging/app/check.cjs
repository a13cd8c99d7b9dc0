// check.js, for CommonJS.
const { Tokenizer } = require("subword");
const lite = require("subword/lite/o200k_base").default;
const o200k = require("subword/o200k_base").default;
const inputs = require("./inputs.json");

exports.check = () => ({
  count: o200k.count(inputs.text),
  lite: [...lite.encode(inputs.text)],
  ids: [...Tokenizer.from(Buffer.from(inputs.vocabulary)).encode(inputs.sentence)],
  isOneClass: o200k instanceof Tokenizer,
});
