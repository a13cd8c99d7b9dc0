// Spells a list of merges as bindings/engine/src/bundled.rs reads it. That file explains the form.
import { PLAIN_CHARACTERS as CHARACTERS } from "./spelling.js";

const DIGITS = CHARACTERS.slice(0, 64);
const MOST_BITS = 12;

/** The ranges that give `ids` the fewest bits, if each range costs `price` bits too. */
function cheapestRanges(ids, price) {
  const end = ids.reduce((most, id) => Math.max(most, id + 1), 0);
  const below = new Uint32Array(end + 1);
  for (const id of ids) below[id + 1]++;
  for (let id = 0; id < end; id++) below[id + 1] += below[id];

  // From the last id back: the cost of all from there on, and the best first range for them.
  const [costs, choices] = [new Float64Array(end + 1).fill(Number.POSITIVE_INFINITY, 0, end), new Uint8Array(end)];
  for (let first = end - 1; first >= 0; first--) {
    // Ranges that start at round ids are nearly as good, and far fewer to try.
    for (let bits = 0; bits <= MOST_BITS && first % Math.min(2 ** bits, 64) === 0; bits++) {
      const next = Math.min(end, first + 2 ** bits);
      const uses = below[next] - below[first];
      const cost = price + costs[next] + (uses && uses * (bits + Math.log2(ids.length / uses)));
      if (cost < costs[first]) [costs[first], choices[first]] = [cost, bits];
    }
  }
  const ranges = [];
  for (let first = 0; first < end; first += 2 ** choices[first]) ranges.push({ first, bits: choices[first] });
  return ranges;
}

/** The best ranges that there are enough characters for. */
function rangesFor(ids) {
  for (let price = 32; ; price *= 1.5) {
    const ranges = cheapestRanges(ids, price);
    if (ranges.length <= CHARACTERS.length) return ranges;
  }
}

function spellColumn(ids) {
  const ranges = rangesFor(ids);
  let [leads, digits, pending, pendingBits] = ["", "", 0, 0];
  for (const id of ids) {
    const index = ranges.findLastIndex(({ first }) => first <= id);
    leads += CHARACTERS[index];
    pending |= (id - ranges[index].first) << pendingBits;
    for (pendingBits += ranges[index].bits; pendingBits >= 6; pendingBits -= 6) {
      digits += DIGITS[pending & 63];
      pending >>= 6;
    }
  }
  const spelled = ranges.map(({ bits }, index) => CHARACTERS[index] + String.fromCharCode(0x40 + bits));
  return [spelled.join(""), leads, digits + DIGITS[pending] + DIGITS[0].repeat(3)];
}

/** The parts for merges that are given as `[left id, right id]`. */
export function spellPairs(pairs) {
  return [DIGITS.join(""), ...[0, 1].flatMap((side) => spellColumn(pairs.map((pair) => pair[side])))];
}
