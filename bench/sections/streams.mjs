// A long text whole, as a stream, and only at one end.
import { duration, table, timeRepeatedly } from "../measure.mjs";
import { library } from "../texts.mjs";
import { open } from "../vocabularies.mjs";

const USUAL = ["o200k_base", "llama3", "gemma3", "bert", "xlm-roberta"];

function pour(stream, bytes, size) {
  for (let at = 0; at < bytes.length; at += size) stream.push(bytes.subarray(at, at + size));
  stream.flush();
}

const jobsOn = (text, bytes) => ({
  "`encode`": (t) => t.encode(text),
  "`encode` of its bytes": (t) => t.encode(bytes),
  "`encodeStream`, 64 kB at a time": (t) => pour(t.encodeStream(), bytes, 1 << 16),
  "`encodeStream`, 1 kB at a time": (t) => pour(t.encodeStream(), bytes, 1 << 10),
  "`count`": (t) => t.count(text),
  "`count` of its bytes": (t) => t.count(bytes),
  "`countStream`, 64 kB at a time": (t) => pour(t.countStream(), bytes, 1 << 16),
  "`fits` in 512 tokens": (t) => t.fits(text, 512),
  "`encode` of its first 512 tokens": (t) => t.encode(text, { maxLength: 512 }),
  "`encode` of its last 512 tokens": (t) => t.encode(text, { maxLength: 512, truncationSide: "left" }),
});

export async function measure({ named, cap }) {
  const vocabularies = named ?? USUAL;
  const text = library();
  const jobs = Object.entries(jobsOn(text, Buffer.from(text)));
  const rows = jobs.map(([label]) => [label]);
  for (const name of vocabularies) {
    const tokenizer = await open(name);
    for (const [row, [, job]] of jobs.entries())
      rows[row].push(duration(await timeRepeatedly(() => job(tokenizer), cap)));
    tokenizer.free();
  }
  return { tables: table([["20 MB of text that does not repeat", ...vocabularies], ...rows]) };
}
