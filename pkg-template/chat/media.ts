// The tokens of images, sounds and files.

import { checkInteger } from "../check.ts";
import { TokenizerError } from "../errors.ts";
import { sum } from "./fields.ts";
import type { Entry } from "./messages.ts";
import { imageTokens } from "./openai/images.ts";
import type { Options } from "./options.ts";
import type { Media } from "./parts.ts";

function countOne({ part, name, kind }: Media, { model, countMedia }: Options): number {
  const byRule = kind === "image" && model !== undefined ? imageTokens(model, part) : undefined;
  if (typeof byRule === "number") return byRule;
  if (countMedia) return checkInteger(`countMedia's result for ${name}`, countMedia(part));
  const other = kind === "image" && model === undefined ? ", or an OpenAI model's name as `model`" : "";
  const reason = `cannot count ${name}${byRule ? `, as ${byRule}` : ""}; pass countMedia${other}`;
  throw new TokenizerError("UNSUPPORTED", reason, { option: "countMedia", namesOption: true });
}

/** Gives a function for the tokens of the media in any of these `entries`. Each is counted once, now. */
export function mediaCounter(entries: readonly Entry[], options: Options): (kept: readonly Entry[]) => number {
  const costs = new Map(entries.flatMap(({ media }) => media.map((one) => [one, countOne(one, options)])));
  return (kept) => (costs.size === 0 ? 0 : sum(kept, ({ media }) => sum(media, (one) => costs.get(one) ?? 0)));
}
