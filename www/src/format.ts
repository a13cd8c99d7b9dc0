// Values as the page writes them.

const WHITESPACE: Record<string, string> = { " ": "·", "\n": "↵", "\t": "→" };

/** Text with every invisible character given a shape. */
export function visible(text: string): string {
  return text.replace(/[\p{Cc}\p{Cf}\p{Z}\p{Variation_Selector}]/gu, (blank) => {
    return WHITESPACE[blank] ?? `‹${codePoint(blank)}›`;
  });
}

export function codePoint(character: string): string {
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
}

export function hex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).toUpperCase().padStart(2, "0")).join(" ");
}

export const number = new Intl.NumberFormat("en", { maximumFractionDigits: 2 }).format;

export const percent = new Intl.NumberFormat("en", { style: "percent" }).format;

export function plural(count: number, noun: string): string {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function megabytes(bytes: number): string {
  return `${(bytes / 1e6).toFixed(1)} MB`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
