// Spells a list of merges as bindings/engine/src/bundled.rs reads it. That file explains the form.
import { PLAIN_CHARACTERS as CHARACTERS } from "./spelling.js";

const DIGITS = CHARACTERS.slice(0, 64);
const sizeOf = (digits) => 64 ** digits;

/** The ranges that give `ids` the fewest bits, if each range costs `price` bits too. Each is its number of digits. */
function cheapestRanges(ids, price) {
  const end = ids.reduce((most, id) => Math.max(most, id + 1), 0);
  const below = new Uint32Array(end + 1);
  for (const id of ids) below[id + 1]++;
  for (let id = 0; id < end; id++) below[id + 1] += below[id];

  // From the last id back: the cost of all from there on, and the best first range for them.
  const [costs, choices] = [new Float64Array(end + 1).fill(Number.POSITIVE_INFINITY, 0, end), new Uint8Array(end)];
  for (let first = end - 1; first >= 0; first--) {
    for (let digits = 0; digits <= 2; digits++) {
      const next = Math.min(end, first + sizeOf(digits));
      const uses = below[next] - below[first];
      const cost = price + costs[next] + (uses && uses * (6 * digits + Math.log2(ids.length / uses)));
      if (cost < costs[first]) [costs[first], choices[first]] = [cost, digits];
    }
  }
  const ranges = [];
  for (let first = 0; first < end; first += sizeOf(choices[first])) ranges.push({ first, digits: choices[first] });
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
  let [leads, allDigits] = ["", ""];
  for (const id of ids) {
    const index = ranges.findLastIndex(({ first }) => first <= id);
    const { first, digits } = ranges[index];
    leads += CHARACTERS[index];
    allDigits += (DIGITS[(id - first) % 64] + DIGITS[(id - first) >> 6]).slice(0, digits);
  }
  const padding = DIGITS[0].repeat(2);
  return [ranges.map(({ digits }, index) => CHARACTERS[index] + digits).join(""), leads, allDigits + padding];
}

/** The parts for merges that are given as `[left id, right id]`. */
export function spellPairs(pairs) {
  return [DIGITS.join(""), ...[0, 1].flatMap((side) => spellColumn(pairs.map((pair) => pair[side])))];
}
