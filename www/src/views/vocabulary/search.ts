// Searching a vocabulary's listing. It takes a few milliseconds for 200,000 tokens, so it needs no worker.

import { visible } from "../../format.ts";
import { TOKEN_KINDS } from "../../schema.ts";
import type { Listing } from "../../worker/vocabulary.ts";

/** The token with that id, then those that are that word, then all that contain it. An empty filter passes all. */
export function find(listing: Listing, search: string, kind: string, script: string): Uint32Array {
  const { labels, kinds, scripts, scriptNames } = listing;
  const ids = listing.ids.filter(
    (id) => (!kind || TOKEN_KINDS[kinds[id]] === kind) && (!script || scriptNames[scripts[id]] === script),
  );
  if (!search) return ids;

  // A space may be typed as it is, or as any vocabulary spells it.
  const pattern = visible(search)
    .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
    .replace(/[·▁Ġ]/g, "[·▁Ġ]");
  const part = new RegExp(pattern, "i");
  const closer = [new RegExp(`^${pattern}$`), new RegExp(`^(?:[·▁]|##)?${pattern}$`, "i"), part];
  const wantedId = /^\s*\d+\s*$/.test(search) ? Number(search) : -1;
  const ranks: number[][] = [[], [], [], []];
  for (const id of ids) {
    if (id === wantedId) ranks[0].push(id);
    else if (part.test(labels[id])) ranks[1 + closer.findIndex((match) => match.test(labels[id]))].push(id);
  }
  return Uint32Array.from(ranks.flat());
}

/** How many tokens have each kind, or each script. */
export function tally(listing: Listing | undefined, column: "kinds" | "scripts"): Uint32Array {
  const counts = new Uint32Array(256);
  for (const id of listing?.ids ?? []) counts[(listing as Listing)[column][id]]++;
  return counts;
}
