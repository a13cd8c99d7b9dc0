// A lap: one contender on one vocabulary, in a process or page of its own.
import { CONTENDERS } from "./contenders.mjs";

/** Each kind of text is dealt into three heaps, so that nothing timed has been seen before. */
const WARM_UP = [0, 4];
const FOR_ENCODING = [4, 24];
const FOR_COUNTING = [24, 32];
const MESSAGE = /.{1,100}/gsu;
/** Lets the engine finish optimising in the background. */
const COMPILE_MS = 15;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** The copy keeps a message from being a view of its document, which no real message is. */
const messagesOf = (document) => document.match(MESSAGE).map((text) => decoder.decode(encoder.encode(text)));
const hash = (ids) => ids.reduce((sum, id) => (Math.imul(sum, 31) + id) | 0, ids.length);

/**
 * @typedef {object} Result
 * @property {number} value MB/s of UTF-8 text; for start-up, milliseconds or megabytes.
 * @property {number[]} checks A number for each document timed, equal between contenders that agree.
 */

/**
 * @param {{ contender: string, vocabulary: import("../vocabularies.mjs").Vocabulary, cap: number }} entry
 * @param {{ read: (file: string) => Promise<Uint8Array>, memory?: () => number }} host
 * @returns {Promise<Record<string, Result>>} By job and kind of text, as in "encode prose".
 */
export async function runLap({ contender, vocabulary, cap }, { read, memory }) {
  const memoryBefore = memory?.();
  const start = performance.now();
  const tokenizer = await CONTENDERS[contender].open(vocabulary, read);
  const checks = [hash(tokenizer.encode("Hello, world"))];
  const results = { "start time": { value: performance.now() - start, checks } };
  if (memory) results["start memory"] = { value: (memory() - memoryBefore) / 1e6, checks };

  const texts = Object.entries(JSON.parse(decoder.decode(await read("texts"))));
  const jobs = Object.entries(jobsOf(tokenizer)).filter(([, job]) => job);
  for (const [index, [kind, documents]] of texts.entries()) {
    for (const [name, job] of jobs) {
      // The first kind of text meets code that has never run.
      await warmUp(job, documents.slice(...WARM_UP), index === 0 ? cap : cap / 4);
      results[`${name} ${kind}`] = pass(job, documents.slice(...job.heap), cap);
    }
  }
  return results;
}

/** A job's `prepare` and `check` are off the clock. `prepare` gives nothing for a document to pass over. */
function jobsOf({ encode, count, decode }) {
  const idsOf = new Map();
  return {
    encode: {
      heap: FOR_ENCODING,
      prepare: (document) => document,
      run: (document) => encode(document),
      check(document, ids) {
        idsOf.set(document, ids);
        return hash(ids);
      },
    },
    decode: decode && {
      heap: FOR_ENCODING,
      prepare: (document) => idsOf.get(document),
      // Reading a character joins a string that was left in pieces, as any use of it would.
      run: (ids) => decode(ids).charCodeAt(0),
      check: hash,
    },
    count: count && {
      heap: FOR_COUNTING,
      prepare: messagesOf,
      run: (messages) => messages.reduce((sum, message) => sum + count(message), 0),
      check: (_, sum) => sum,
    },
  };
}

async function warmUp(job, documents, ms) {
  // Tables that are built on first use must not take up the time.
  pass(job, documents, 0);
  for (const until = performance.now() + ms; performance.now() < until; ) {
    pass(job, documents, until - performance.now());
  }
  await new Promise((resolve) => setTimeout(resolve, COMPILE_MS));
}

/** Times each document once, until `cap` milliseconds are spent. */
function pass({ prepare, run, check }, documents, cap) {
  const checks = [];
  let bytes = 0;
  let ms = 0;
  for (const document of documents) {
    const input = prepare(document);
    if (!input) continue;
    const start = performance.now();
    const output = run(input);
    ms += performance.now() - start;
    bytes += encoder.encode(document).length;
    checks.push(check(input, output));
    if (ms >= cap) break;
  }
  return { value: bytes / ms / 1000, checks };
}
