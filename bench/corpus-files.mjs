// Large inputs for `subword count` and `subword dataset`, and a way to measure a whole run.
import { spawnSync } from "node:child_process";
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pkg } from "../scripts/build/system.js";
import { cut } from "./texts.mjs";

const DOCUMENT_BYTES = 4000;

/** Makes the process print its peak memory, in kilobytes, as it exits. */
const REPORT_MEMORY = `data:text/javascript,
  import { isMainThread } from "node:worker_threads";
  if (isMainThread) process.on("exit", () => process.stderr.write("peak " + process.resourceUsage().maxRSS));`;

export const documentsOf = (text) => cut(text, Math.floor(Buffer.byteLength(text) / DOCUMENT_BYTES), DOCUMENT_BYTES);

export const jsonLinesOf = (documents) => documents.map((text) => `${JSON.stringify({ text })}\n`).join("");

/** Writes `content` over and over, until the file has at least `bytes`. */
export function writeRepeated(path, content, bytes) {
  const piece = Buffer.from(content);
  writeFileSync(path, "");
  for (let size = 0; size < bytes; size += piece.length) appendFileSync(path, piece);
}

/** The milliseconds and the peak megabytes of one run of the command line. */
export function measureRun(words, cwd) {
  const began = performance.now();
  const flags = ["--import", REPORT_MEMORY, join(pkg, "node/cli.js"), ...words];
  const { status, stderr } = spawnSync(process.execPath, flags, {
    cwd,
    encoding: "utf8",
    stdio: ["ignore", "ignore", "pipe"],
  });
  if (status !== 0) throw new Error(stderr);
  return { ms: performance.now() - began, megabytes: (Number(/peak (\d+)/.exec(stderr)[1]) * 1024) / 1e6 };
}
