// The page's end of the worker.

import { effect, type ReadonlySignal, signal } from "@preact/signals";
import { wrap } from "comlink";
import { messageOf } from "../format.ts";
import type { Engine } from "../worker/engine.worker.ts";
import { notice } from "./notice.ts";

const worker = new Worker(new URL("../worker/engine.worker.ts", import.meta.url), { type: "module" });

worker.addEventListener("error", (event) => {
  notice.value = {
    title: "The tokenizer stopped",
    detail: event.message ?? "Its script did not load. Reload the page.",
  };
});

export const engine = wrap<Engine>(worker);

/** Both fields are absent until the first answer comes. */
export interface Answer<T> {
  value?: T;
  error?: string;
}

/**
 * A signal that holds the worker's answer to the current `question`, for as long as a view reads it.
 *
 * One question is in flight at a time, so fast typing builds no queue. An answer whose question
 * has changed meanwhile is dropped, and the newest question is asked in its place.
 */
export function query<Question, T>(
  question: () => Question | undefined,
  ask: (question: Question) => Promise<T>,
): ReadonlySignal<Answer<T>> {
  let newest: Question | undefined;
  let busy = false;
  let stop: () => void;

  const answer = signal<Answer<T>>(
    {},
    {
      watched() {
        stop = effect(() => {
          newest = question();
          void catchUp();
        });
      },
      unwatched: () => stop(),
    },
  );

  async function catchUp() {
    if (busy || newest === undefined) return;
    const asked = newest;
    busy = true;
    const result = await ask(asked).then(
      (value) => ({ value }),
      (error) => ({ error: messageOf(error) }),
    );
    busy = false;
    if (asked === newest) answer.value = result;
    else void catchUp();
  }

  return answer;
}
