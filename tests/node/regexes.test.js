import { Tokenizer } from "subword";
import { expect, test } from "vitest";
import { recorded } from "../support/recorded.js";

const model = { type: "WordLevel", vocab: { "?": 0 }, unk_token: "?" };
const replaced = (Regex, text, content) =>
  Tokenizer.from({ normalizer: { type: "Replace", pattern: { Regex }, content }, model }).normalize(text);

/** A token for each byte, so that the ids are the text that the pattern matched. */
const ranks = Array.from({ length: 256 }, (_, byte) => `${btoa(String.fromCharCode(byte))} ${byte}`).join("\n");
const kept = (pattern, text) => Buffer.from(Tokenizer.from(Buffer.from(ranks), { pattern }).encode(text)).toString();

const codes = Array.from({ length: 0x110000 - 0x800 }, (_, i) => (i < 0xd800 ? i : i + 0x800));
const everything = codes.map((code) => String.fromCodePoint(code)).join("");

function census(text) {
  let [count, sum] = [0, 0];
  for (const character of text) [count, sum] = [count + 1, sum + character.codePointAt(0)];
  return [count, sum];
}

const rows = recorded("regexes");

test("patterns match as in Oniguruma and in tiktoken", () => {
  for (const { oniguruma, tiktoken, text, result } of rows.filter((row) => row.text)) {
    expect(tiktoken ? kept(tiktoken, text) : replaced(oniguruma, text, "_"), tiktoken ?? oniguruma).toBe(result);
  }
});

// The Rust tests go through all the recorded classes.
const isSampled = (row) => /^\\[wWds]$|^\[\\w]$|\{(L|Nd|Han|Emoji)}$/.test(row.tiktoken ?? row.oniguruma);

test.each(rows.filter((row) => row.members && isSampled(row)))("over all of Unicode: %j", (row) => {
  if (row.tiktoken) return expect(census(kept(row.tiktoken, everything))).toEqual(row.members);
  const [all, rest] = [everything, replaced(row.oniguruma, everything, "")].map(census);
  expect([all[0] - rest[0], all[1] - rest[1]]).toEqual(row.members);
});

test("a pattern that would never finish is refused", () => {
  expect(() => replaced("(a+)+b", "a".repeat(64), "")).toThrow(/is too costly on this text/);
}, 120_000);
