// A page that uses one encoding through each package, in the ways that their READMEs show.
import { Tiktoken } from "js-tiktoken/lite";
import ranks from "js-tiktoken/ranks/gpt2";
import model from "tiktoken/encoders/cl100k_base.json";
import { Tiktoken as Encoder, init } from "tiktoken/lite/init";

init((imports) => WebAssembly.instantiate(new Uint8Array(), imports)).then(() => {
  const encoder = new Encoder(model.bpe_ranks, model.special_tokens, model.pat_str);
  const result = JSON.stringify([new Tiktoken(ranks).encode("hello world"), [...encoder.encode("hello world")]]);
  if (globalThis.document) document.querySelector("output").textContent = result;
  else console.log(result);
});
