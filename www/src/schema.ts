// Everything that the user can set, and so everything that a tab keeps and a share link holds.

import * as v from "valibot";
import { SAMPLES } from "./samples.ts";

export const MAX_COMPARED = 4;
export const MAX_ROW_LENGTH = 131_072;
export const MAX_BUDGET = 10_000_000;
export const MAX_VOCAB_SIZE = 262_144;

export const VIEWS = ["tokens", "inside", "vocabulary", "compare", "batch", "chat", "train"] as const;
export const ROLES = ["system", "user", "assistant", "tool call", "tool result"] as const;
export const TOKEN_KINDS = ["letters", "digits", "symbols", "whitespace", "bytes", "special", "added"] as const;

const integer = (min: number, max: number) => v.pipe(v.number(), v.integer(), v.minValue(min), v.maxValue(max));

const Schema = v.object({
  view: v.picklist(VIEWS),
  /** The first is the one in use; Compare shows them all. */
  tokenizers: v.pipe(
    v.array(v.string()),
    v.transform((names) => [...new Set(names)]),
    v.minLength(1),
    v.maxLength(MAX_COMPARED),
  ),
  whitespace: v.boolean(),
  special: v.boolean(),
  /** The index of the selected token. */
  token: integer(0, 2 ** 32),
  vocabulary: v.object({
    search: v.string(),
    kind: v.picklist(["", ...TOKEN_KINDS]),
    script: v.string(),
    /** The id of the selected token. */
    id: integer(0, 2 ** 32),
  }),
  batch: v.object({
    padding: v.picklist(["none", "longest", "max_length"]),
    paddingSide: v.picklist(["left", "right"]),
    truncation: v.picklist(["none", "left", "right", "windows"]),
    length: integer(1, MAX_ROW_LENGTH),
    stride: integer(0, MAX_ROW_LENGTH),
    pack: v.boolean(),
  }),
  chat: v.object({
    messages: v.pipe(v.array(v.object({ role: v.picklist(ROLES), content: v.string() })), v.minLength(1)),
    addGenerationPrompt: v.boolean(),
    /** JSON, as typed. */
    tools: v.string(),
    fit: v.boolean(),
    budget: integer(1, MAX_BUDGET),
    showMask: v.boolean(),
  }),
  train: v.object({
    model: v.picklist(["byte-bpe", "bpe", "unigram", "wordpiece", "word", "char"]),
    vocabSize: integer(1, MAX_VOCAB_SIZE),
    /** Adds `newTokens` to the tokenizer in use, and does not start afresh. */
    extend: v.boolean(),
    newTokens: integer(1, MAX_VOCAB_SIZE),
  }),
  text: v.string(),
  corpus: v.string(),
});

export type Settings = v.InferOutput<typeof Schema>;
export type BatchSettings = Settings["batch"];
export type ChatSettings = Settings["chat"];
export type TrainSettings = Settings["train"];

export const DEFAULTS: Settings = {
  view: "tokens",
  tokenizers: ["o200k_base", "r50k_base"],
  whitespace: false,
  special: true,
  token: 0,
  vocabulary: { search: "", kind: "", script: "", id: 6439 },
  batch: { padding: "longest", paddingSide: "right", truncation: "right", length: 16, stride: 4, pack: false },
  chat: {
    messages: [
      { role: "system", content: "You are a patient teacher. Answer in one sentence." },
      { role: "user", content: "Why can't you count the letters in strawberry?" },
      { role: "assistant", content: "I never see letters, only tokens." },
      { role: "user", content: "Then what do you see right now?" },
    ],
    addGenerationPrompt: true,
    tools: "",
    fit: false,
    budget: 48,
    showMask: false,
  },
  train: { model: "byte-bpe", vocabSize: 600, extend: false, newTokens: 200 },
  text: SAMPLES.Tour,
  corpus: Object.values(SAMPLES).join("\n\n"),
};

export const NAMES = Object.keys(DEFAULTS) as (keyof Settings)[];

/** The settings that `given` holds, with defaults for those that are absent, and for those that are `damaged`. */
export function readSettings(given: Record<string, unknown>): { read: Settings; damaged: string[] } {
  const read: Record<string, unknown> = { ...DEFAULTS };
  const damaged: string[] = [];
  for (const name of NAMES.filter((name) => name in given)) {
    const [schema, value] = [Schema.entries[name], given[name]];
    const isPartial = schema.type === "object" && typeof value === "object";
    const { success, output } = v.safeParse(schema, isPartial ? { ...(read[name] as object), ...value } : value);
    if (success) read[name] = output;
    else damaged.push(name);
  }
  return { read: read as Settings, damaged };
}
