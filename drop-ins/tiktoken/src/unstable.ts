// `encode_with_unstable`, which tiktoken itself calls unstable. subword's own answer to the question is `encodeStream`.

import { Tokenizer } from "subword";
import { encodeParts } from "../../shared/special.ts";
import { byteString, idsByBytes } from "./bytes.ts";

const bareModels = new WeakMap<Tokenizer, Tokenizer>();

/** Merges bytes as one word, whether or not they are UTF-8. */
function merge(tokenizer: Tokenizer, bytes: string): number[] {
  if (!bareModels.has(tokenizer)) {
    const { model } = tokenizer.toJSON() as { model: object };
    bareModels.set(tokenizer, Tokenizer.from({ model: { ...model, ignore_merges: false } }));
  }
  const spelling = Array.from(bytes, (byte) => tokenizer.idToToken(idsByBytes(tokenizer).get(byte)!));
  return [...bareModels.get(tokenizer)!.encode(spelling.join(""))];
}

function encodeBytes(tokenizer: Tokenizer, bytes: string): number[] {
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(
    Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)),
  );
  return byteString(new TextEncoder().encode(text)) === bytes ? [...tokenizer.encode(text)] : merge(tokenizer, bytes);
}

export function encodeWithUnstable(tokenizer: Tokenizer, parts: (string | number)[]): [number[], number[][]] {
  const ids = [...encodeParts(tokenizer, parts)];
  const bytesOf = (...some: number[]) => byteString(tokenizer.decodeBytes(some));
  const last = tokenizer.encodePlus(parts.at(-1) as string);
  if (last.ids.length === 0) return [ids, []];

  // The last word may grow, and a run of spaces may be split anew.
  let first = last.wordIds.indexOf(last.wordIds.at(-1)!);
  const isSpace = (at: number) => at >= 0 && /^[ \n\t]+$/.test(bytesOf(last.ids[at]));
  while (isSpace(first) && isSpace(first - 1)) first--;
  const tail = tokenizer.decodeBytes(ids.splice(first - last.ids.length));
  const unstable = byteString(tail);

  const completions = new Map<string, number[]>();
  const add = (completion: number[]) => completions.set(completion.join(), completion);
  for (const [token, id] of idsByBytes(tokenizer)) {
    if (token.startsWith(unstable)) add([id]);
    for (let at = Math.max(1, unstable.length - token.length); at < unstable.length; at++) {
      if (!token.startsWith(unstable.slice(at))) continue;
      const longer = encodeBytes(tokenizer, unstable.slice(0, at) + token);
      let [count, covered] = [0, 0];
      while (count < longer.length && covered < unstable.length) covered += bytesOf(longer[count++]).length;
      add(longer.slice(0, count));
    }
  }
  // A last space may turn out to start the next word.
  const space = new TextEncoder().encode(new TextDecoder().decode(tail).match(/\p{White_Space}$/u)?.[0]).length;
  if (space > 0 && space < unstable.length) {
    add([unstable.slice(0, -space), unstable.slice(-space)].flatMap((bytes) => merge(tokenizer, bytes)));
  }
  return [ids, [...completions.values()]];
}
