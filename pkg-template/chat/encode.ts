// From a rendered conversation to ids, with no markers but the template's own.

import { TokenizerError } from "../errors.ts";
import { encodePieces } from "../internal.ts";
import type { Tokenizer } from "../tokenizer.ts";
import type { Markers } from "./markers.ts";

export const AS_RENDERED = { addSpecialTokens: false, allowedSpecial: "all" } as const;

/** A stretch of the conversation. An added token may overlap it unless it is `plain`. */
interface Stretch {
  text: string;
  kind: "text" | "marker" | "plain";
}

function encode(tokenizer: Tokenizer, stretches: readonly Stretch[]): Uint32Array {
  const pieces = [""];
  for (const { text, kind } of stretches) {
    if (kind === "plain") pieces.push(text, "");
    else pieces[pieces.length - 1] += text;
  }
  return encodePieces(tokenizer, pieces, AS_RENDERED);
}

/** Lets no added token match but the markers, and encodes the two ends of each other marker's spelling apart. */
function encodeStrictly(tokenizer: Tokenizer, stretches: readonly Stretch[]): Uint32Array {
  let run: Stretch[] = [];
  const runs = [run];
  for (const { text, kind } of stretches) {
    const [first = ""] = kind === "plain" ? text : [text];
    run.push({ text: first, kind: kind === "marker" ? kind : "plain" });
    if (kind === "plain") {
      run = [{ text: text.slice(first.length), kind }];
      runs.push(run);
    }
  }
  return Uint32Array.from(runs.flatMap((run) => [...encode(tokenizer, run)]));
}

/** `pieces` has the template's markers at its odd places. Of any others, only those `allowed` become tokens. */
export function encodeAuthored(
  tokenizer: Tokenizer,
  pieces: readonly string[],
  markers: Markers,
  allowed: readonly string[],
): Uint32Array {
  const spelled = (text: string, i: number): Stretch => ({
    text,
    kind: i % 2 === 0 ? "text" : allowed.includes(text) ? "marker" : "plain",
  });
  const stretches = pieces.flatMap<Stretch>((text, i) =>
    i % 2 === 0 ? markers.split(text).map(spelled) : { text, kind: "marker" },
  );
  const expected = stretches.filter(({ kind }) => kind === "marker").map(({ text }) => markers.ids.get(text));
  // Any text may hold characters that the vocabulary lacks.
  const unknown = markers.ids.get(tokenizer.specialTokens.unk ?? "");
  const hasNoOthers = (ids: Uint32Array) => {
    let next = 0;
    for (let i = 0; i < ids.length; i++) {
      if (!markers.hasId(ids[i]) || ids[i] === unknown) continue;
      next = expected.indexOf(ids[i], next) + 1;
      if (next === 0) return false;
    }
    return true;
  };

  // Keeping spellings plain is nearly always enough. But a normaliser can make a marker of a look-alike, and a model
  // can have one as an ordinary piece, so the ids have the last word.
  const ids = encode(tokenizer, stretches);
  if (hasNoOthers(ids)) return ids;
  const strict = encodeStrictly(tokenizer, stretches);
  if (hasNoOthers(strict)) return strict;
  throw new TokenizerError(
    "CHAT_TEMPLATE",
    "a message holds text that this vocabulary can only spell as one of its markers; remove that text, " +
      'or if you trust the messages, pass allowedSpecial: "all"',
  );
}
