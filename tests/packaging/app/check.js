// What every runtime is asked to do: count with a bundled encoding, and load a tokenizer.json.
import { Tokenizer } from "subword";
import lite from "subword/lite/o200k_base";
import o200k from "subword/o200k_base";
import inputs from "./inputs.js";

export const check = () => ({
  count: o200k.count(inputs.text),
  lite: [...lite.encode(inputs.text)],
  ids: [...Tokenizer.from(inputs.vocabulary).encode(inputs.sentence)],
  isOneClass: o200k instanceof Tokenizer,
});
