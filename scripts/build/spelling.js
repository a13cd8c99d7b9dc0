// Spells a wasm module as pkg-template/wasm/spelling.ts reads it. That file explains the spelling.

/** The printable ASCII that no kind of string literal or script tag treats specially. */
export const PLAIN_CHARACTERS = Array.from({ length: 95 }, (_, i) => String.fromCharCode(32 + i)).filter(
  (character) => !`"'\`\\$<`.includes(character),
);

const LETTERS = PLAIN_CHARACTERS.slice(0, -2);
const BY_RANK = ["", ...PLAIN_CHARACTERS.slice(-2)].flatMap((prefix) => LETTERS.map((letter) => prefix + letter));

/** A local's number is the character so far after `(`, up to `[`. */
const FIRST_LOCAL = 0x28;
const LOCALS = 52;

const CODE_SECTION = 10;
const TAKES_LOCAL = [0x20, 0x21, 0x22];

/** Where the functions' bodies start and end. */
function codeOf(wasm) {
  for (let at = 8; ; ) {
    const section = wasm[at++];
    let size = 0;
    for (let shift = 0, byte = 0x80; byte & 0x80; shift += 7) {
      byte = wasm[at++];
      size |= (byte & 0x7f) << shift;
    }
    if (section === CODE_SECTION || at >= wasm.length) return [at, at + size];
    at += size;
  }
}

/** How many numbers follow an opcode. It is a guess for rare ones, and a wrong guess costs only a few bits. */
function operandsOf(opcode) {
  const isLoadOrStore = opcode >= 0x28 && opcode <= 0x3e;
  const hasOne = [0x02, 0x03, 0x04, 0x0c, 0x0d, 0x10, 0x23, 0x24, 0x41, 0x42, 0xfc, 0xfd, ...TAKES_LOCAL];
  return isLoadOrStore ? 2 : Number(hasOne.includes(opcode));
}

/** A symbol is a byte, or 256 and an opcode whose local has been moved to `locals`. */
function takeLocalsOut(wasm) {
  const [[start, end], operandCounts] = [codeOf(wasm), Array.from({ length: 256 }, (_, byte) => operandsOf(byte))];
  const [symbols, locals] = [[], []];
  for (let at = 0, operands = 0; at < wasm.length; at++) {
    const byte = wasm[at];
    if (at >= start && at < end && operands === 0 && TAKES_LOCAL.includes(byte) && wasm[at + 1] < LOCALS) {
      symbols.push(256 + byte);
      locals.push(String.fromCharCode(FIRST_LOCAL + wasm[++at]));
      continue;
    }
    symbols.push(byte);
    // A number's last byte is below 128.
    operands = operands === 0 ? operandCounts[byte] : operands - Number(byte < 0x80);
  }
  return { symbols, locals: locals.join("") };
}

/** The argument of `fromSpelling`. */
export function spellWasm(wasm) {
  const { symbols, locals } = takeLocalsOut(wasm);
  const counts = new Map();
  for (const symbol of symbols) counts.set(symbol, (counts.get(symbol) ?? 0) + 1);
  const ranking = [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a));
  const spellings = new Map(ranking.map((symbol, rank) => [symbol, BY_RANK[rank]]));
  const text = symbols.map((symbol) => spellings.get(symbol)).join("");
  return { size: wasm.length, ranking, pieces: text.match(/.{0,4095}[^}~]/g), locals: `${locals}(` };
}
