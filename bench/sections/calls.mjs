// What each call costs in a running application, where the cache of words is warm.
import { toTensors } from "subword";
import { countChat, encodeChat } from "subword/chat";
import { maskTokens, pack } from "subword/collate";
import { duration, ratio, table, timeRepeatedly } from "../measure.mjs";
import { cut, messages, speeches } from "../texts.mjs";
import { open } from "../vocabularies.mjs";

const USUAL = ["o200k_base", "llama3", "gemma3", "bert", "xlm-roberta"];

const LOOP = "A loop of `encode`, 10,000 short texts";
const PADDED = "`encodeBatch` of them, padded";
const COUNT = "`count`, 10 MB";
const CHUNK = "`chunk` into 512 tokens, 10 MB";
const COMPARISONS = {
  "**Padded batch ÷ loop** (aim: under 1)": [PADDED, LOOP],
  "**`chunk` ÷ `count`** (aim: at most 4)": [CHUNK, COUNT],
};

/** A call and the inputs that it takes in turn. Its time is that of one input. */
const each = (inputs, call) => ({ inputs, call });
const once = (call) => each([undefined], call);

function callsOf(tokenizer, { short, pages, megabyte, huge, chats }) {
  const few = short.slice(0, 1000);
  const idsOfFew = few.map((text) => tokenizer.encode(text));
  const ids = tokenizer.encode(megabyte);
  const padding = { padding: true, padToken: 0 };
  const batch = tokenizer.encodeBatch(short, padding);
  const stream = tokenizer.decodeStream();
  const hasTemplate = Object.keys(tokenizer.chatTemplates).length > 0;
  const sample = { sample: { seed: 1 } };
  return {
    "`count`, short": each(few, (text) => tokenizer.count(text)),
    "`encode`, short": each(few, (text) => tokenizer.encode(text)),
    "`encodePlus`, short": each(few, (text) => tokenizer.encodePlus(text)),
    "`tokenize`, short": each(few, (text) => tokenizer.tokenize(text)),
    "`decode`, short": each(idsOfFew, (row) => tokenizer.decode(row)),
    "`decodeStream`, one id": each(ids.subarray(0, 10_000), (id) => stream.push(id)),
    "`fits`, short": each(few, (text) => tokenizer.fits(text, 512)),
    "`truncate` to 10 tokens, short": each(few, (text) => tokenizer.truncate(text, 10)),
    "`explain`, short": each(few.slice(0, 100), (text) => tokenizer.explain(text)),
    "`encodeChat`, 10 short messages": hasTemplate && each(chats, (chat) => encodeChat(tokenizer, chat)),
    "`countChat`, the same": canCountChat(tokenizer) && each(chats, (chat) => countChat(tokenizer, chat)),
    "`explain`, 10 kB": each(pages.slice(0, 3), (text) => tokenizer.explain(text)),
    "`chunk` into 512 tokens, 10 kB": each(pages, (text) => tokenizer.chunk(text, { maxTokens: 512 })),
    "`encode`, 1 MB": once(() => tokenizer.encode(megabyte)),
    "`encode` with `sample`, 1 MB": canSample(tokenizer) && once(() => tokenizer.encode(megabyte, sample)),
    "`encodePlus` in windows of 512, 1 MB": once(() =>
      tokenizer.encodePlus(megabyte, { maxLength: 512, stride: 64, overflow: true }),
    ),
    "`tokenize`, 1 MB": once(() => tokenizer.tokenize(megabyte)),
    "`decode`, 1 MB": once(() => tokenizer.decode(ids)),
    [LOOP]: once(() => short.map((text) => tokenizer.encode(text))),
    [PADDED]: once(() => tokenizer.encodeBatch(short, padding)),
    "`toTensors` of that batch": once(() => toTensors(batch)),
    "`maskTokens` on it": tokenizer.specialTokens.mask && once(() => maskTokens(tokenizer, batch, { seed: 1 })),
    "`decodeBatch` of it": once(() => tokenizer.decodeBatch(batch)),
    "`pack` them in rows of 2,048": once(() => pack(tokenizer, short, { length: 2048 })),
    [COUNT]: once(() => tokenizer.count(huge)),
    "`fits` in 512 tokens, 10 MB": once(() => tokenizer.fits(huge, 512)),
    "`encode` with `maxLength` 512, 10 MB": once(() => tokenizer.encode(huge, { maxLength: 512 })),
    "`truncate` to 512, 10 MB": once(() => tokenizer.truncate(huge, 512)),
    "`truncate` the middle to 512, 10 MB": once(() => tokenizer.truncate(huge, 512, { side: "middle" })),
    [CHUNK]: once(() => tokenizer.chunk(huge, { maxTokens: 512 })),
  };
}

/** Whether a tokenizer takes a call, and does not refuse it as one that its model has no way to serve. */
function accepts(call) {
  try {
    call();
    return true;
  } catch (error) {
    if (error.name !== "TokenizerError") throw error;
    return false;
  }
}

const canSample = (tokenizer) => accepts(() => tokenizer.encode("a", { sample: true }));
const canCountChat = (tokenizer) => accepts(() => countChat(tokenizer, [{ role: "user", content: "a" }]));

function gatherTexts() {
  const short = messages();
  const turn = (content, index) => ({ role: index % 2 ? "assistant" : "user", content });
  const chats = Array.from({ length: 20 }, (_, index) => short.slice(10 * index, 10 * index + 10).map(turn));
  const megabyte = speeches(1e6);
  return { short, chats, megabyte, pages: cut(megabyte, 20, 10_000), huge: speeches(1e7) };
}

async function timeCalls(tokenizer, texts, cap) {
  const times = {};
  for (const [label, { inputs, call } = {}] of Object.entries(callsOf(tokenizer, texts))) {
    const callAll = () => {
      for (const input of inputs) call(input);
    };
    times[label] = call && (await timeRepeatedly(callAll, cap)) / inputs.length;
  }
  return times;
}

export async function measure({ named, cap }) {
  const vocabularies = named ?? USUAL;
  const texts = gatherTexts();
  const columns = [];
  for (const name of vocabularies) {
    const tokenizer = await open(name);
    columns.push(await timeCalls(tokenizer, texts, cap));
    tokenizer.free();
  }
  const row = (label, show) => [label, ...columns.map(show)];
  return {
    tables: table([
      ["Time of one call", ...vocabularies],
      ...Object.keys(columns[0]).map((label) => row(label, (times) => times[label] && duration(times[label]))),
      ...Object.entries(COMPARISONS).map(([label, [a, b]]) => row(label, (times) => ratio(times[a] / times[b]))),
    ]),
  };
}
