// Runs every contender's laps, and compares subword with the best rival in each cell.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { figure } from "../measure.mjs";
import { documents, KINDS } from "../texts.mjs";
import { locate } from "../vocabularies.mjs";
import { CONTENDERS, OURS, OURS_WITH_OFFSETS } from "./contenders.mjs";

/**
 * @typedef {object} Cell
 * @property {string} vocabulary
 * @property {string} job "encode", "offsets", "count", "decode" or "start".
 * @property {string} column A kind of text; for start-up, "time" or "memory".
 * @property {number} ours
 * @property {{ name: string, value: number, agrees: boolean }[]} rivals Best first.
 * @property {number} [lead] How many times better subword is than the best, if that gave the same ids.
 */

/** @returns {Promise<Cell[]>} */
export async function race(runtime, { vocabularies, rounds, cap, scratch }) {
  const texts = join(scratch, "texts.json");
  await writeFile(texts, JSON.stringify(Object.fromEntries(KINDS.map((kind) => [kind, documents(kind)]))));

  const cells = [];
  for (const name of vocabularies) {
    const { encoding, files } = await locate(name);
    const vocabulary = { encoding, files: { ...files, texts } };
    const canOpen = ({ needs }) => !needs || needs in files;
    let field = Object.keys(CONTENDERS).filter((contender) => canOpen(CONTENDERS[contender]));
    const results = Object.fromEntries(field.map((contender) => [contender, {}]));
    for (let round = 0; round < rounds; round++) {
      for (const contender of field) {
        keepBest(results[contender], await runtime.runLap({ contender, vocabulary, cap }));
      }
      // Only those that set a ratio run again.
      field = [...new Set([OURS, OURS_WITH_OFFSETS, ...compare(name, results).map(({ rivals }) => rivals[0].name)])];
    }
    for (const cell of compare(name, results)) {
      console.error(describe(cell));
      cells.push(cell);
    }
  }
  return cells;
}

/** How many times better `a` is than `b`. Start-up is a cost, and all else a speed. */
const advantage = (key, a, b) => (key.startsWith("start") ? b.value / a.value : a.value / b.value);

/** On a shared machine noise only ever slows a lap, so the best one is nearest the truth. */
function keepBest(best, lap) {
  for (const [key, result] of Object.entries(lap)) {
    if (!best[key] || advantage(key, result, best[key]) > 1) best[key] = result;
  }
}

/** A slow contender stops early, so two are compared on the documents that both reached. */
const agree = (a, b) => a.checks.slice(0, b.checks.length).every((check, index) => check === b.checks[index]);

function compare(vocabulary, { [OURS]: plain, [OURS_WITH_OFFSETS]: withOffsets, ...others }) {
  function cell(key, ours, job = key.split(" ")[0]) {
    const rivals = Object.entries(others)
      .map(([name, results]) => ({ name, value: results[key].value, agrees: agree(ours, results[key]) }))
      .sort((a, b) => advantage(key, b, a) - 1);
    // A ratio to a slower rival that does agree would flatter.
    const lead = rivals[0].agrees ? advantage(key, ours, rivals[0]) : undefined;
    return { vocabulary, job, column: key.split(" ")[1], ours: ours.value, rivals, lead };
  }
  return [
    ...Object.entries(plain).map(([key, ours]) => cell(key, ours)),
    // No rival gives offsets into a JavaScript string, so these are held against their ids alone.
    ...KINDS.map((kind) => cell(`encode ${kind}`, withOffsets[`encode ${kind}`], "offsets")),
  ].sort((a, b) => a.job.localeCompare(b.job));
}

function describe({ vocabulary, job, column, ours, rivals }) {
  const others = rivals.map(({ name, value, agrees }) => `${name} ${figure(value)}${agrees ? "" : " (other ids)"}`);
  return `${`${vocabulary} ${job} ${column}`.padEnd(33)} ${[`${OURS} ${figure(ours)}`, ...others].join(", ")}`;
}
