import { expect } from "vitest";

/** Expects `tokenizer` to make of each case's text what the reference did, in the fields that were recorded. */
export function replay(tokenizer, cases) {
  for (const wanted of cases) {
    const { text } = wanted;
    const { ids, offsets, wordIds } = tokenizer.encodePlus(text);
    const decoded = tokenizer.decode(wanted.ids);
    expect({ text, ids: [...ids], offsets: [...offsets], wordIds: [...wordIds], decoded }).toMatchObject(wanted);
    // Without offsets the text takes faster paths.
    expect({ text, ids: [...tokenizer.encode(text)] }).toEqual({ text, ids: wanted.ids });
  }
}
