// The drop-ins beside the packages that they replace. Each job has text of its own, so no cache can replay it.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { root } from "../../scripts/build/system.js";
import { duration, figure, ratio, table } from "../measure.mjs";
import { documents, KINDS } from "../texts.mjs";

/** The file that Node takes for each. */
const DROP_INS = { "js-tiktoken": "dist/esm/index.js", tiktoken: "dist/cjs/index.js" };

export function measure({ scratch, rounds }) {
  const all = KINDS.flatMap(documents);
  const shares = [0, 1, 2, 3].map((share) => all.filter((_, index) => index % 4 === share));
  const file = join(scratch, "texts.json");
  writeFileSync(file, JSON.stringify(shares));
  const laps = (module) =>
    Array.from({ length: rounds }, () =>
      JSON.parse(execFileSync(process.execPath, [join(root, "bench/drop-in-lap.mjs"), module, file])),
    );

  const head = ["o200k_base"];
  const rows = new Map();
  for (const [name, entry] of Object.entries(DROP_INS)) {
    const pair = [laps(name), laps(pathToFileURL(join(root, "drop-ins", name, entry)).href)];
    const add = (label, read, show) => {
      const [theirs, ours] = pair.map((each) => Math.min(...each.map(read)));
      rows.set(label, [...(rows.get(label) ?? [label]), show(theirs), show(ours), ratio(theirs / ours)]);
    };
    head.push(name, "Drop-in", "Gain");
    for (const job of Object.keys(pair[0][0].times)) add(job, ({ times }) => times[job], duration);
    add(
      "Peak memory of the process",
      ({ megabytes }) => megabytes,
      (size) => `${figure(size)} MB`,
    );
  }
  const megabytes = figure(Buffer.byteLength(shares[0].join("")) / 1e6);
  const note = `Each job on text has about ${megabytes} MB of the race's four kinds.`;
  return { tables: `${table([head, ...rows.values()])}\n\n${note}` };
}
