// Tells a missing file from a failure. Object stores answer 403 for a file that is not there, and the server of a
// single-page application answers with its page; but so do a firewall and a sign-in page, for files that are there.

import type { TokenizerError } from "../errors.ts";
import type { Snapshot } from "./snapshot.ts";

/** How a server answered for a file that it did not send. Only the first is certain. */
type Answer = "404" | "403" | "page" | "failure";

export class Absences {
  readonly #answers = new Set<Answer>();
  /** For each file whose answer was not certain, the error to give if it was a failure after all. */
  readonly #doubts = new Map<string, TokenizerError>();

  note(name: string, answer: Answer, doubt?: TokenizerError): undefined {
    this.#answers.add(answer);
    if (doubt) this.#doubts.set(name, doubt);
  }

  /** The error to give if no tokenizer is found. */
  get doubt(): TokenizerError | undefined {
    return [...this.#doubts.values()][0];
  }

  /** Throws unless each file that was not sent is really missing. */
  check(current: Snapshot, cached: Snapshot | undefined): void {
    // A server has one way to say that a file is missing.
    if (this.#answers.size > 1) throw this.doubt;
    // A file does not vanish by itself, but may when a new version is published.
    if (!cached || isNewVersion(current, cached)) return;
    for (const [name, doubt] of this.#doubts) if (cached.has(name)) throw doubt;
  }
}

function isNewVersion(current: Snapshot, cached: Snapshot): boolean {
  return [...current].some(([name, { content }]) => {
    const before = cached.get(name)?.content ?? content;
    return before !== content && (before.length !== content.length || before.some((byte, at) => byte !== content[at]));
  });
}
