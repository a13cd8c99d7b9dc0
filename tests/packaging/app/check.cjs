// check.js, for CommonJS.
const { Tokenizer } = require("subword");
const o200k = require("subword/o200k_base").default;
const inputs = require("./inputs.json");

exports.check = () => ({
  count: o200k.count(inputs.text),
  ids: [...Tokenizer.from(Buffer.from(inputs.vocabulary)).encode(inputs.sentence)],
  isOneClass: o200k instanceof Tokenizer,
});
