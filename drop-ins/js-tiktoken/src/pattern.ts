// js-tiktoken runs its patterns on JavaScript's RegExp, and subword reads them as tiktoken does.

const SPACE = String.raw`\t-\r\x20\xA0\x{1680}\x{2000}-\x{200A}\x{2028}\x{2029}\x{202F}\x{205F}\x{3000}\x{FEFF}`;
const WORD = "[0-9A-Z_a-z]";

/** The classes that mean something else in JavaScript. */
const CLASSES: Record<string, string> = {
  "\\s": `[${SPACE}]`,
  "\\S": `[^${SPACE}]`,
  "\\d": "[0-9]",
  "\\D": "[^0-9]",
  "\\w": WORD,
  "\\W": `[^${WORD}]`,
  "\\b": `(?:(?<=${WORD})(?!${WORD})|(?<!${WORD})(?=${WORD}))`,
  "\\B": `(?:(?<=${WORD})(?=${WORD})|(?<!${WORD})(?!${WORD}))`,
  ".": String.raw`[^\n\r\x{2028}\x{2029}]`,
};

/** A pattern that matches in tiktoken's dialect just what `pattern` does in JavaScript's. */
export function exactPattern(pattern: string, keepsSpaces = false): string {
  const respell = (atom: string) => (keepsSpaces && /\\s/i.test(atom) ? atom : (CLASSES[atom] ?? atom));
  const inSet = (atom: string) => (atom === "[" ? "\\[" : atom === "\\b" ? "\\x08" : respell(atom));
  return pattern.replace(/\[((?:\\.|[^\\\]])*)\]|\\.|\./g, (atom, set) =>
    set === undefined ? respell(atom) : `[${set.replace(/\\.|\[/g, inSet)}]`,
  );
}

/** The same for text with none of the `UNUSUAL` characters, in the spelling that subword has its fast scanner for. */
export function usualPattern(pattern: string): string {
  const contractions = "('s|'S|'t|'T|'re|'rE|'Re|'RE|'ve|'vE|'Ve|'VE|'m|'M|'ll|'lL|'Ll|'LL|'d|'D)";
  return exactPattern(pattern, true).replaceAll(contractions, "(?i:'s|'t|'re|'ve|'m|'ll|'d)");
}

/** The two that only one dialect takes for a space, and the long s, which is an `s` if case is ignored. */
export const UNUSUAL = /[\x85\ufeff\u017f]/;
