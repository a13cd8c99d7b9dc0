// The library's errors advise programmers. Here they get advice that can be followed on the page.

import { TokenizerError } from "subword";

const DROP_INSTEAD = "download its tokenizer’s files, and drop them on this page";

/** Whole messages, by the option that was refused or else by the code, where the library's own speak of code. */
const REWORDED: Record<string, string> = {
  NOT_FOUND: `No tokenizer was found there. Check the spelling. If the model is private, ${DROP_INSTEAD}.`,
  UNAUTHORIZED: `The model is gated or private, and this page does not sign in. On the Hub, ${DROP_INSTEAD}.`,
  NETWORK: "The download failed. Check the connection, and try again.",
  file: "This model has several GGUF files. Paste the address of one of them.",
  pattern: "This rank file does not say how to split text. Drop the model’s tokenizer.json instead.",
  model: "A bare vocabulary does not say how to tokenize. Drop it together with its merges.txt, or its whole folder.",
  maxTokens: "The last turn does not fit, with the system messages and tools. Raise the budget, or shorten them.",
};

/** What to do on the page, after the library's reason. */
const REMEDIES: Record<string, string> = {
  maxLength: "Raise Length, or change Truncation.",
  truncation: "Raise Length, or change Truncation.",
  padToken: "Set Padding to None.",
  separator: "Switch off “Pack lines together”.",
};

/** `task`, with its failures worded for the page. */
export function advising<Arguments extends unknown[], T>(task: (...given: Arguments) => T) {
  return async (...given: Arguments): Promise<Awaited<T>> => {
    try {
      return await task(...given);
    } catch (error) {
      throw error instanceof TokenizerError ? new Error(adviceFor(error)) : error;
    }
  };
}

function adviceFor({ code, reason, file, option = "" }: TokenizerError): string {
  // A dropped GGUF model is read through a URL that means nothing to the user.
  const where = file && !file.startsWith("blob:") ? `${file}: ` : "";
  const cause = where ? where + reason : reason.replace(/^./, (first) => first.toUpperCase());
  return REWORDED[option] ?? REWORDED[code] ?? `${cause.replace(/(?<![.?])$/, ".")} ${REMEDIES[option] ?? ""}`.trim();
}
