// What LlamaIndex and Mastra make of a text, with whichever js-tiktoken is installed.
import { readFileSync } from "node:fs";
import { SentenceSplitter, TokenTextSplitter } from "@llamaindex/core/node-parser";
import { MDocument } from "@mastra/rag";

const text = readFileSync(process.argv[2], "utf8").replaceAll("<|", "<");
const sizes = { chunkSize: 100, chunkOverlap: 10 };
const mastra = async (options) => (await MDocument.fromText(text).chunk(options)).map((chunk) => chunk.text);

const results = [
  new SentenceSplitter(sizes).splitText(text),
  new TokenTextSplitter(sizes).splitText(text),
  await mastra({ strategy: "token", maxSize: 100, overlap: 10 }),
  await mastra({ strategy: "semantic-markdown", joinThreshold: 300 }),
];
console.log(JSON.stringify(results));
