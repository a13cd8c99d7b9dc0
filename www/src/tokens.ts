// Tokens laid over a text, as the worker sends them and the views draw them.

/**
 * Spans are in UTF-16 units and never go backwards. Tokens that split a grapheme between them
 * form a cluster, and each has the cluster's whole span. A template's tokens have empty spans.
 */
export interface Tokens {
  text: string;
  ids: Uint32Array;
  starts: Uint32Array;
  ends: Uint32Array;
  /** How each token is coloured: a number below {@link HUES}, {@link SPECIAL}, {@link MUTED} or {@link UNKNOWN}. */
  tints: Uint8Array;
  labels: Map<number, string>;
}

const TINTS = ["violet", "amber", "teal", "rose", "blue", "lime", "special", "muted", "unknown"];
export const SPECIAL = TINTS.indexOf("special");
export const MUTED = TINTS.indexOf("muted");
export const UNKNOWN = TINTS.indexOf("unknown");
export const HUES = SPECIAL;

export const tintClass = (tint: number) => `tint-${TINTS[tint]}`;

/** The first token that ends after `position`, or the number of tokens if none does. */
export function tokenAfter({ ends }: Tokens, position: number): number {
  let [low, high] = [0, ends.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (ends[middle] > position) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The index after the last token of the cluster that `index` is in. */
export function clusterEnd({ starts, ends }: Tokens, index: number): number {
  let next = index + 1;
  while (next < ends.length && starts[next] < ends[index]) next++;
  return next;
}

/** How many tokens stand for text that the vocabulary cannot spell. */
export function unknownCount({ tints }: Tokens): number {
  let count = 0;
  for (let at = tints.indexOf(UNKNOWN); at >= 0; at = tints.indexOf(UNKNOWN, at + 1)) count++;
  return count;
}
