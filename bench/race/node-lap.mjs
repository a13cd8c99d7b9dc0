// Runs the lap that its argument describes, and prints the results.
import { readFile } from "node:fs/promises";
import { runLap } from "./lap.mjs";

const entry = JSON.parse(process.argv[2]);
const read = (file) => readFile(entry.vocabulary.files[file]);
console.log(JSON.stringify(await runLap(entry, { read, memory: process.memoryUsage.rss })));
