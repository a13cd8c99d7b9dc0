// Random pipelines of every component. SUBWORD_PIPELINES names a larger recording to use instead.
import { readFileSync } from "node:fs";
import { Tokenizer } from "subword";
import { test } from "vitest";
import { recorded } from "../support/recorded.js";
import { replay } from "./replay.js";

const path = process.env.SUBWORD_PIPELINES;
const pipelines = path ? JSON.parse(readFileSync(path, "utf8")) : recorded("pipelines");

for (const { seed, json, model, cases } of pipelines) {
  test(`${json ? "pipeline" : "SentencePiece model"} ${seed} agrees with the reference`, () => {
    const tokenizer = Tokenizer.from(json ?? Buffer.from(model, "base64"));
    replay(tokenizer, cases);
    tokenizer.free();
  });
}
