// gpt-oss's prompts as text and ids, on an encoding that has no template.

import { TokenizerError } from "../../errors.ts";
import type { Format } from "../format.ts";
import type { Entry } from "../messages.ts";
import type { Options } from "../options.ts";
import { contentsOf } from "./contents.ts";
import { type OpenAiEncoding, openAiCounter, textOptions } from "./counter.ts";
import { harmony } from "./harmony.ts";

export function harmonyFormat(encoding: OpenAiEncoding, options: Options): Format {
  const segmentsOf = (entries: readonly Entry[]) => {
    const [media] = entries.flatMap((entry) => entry.media);
    if (media) throw new TokenizerError("CHAT_TEMPLATE", `the harmony format has no place for ${media.name}`);
    return harmony(contentsOf(entries), options);
  };
  const [forText, forMarker] = [textOptions(options), textOptions({ ...options, allowed: "all" })];
  const encodePlus = (entries: readonly Entry[]) => {
    const segments = segmentsOf(entries);
    const rows = segments.map(({ text, isMarker }) => encoding.encode(text, isMarker ? forMarker : forText));
    const length = rows.reduce((total, row) => total + row.length, 0);
    const [ids, messageIds, assistantMask] = [new Uint32Array(length), new Int32Array(length), new Uint8Array(length)];
    let end = 0;
    segments.forEach(({ source, isGenerated }, i) => {
      const start = end;
      end += rows[i].length;
      ids.set(rows[i], start);
      messageIds.fill(source, start, end);
      assistantMask.fill(Number(isGenerated), start, end);
    });
    return { ids, messageIds, assistantMask };
  };
  return {
    render: (entries) => segmentsOf(entries).reduce((prompt, { text }) => prompt + text, ""),
    encode: (entries) => encodePlus(entries).ids,
    encodePlus,
    count: openAiCounter(encoding, "o200k_harmony", options),
  };
}
