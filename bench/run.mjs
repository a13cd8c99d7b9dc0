// The benchmark. docs/performance.md has its method, and results.md its figures.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { fail } from "../scripts/build/system.js";
import { describeSetup, writeFindings } from "./page.mjs";
import { chart } from "./race/chart.mjs";
import { race } from "./race/race.mjs";
import { headline, losses, report } from "./race/report.mjs";
import { inChromium, inFirefox, inNode } from "./race/runtimes.mjs";
import { VOCABULARIES } from "./vocabularies.mjs";

/** The race has a section for each runtime. Those named after a flag need that flag's program. */
const RACES = {
  node: () => inNode(process.execPath),
  chromium: ({ scratch }) => inChromium(scratch),
  "other-node": ({ flags }) => inNode(flags["other-node"]),
  firefox: ({ flags, scratch }) => inFirefox(flags.firefox, scratch),
};
const SECTIONS = [
  ...Object.keys(RACES),
  "first-count",
  "calls",
  "chat",
  "chunks",
  "drop-ins",
  "formats",
  "streams",
  "pool",
  "train",
  "cli",
  "corpus",
  "native",
  "playground",
];

const FLAGS = {
  "other-node": { type: "string" },
  firefox: { type: "string" },
  rounds: { type: "string", default: "2" },
  cap: { type: "string", default: "80" },
  write: { type: "boolean" },
  help: { type: "boolean" },
};

const USAGE = `Usage: npm run bench -- [SECTION…] [VOCABULARY…] [OPTION…]

Sections:      ${SECTIONS.join(" ")}
Vocabularies:  ${VOCABULARIES.join(" ")}

--other-node PROGRAM  also race in this Node
--firefox PROGRAM     also race in this Firefox
--rounds N            laps, of which the best counts (${FLAGS.rounds.default})
--cap MS              time spent on each figure (${FLAGS.cap.default})
--write               put the figures into bench/results.md, docs/performance.md and the README`;

function readCommandLine() {
  const { values: flags, positionals: words } = parseArgs({ options: FLAGS, allowPositionals: true });
  if (flags.help) throw new Error("Times subword, and races it against other tokenizers.");
  const unknown = words.find((word) => !SECTIONS.includes(word) && !VOCABULARIES.includes(word));
  if (unknown) throw new Error(`No section or vocabulary is called ${unknown}.`);
  const namedOf = (all) =>
    all.some((name) => words.includes(name)) ? all.filter((name) => words.includes(name)) : null;

  const lacksProgram = (section) => section in FLAGS && !flags[section];
  const sections = namedOf(SECTIONS) ?? SECTIONS.filter((section) => !lacksProgram(section));
  const lacking = sections.find(lacksProgram);
  if (lacking) throw new Error(`The section ${lacking} needs --${lacking} PROGRAM.`);

  const named = namedOf(VOCABULARIES);
  if (named && flags.write) throw new Error("--write needs every vocabulary, so name none.");
  const [rounds, cap] = [Number(flags.rounds), Number(flags.cap)];
  if (!(rounds >= 1 && cap >= 1)) throw new Error("--rounds and --cap take a number, of at least 1.");
  return { flags, sections, named, vocabularies: named ?? VOCABULARIES, rounds, cap };
}

/** @returns {Promise<import("./page.mjs").Findings>} */
async function measure(section, settings) {
  if (!RACES[section]) return (await import(`./sections/${section}.mjs`)).measure(settings);
  const runtime = await RACES[section](settings);
  const cells = await race(runtime, settings).finally(runtime.close);
  const tables = report(runtime.name, cells);
  if (section in FLAGS) return { tables };
  return {
    tables,
    headline: headline(runtime.name, cells),
    losses: losses(runtime.name, cells),
    chart: section === "node" ? chart(runtime.name, cells) : undefined,
  };
}

let settings;
try {
  settings = readCommandLine();
} catch (error) {
  fail(`${error.message}\n\n${USAGE}`);
}

const scratch = mkdtempSync(join(tmpdir(), "subword-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

console.log(describeSetup());
for (const section of settings.sections) {
  console.log(`\n## ${section}\n`);
  try {
    const findings = await measure(section, { ...settings, scratch });
    console.log(findings.tables);
    if (settings.flags.write) writeFindings(section, findings, settings);
  } catch (error) {
    // One section's failure must not cost the minutes of the others.
    console.error(error);
    process.exitCode = 1;
  }
}
