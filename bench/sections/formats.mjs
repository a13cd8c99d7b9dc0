// For each file format: the time from its bytes to the first ids, and the speed on new text after that.
import { readFileSync } from "node:fs";
import { Tokenizer } from "subword";
import { train } from "subword/train";
import { hubFile } from "../../tests/support/hub.js";
import { duration, figure, megabytesPerSecond, table, timeOnce, timeRepeatedly } from "../measure.mjs";
import { documents, speeches } from "../texts.mjs";
import { locate } from "../vocabularies.mjs";

/** CLIP's split pattern, which no built-in scanner covers. */
const UNUSUAL_PATTERN = String.raw`'s|'t|'re|'ve|'m|'ll|'d|[\p{L}]+|[\p{N}]|[^\s\p{L}\p{N}]+`;

const fromHub = async (model, name) => readFileSync(await hubFile(model, name));

/** The ranks and the pattern of o200k_base, laid out as Mistral's files are. */
function asTekken(ranks) {
  const lines = String(ranks).trim().split("\n");
  const vocab = lines.map((line, rank) => ({ rank, token_bytes: line.split(" ")[0] }));
  const pattern = Tokenizer.from(ranks).toJSON().pre_tokenizer.pretokenizers[0].pattern.Regex;
  const config = { pattern, default_num_special_tokens: 1000, default_vocab_size: vocab.length + 1000 };
  return Buffer.from(JSON.stringify({ config, vocab }, null, 2));
}

async function trainSentencePieceBpe() {
  const trained = await train(speeches(3e6), { model: "bpe", vocabSize: 16_000 });
  return trained.toFiles()["tokenizer.model"];
}

/** Each is a label, the files by name, and the options for reading them. */
async function gatherFiles() {
  const json = readFileSync((await locate("llama3")).files.json);
  const ranks = readFileSync((await locate("o200k_base")).files.ranks);
  const gpt2 = async (name) => ({ [name]: await fromHub("openai-community/gpt2", name) });
  return [
    ["tokenizer.json, Llama 3", { json }],
    ["`toBytes`, Llama 3", { bytes: Tokenizer.from(json).toBytes() }],
    ["Rank file, o200k_base", { ranks }],
    ["The same, with a pattern for the general regex engine", { ranks }, { pattern: UNUSUAL_PATTERN }],
    ["tekken.json, made of those ranks", { tekken: asTekken(ranks) }],
    ["vocab.json and merges.txt, GPT-2", { ...(await gpt2("vocab.json")), ...(await gpt2("merges.txt")) }],
    ["vocab.txt, BERT", { vocab: await fromHub("google-bert/bert-base-uncased", "vocab.txt") }],
    ["SentencePiece Unigram, T5", { model: await fromHub("google-t5/t5-small", "spiece.model") }],
    ["SentencePiece BPE, 16,000 trained pieces", { model: await trainSentencePieceBpe() }],
  ];
}

function load(files, options) {
  const [only, more] = Object.values(files);
  const tokenizer = more ? Tokenizer.fromFiles(files, options) : Tokenizer.from(only, options);
  tokenizer.encode("Hello, world");
  return tokenizer;
}

async function speedOnNewText(tokenizer, [warmUp, ...rest], cap) {
  await timeRepeatedly(() => tokenizer.encode(warmUp), cap / 3);
  const ms = await timeOnce(() => rest.map((document) => tokenizer.encode(document)));
  return figure(megabytesPerSecond(Buffer.byteLength(rest.join("")), ms));
}

export async function measure({ cap }) {
  const [prose, chinese] = [documents("prose"), documents("Chinese")];
  const rows = [["File", "Size", "Load", "Prose, MB/s", "Chinese, MB/s"]];
  for (const [label, files, options] of await gatherFiles()) {
    const size = Object.values(files).reduce((sum, file) => sum + file.length, 0);
    const loading = await timeRepeatedly(() => load(files, options).free(), cap);
    const tokenizer = load(files, options);
    const speeds = [await speedOnNewText(tokenizer, prose, cap), await speedOnNewText(tokenizer, chinese, cap)];
    rows.push([label, `${figure(size / 1e6)} MB`, duration(loading), ...speeds]);
    tokenizer.free();
  }
  return { tables: table(rows) };
}
