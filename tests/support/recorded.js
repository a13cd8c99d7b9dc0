import { readFileSync } from "node:fs";

/** What the reference tokenizers gave, as written by scripts/record/<topic>.py. */
export const recorded = (topic) =>
  JSON.parse(readFileSync(new URL(`../recorded/${topic}.json`, import.meta.url), "utf8"));
