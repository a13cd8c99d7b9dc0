// Counting a conversation, and keeping as much of it as fits.

import { checkInteger, checkOptions } from "../check.ts";
import { TokenizerError } from "../errors.ts";
import { mediaCounter } from "./media.ts";
import { type Entry, readMessages } from "./messages.ts";
import { CHAT_OPTIONS, type Options, readOptions } from "./options.ts";
import type { ChatOptions, FitOptions, FittedChat } from "./types.ts";

/** The tokens of a prompt of these messages, but for their media. */
export type Counter = (entries: readonly Entry[]) => number;

/** A first guess at a conversation's tokens. Real counts then correct it. */
const CHARACTERS_PER_TOKEN = 4;
const CHARACTERS_PER_MESSAGE = 20;

/** The first try aims at this share of the budget, to learn the conversation's own rate cheaply. */
const SAMPLE = 1 / 6;

/** After so many guesses the search halves its range, so that no conversation can make it slow. */
const GUESSES = 6;

function withMedia(counter: Counter, entries: readonly Entry[], options: Options): Counter {
  const countMedia = mediaCounter(entries, options);
  return (kept) => counter(kept) + countMedia(kept);
}

export function countWhole(counterFor: (options: Options) => Counter, messages: unknown, given?: ChatOptions): number {
  const options = readOptions(given);
  const entries = readMessages(messages);
  return withMedia(counterFor(options), entries, options)(entries);
}

/** The characters in the strings of a message. */
function lengthOf(value: unknown, depth = 0): number {
  if (typeof value === "string") return value.length;
  let length = 0;
  if (typeof value === "object" && value !== null && depth < 6) {
    for (const [key, item] of Object.entries(value)) if (key !== "$name") length += lengthOf(item, depth + 1);
  }
  return length;
}

/** A place where the kept messages may start, and a guess at their tokens from there on. */
interface Start {
  entry: number;
  guess: number;
}

/** Newest first. A turn starts at a user's message, unless that also brings a tool's result. */
function startsOf(entries: readonly Entry[], head: number): Start[] {
  const results = new Set(entries.filter(({ message }) => message.role === "tool").map(({ source }) => source));
  const starts: Start[] = [];
  let characters = 0;
  for (let entry = entries.length - 1; entry >= head; entry--) {
    const { message, source } = entries[entry];
    characters += CHARACTERS_PER_MESSAGE + lengthOf(message);
    const startsTurn = message.role === "user" && !results.has(source) && entries[entry - 1]?.source !== source;
    if (startsTurn || entry === head) starts.push({ entry, guess: characters / CHARACTERS_PER_TOKEN });
  }
  return starts.length > 0 ? starts : [{ entry: head, guess: 0 }];
}

/**
 * The last of the `starts` whose count is within `maxTokens`, and that count. A template may write a message according
 * to its neighbours, so counts do not add up: each try is a whole prompt, and is aimed by the tries before it.
 */
function search(starts: readonly Start[], maxTokens: number, countFrom: (start: Start) => number) {
  let fitting = { place: 0, count: countFrom(starts[0]) };
  let [excess, latest, slope] = [starts.length, fitting, 1];
  for (let tries = 0; fitting.count <= maxTokens && fitting.place + 1 < excess; tries++) {
    const room = (maxTokens - latest.count) * (tries === 0 ? SAMPLE : 1);
    const reach = starts[latest.place].guess + room / slope;
    const aimed = tries < GUESSES ? starts.findLastIndex(({ guess }) => guess <= reach) : (fitting.place + excess) >> 1;
    const place = Math.min(Math.max(aimed, fitting.place + 1), excess - 1);
    const tried = { place, count: countFrom(starts[place]) };
    slope = Math.max(0.01, (tried.count - latest.count) / (starts[place].guess - starts[latest.place].guess));
    latest = tried;
    if (tried.count <= maxTokens) fitting = tried;
    else excess = place;
  }
  return { start: starts[fitting.place], count: fitting.count };
}

export function fitTurns<Item>(
  counterFor: (options: Options) => Counter,
  messages: readonly Item[],
  given: FitOptions,
): FittedChat<Item> {
  const { maxTokens: limit, ...rest } = checkOptions(given, ["maxTokens", ...CHAT_OPTIONS]);
  const [maxTokens, options, entries] = [checkInteger("maxTokens", limit), readOptions(rest), readMessages(messages)];
  const counter = withMedia(counterFor(options), entries, options);
  const firstTurn = entries.findIndex(({ message }) => message.role !== "system" && message.role !== "developer");
  const head = entries.slice(0, firstTurn < 0 ? entries.length : firstTurn);

  const countFrom = ({ entry }: Start) => counter(head.concat(entries.slice(entry)));
  const { start, count } = search(startsOf(entries, head.length), maxTokens, countFrom);
  if (count > maxTokens) {
    const reason = `the last turn takes ${count} tokens with the system messages and tools, and maxTokens is ${maxTokens}`;
    throw new TokenizerError("INVALID_ARGUMENT", reason, { option: "maxTokens", namesOption: true });
  }
  const [from, to] = [head.length, start.entry].map((entry) => entries[entry]?.source ?? messages.length);
  return { messages: [...messages.slice(0, from), ...messages.slice(to)], count, dropped: to - from };
}
