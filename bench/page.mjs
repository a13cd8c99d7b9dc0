// Puts figures into bench/results.md, and the main ones into docs/performance.md and the README.
import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, totalmem, type } from "node:os";
import { join } from "node:path";
import { readJson, root } from "../scripts/build/system.js";
import { CONTENDERS } from "./race/contenders.mjs";

const RESULTS = "bench/results.md";
const PERFORMANCE = "docs/performance.md";
const CHART = "docs/performance.svg";

/**
 * What a section found. All but the chart is Markdown.
 * @typedef {object} Findings
 * @property {string} tables Every figure.
 * @property {string} [headline] The figures for the README.
 * @property {string[]} [losses] A sentence for each place where a rival does better or an aim is missed.
 * @property {string} [chart] An SVG.
 */

/** Replaces what lies between `<!-- name -->` and `<!-- /name -->`. */
function writeBlock(file, name, markdown) {
  const path = join(root, file);
  const page = readFileSync(path, "utf8");
  const block = new RegExp(`(?<=<!-- ${name} -->\\r?\\n).*(?=<!-- /${name} -->)`, "s");
  if (!block.test(page)) throw new Error(`${path} has no <!-- ${name} --> and <!-- /${name} --> to write between`);
  writeFileSync(
    path,
    page.replace(block, () => (markdown ? `\n${markdown}\n\n` : "")),
  );
}

/** @param {Findings} findings */
export function writeFindings(section, { tables, headline, losses, chart }, { rounds, cap }) {
  const command = `npm run bench -- ${section} --rounds ${rounds} --cap ${cap}`;
  writeBlock(RESULTS, section, `${tables}\n\nFrom \`${command}\`, on ${describeMachine()}.`);
  if (losses) writeBlock(PERFORMANCE, `${section} losses`, losses.map((loss) => `- ${loss}`).join("\n"));
  if (chart) writeFileSync(join(root, CHART), chart);
  if (!headline) return;
  for (const file of [PERFORMANCE, "README.md"]) writeBlock(file, section, headline);
  writeBlock(PERFORMANCE, "setup", describeSetup());
}

function describeMachine() {
  const hardware = `${cpus()[0].model.trim()}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  return `${hardware}, ${type()}, Node ${process.versions.node}`;
}

export function describeSetup() {
  const { dependencies } = readJson(join(root, "bench/package.json"));
  const rivals = Object.keys(CONTENDERS).filter((name) => name in dependencies);
  return [
    `Measured on ${describeMachine()}.`,
    `The rivals are ${rivals.map((name) => `${name} ${dependencies[name]}`).join(", ")}.`,
  ].join("\n");
}
