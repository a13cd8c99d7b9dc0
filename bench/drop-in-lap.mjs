// One package's figures for sections/drop-ins.mjs, in a process of its own: `node drop-in-lap.mjs MODULE TEXTS`.
import { readFileSync } from "node:fs";
import { RecursiveCharacterTextSplitter, TokenTextSplitter } from "@langchain/textsplitters";
import { timeOnce } from "./measure.mjs";

const [specifier, file] = process.argv.slice(2);
const [long, short, split, recursive] = JSON.parse(readFileSync(file, "utf8"));

let make, encoder, ids;
const encode = (text) => encoder.encode(text, [], []);
const jobs = {
  async "Import, make an encoder, encode a line"() {
    const module = await import(specifier);
    make = () => (module.getEncoding ?? module.get_encoding)("o200k_base");
    encoder = make();
    encode("Hello, world");
  },
  "Make another, encode a line": () => make().encode("Hello, world"),
  "Encode documents": () => (ids = long.map(encode)),
  "Decode them": () => ids.map((each) => encoder.decode(each)),
  "Encode in 100-character messages": () => short.flatMap((text) => text.match(/.{1,100}/gsu)).map(encode).length,
  async "LangChain's RecursiveCharacterTextSplitter, by tokens"() {
    const options = { chunkSize: 256, chunkOverlap: 32, lengthFunction: (text) => encode(text).length };
    await new RecursiveCharacterTextSplitter(options).createDocuments(recursive);
  },
  async "LangChain's TokenTextSplitter"() {
    const splitter = new TokenTextSplitter({ chunkSize: 256, chunkOverlap: 32, disallowedSpecial: [] });
    // It would fetch the ranks, and make the same encoder.
    splitter.tokenizer = encoder;
    for (const text of split) await splitter.splitText(text);
  },
};

const times = {};
for (const [name, job] of Object.entries(jobs)) times[name] = await timeOnce(job);
console.log(JSON.stringify({ times, megabytes: process.resourceUsage().maxRSS / 1024 }));
