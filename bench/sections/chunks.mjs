// Where chunks of real Markdown start and end, beside those of LangChain's splitter. markdown-it is the judge.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { RecursiveCharacterTextSplitter } from "@langchain/textsplitters";
import MarkdownIt from "markdown-it";
import tokenizer from "subword/o200k_base";
import { filesIn } from "../../scripts/build/system.js";
import { duration, table, timeOnce } from "../measure.mjs";

const INSTALLED = fileURLToPath(new URL("../node_modules", import.meta.url));

/** Which of the installed files each corpus has. The chunker's rules were settled without the first. */
const CORPORA = {
  // Those of @stdlib are all made from one template.
  "READMEs of the benchmark's packages": /node_modules\/(?!.*@stdlib).*\/readme\.md$/i,
  "pages of npm's manual, which has many short sections": /node_modules\/npm\/docs\/content\/.*\.md$/,
};

/** Each gives the text of its chunks. LangChain's measures with our tokenizer, so the two have one budget. */
const SPLITTERS = {
  subword: (text, maxTokens) => tokenizer.chunk(text, { maxTokens, format: "markdown" }).map((chunk) => chunk.text),
  LangChain(text, chunkSize) {
    const options = { chunkSize, chunkOverlap: 0, lengthFunction: (part) => tokenizer.count(part) };
    return RecursiveCharacterTextSplitter.fromLanguage("markdown", options).splitText(text);
  },
};

/** The counts of one file's chunks, in the order of the table's columns. Spaces at a chunk's ends are ignored. */
function judge(text, chunks, maxTokens) {
  const lineStarts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1), text.length];
  // The parser would take front matter for a heading.
  const body = text.replace(/^---\n.*?\n---\n/s, (matter) => matter.replace(/./g, ""));
  const parsed = new MarkdownIt({ html: true }).parse(body, {});
  const spansOf = (...types) =>
    parsed
      .filter(({ type }) => types.includes(type))
      .map(({ map }) => map.map((line) => lineStarts[line]))
      .map(([start, end]) => [start, start + text.slice(start, end).trimEnd().length]);
  const headings = spansOf("heading_open");
  const isInHeading = (at) => headings.some(([start, end]) => start <= at && at < end);

  let done = 0;
  const spans = chunks.map((chunk) => {
    const start = text.indexOf(chunk.trim(), done);
    if (start < 0) throw new Error("A chunk is not part of its text.");
    done = start + chunk.trim().length;
    return [start, done];
  });
  const cuts = spans.slice(0, -1).map(([, end]) => end);
  const blocks = spansOf("fence", "table_open", "list_item_open");
  const isSplit = ([start, end]) => cuts.some((at) => start < at && at < end);
  return [
    spans.length,
    spans.filter(([start]) => isInHeading(start)).length,
    cuts.filter((at) => isInHeading(at - 1)).length,
    cuts.filter((at) => !/^[ \t\r]*\n/.test(text.slice(at))).length,
    blocks.filter((block) => isSplit(block) && tokenizer.fits(text.slice(...block), maxTokens)).length,
  ];
}

export async function compare(texts) {
  const counts = [
    "Chunks",
    "Start at a heading",
    "End on a heading",
    "End inside a line",
    "Split blocks that would fit",
  ];
  const rows = [["Budget", "Splitter", ...counts, "Time"]];
  for (const maxTokens of [128, 256, 512, 1024]) {
    for (const [name, split] of Object.entries(SPLITTERS)) {
      const chunks = [];
      const time = await timeOnce(async () => {
        for (const text of texts) chunks.push(await split(text, maxTokens));
      });
      const judged = texts.map((text, index) => judge(text, chunks[index], maxTokens));
      const totals = counts.map((_, column) => judged.reduce((sum, each) => sum + each[column], 0));
      rows.push([`${maxTokens}`, name, ...totals.map((total) => total.toLocaleString("en")), duration(time)]);
    }
  }
  return table(rows);
}

export async function measure() {
  const files = filesIn(INSTALLED).map((file) => file.replaceAll("\\", "/"));
  const parts = [];
  for (const [name, pattern] of Object.entries(CORPORA)) {
    const texts = files.filter((file) => pattern.test(file)).map((file) => readFileSync(file, "utf8"));
    for (const text of texts) tokenizer.count(text);
    parts.push(`On ${texts.length} ${name}:`, await compare(texts));
  }
  return { tables: parts.join("\n\n") };
}
