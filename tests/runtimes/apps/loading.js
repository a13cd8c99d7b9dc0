// What every runtime is asked to do with a network: load a model's folder from the test's own server.
import { Tokenizer } from "subword";
import inputs from "./inputs.js";
import server from "./server.js";

export async function load() {
  const tokenizer = await Tokenizer.fromPretrained(server, { signal: new AbortController().signal });
  return [...tokenizer.encode(inputs.sentence)];
}
