// The general regex engine: the host's own, with patterns translated from Oniguruma's dialect.
import { toRegExp } from "oniguruma-to-es";
import { TokenizerError } from "./errors.ts";

/** Finds every match in a text, as start, end, start, end… in UTF-16 units. */
export type FindAll = (text: string) => Uint32Array;

/** Compiles a pattern of a tokenizer.json. */
export function compileRegex(pattern: string): FindAll {
  const regex = refusing("UNSUPPORTED", `the pattern \`${pattern}\` cannot be used`, () =>
    toRegExp(pattern, { global: true }),
  );
  // The host's engine runs out of stack on a match of many millions of characters.
  const tooCostly = `the pattern \`${pattern}\` is too costly on this text`;
  return (text) => refusing("LIMIT_EXCEEDED", tooCostly, () => findAll(regex, text));
}

function findAll(regex: RegExp, text: string): Uint32Array {
  const bounds: number[] = [];
  regex.lastIndex = 0;
  for (let match = regex.exec(text); match; match = regex.exec(text)) {
    const end = regex.lastIndex;
    bounds.push(match.index, end);
    if (match.index === end) regex.lastIndex += (text.codePointAt(end) ?? 0) > 0xffff ? 2 : 1;
  }
  return new Uint32Array(bounds);
}

function refusing<T>(code: TokenizerError["code"], problem: string, attempt: () => T): T {
  try {
    return attempt();
  } catch (cause) {
    throw new TokenizerError(code, `${problem}: ${(cause as Error).message}`, { cause });
  }
}
