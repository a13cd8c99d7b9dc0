// What a tokenizer knows besides how to encode: its tokens, their roles and the model's settings.

import { call } from "../bridge.ts";
import { checkBoolean, checkOptions, checkString, mustBe, typeName } from "../check.ts";
import type { AddedToken, NewToken, Side, SpecialTokens } from "../types.ts";
import { unknownId } from "./decode.ts";
import { SIDES } from "./options.ts";

// The engine lists both in these orders.
const ROLES = ["bos", "eos", "unk", "pad", "cls", "sep", "mask"] as const;
const TRAITS = ["special", "normalized", "singleWord", "lstrip", "rstrip"] as const;

type Description = [
  size: number,
  roles: (string | undefined)[],
  modelMaxLength: number | undefined,
  sides: [padding: number, truncation: number],
  addedTokens: [id: number, content: string, traits: boolean[]][],
  chatTemplates: [name: string, source: string][],
];

/** A copy of the engine's facts about a tokenizer, which holds until tokens are added. */
export class Vocabulary {
  readonly size: number;
  readonly specialTokens: SpecialTokens;
  readonly modelMaxLength: number | undefined;
  readonly paddingSide: Side;
  readonly truncationSide: Side;
  readonly addedTokens: readonly AddedToken[];
  readonly chatTemplates: Readonly<Record<string, string>>;
  private readonly handle: number;
  /** Those that have been asked for, so that a long text's tokens share their strings. */
  private spellings: (string | undefined)[] | undefined;

  constructor(handle: number) {
    const [size, roles, modelMaxLength, sides, added, templates]: Description = call((engine) =>
      engine.describe(handle),
    );
    const cast = ROLES.map((role, i) => [role, roles[i]]).filter(([, token]) => token !== undefined);
    this.handle = handle;
    this.size = size;
    this.specialTokens = Object.freeze(Object.fromEntries(cast));
    this.modelMaxLength = modelMaxLength;
    this.paddingSide = SIDES[sides[0]];
    this.truncationSide = SIDES[sides[1]];
    this.addedTokens = Object.freeze(
      added.map(([id, content, [special, normalized, singleWord, lstrip, rstrip]]) =>
        Object.freeze({ id, content, special, normalized, singleWord, lstrip, rstrip }),
      ),
    );
    this.chatTemplates = Object.freeze(Object.fromEntries(templates));
  }

  /** The spelling of each id, or an error that names one which has none. */
  spell(ids: Uint32Array): string[] {
    this.spellings ??= new Array(this.size);
    const { handle, spellings } = this;
    const tokens = new Array<string>(ids.length);
    call((engine) => {
      for (let i = 0; i < ids.length; i++) {
        const id = ids[i];
        const token = spellings[id] ?? engine.idToToken(handle, id);
        if (token === undefined) throw unknownId(id);
        tokens[i] = spellings[id] = token;
      }
    });
    return tokens;
  }

  toMap(): Map<string, number> {
    const ids = new Map<string, number>();
    call((engine) => {
      for (let id = 0; id < this.size; id++) {
        const token = engine.idToToken(this.handle, id);
        if (token !== undefined) ids.set(token, id);
      }
    });
    for (const { content, id } of this.addedTokens) ids.set(content, id);
    return ids;
  }
}

/** Gives the number of tokens that were new. */
export function addTokens(
  handle: number,
  given: NewToken | readonly NewToken[],
  options?: { special?: boolean },
): number {
  const { special: allSpecial = false } = checkOptions(options, ["special"]);
  const tokens = ([given].flat() as NewToken[]).map((token) => {
    if (typeof token !== "string" && typeName(token) !== "Object")
      throw mustBe("a token", "a string or an object", token);
    const fields = checkOptions(typeof token === "string" ? { content: token } : token, ["content", ...TRAITS]);
    const { special = allSpecial, normalized = !special } = fields;
    return { ...fields, special, normalized };
  });
  const contents = tokens.map(({ content }) => checkString("a token's content", content));
  const traits = tokens.flatMap((token) => TRAITS.map((name) => Number(checkBoolean(name, token[name] ?? false))));
  return call((engine) => engine.addTokens(handle, contents, Uint8Array.from(traits)));
}
