// What a tokenizer knows besides how to encode: its tokens, their roles and the model's settings.

import { call, writeTexts } from "../bridge.ts";
import { checkBoolean, checkOptions, checkString, mustBe, typeName } from "../check.ts";
import { type Side as EngineSide, Trait } from "../generated/engine.js";
import type { AddedToken, NewToken, Side, SpecialTokens } from "../types.ts";
import { unknownId } from "./decode.ts";
import { sideName } from "./options.ts";

const TRAITS = {
  special: Trait.Special,
  normalized: Trait.Normalized,
  singleWord: Trait.SingleWord,
  lstrip: Trait.Lstrip,
  rstrip: Trait.Rstrip,
};
const TRAIT_NAMES = Object.keys(TRAITS) as (keyof typeof TRAITS)[];

interface Description {
  size: number;
  roles: Record<string, string | undefined>;
  modelMaxLength: number | undefined;
  paddingSide: EngineSide;
  truncationSide: EngineSide;
  addedTokens: [id: number, content: string, traits: number][];
  chatTemplates: [name: string, source: string][];
}

function toAddedToken([id, content, traits]: Description["addedTokens"][number]): AddedToken {
  const token: Record<string, unknown> = { id, content };
  for (const name of TRAIT_NAMES) token[name] = (traits & TRAITS[name]) !== 0;
  return Object.freeze(token) as unknown as AddedToken;
}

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
    const described: Description = call((engine) => engine.describe(handle));
    const cast = Object.entries(described.roles).filter(([, token]) => token !== undefined);
    this.handle = handle;
    this.size = described.size;
    this.specialTokens = Object.freeze(Object.fromEntries(cast));
    this.modelMaxLength = described.modelMaxLength;
    this.paddingSide = sideName(described.paddingSide);
    this.truncationSide = sideName(described.truncationSide);
    this.addedTokens = Object.freeze(described.addedTokens.map(toAddedToken));
    this.chatTemplates = Object.freeze(Object.fromEntries(described.chatTemplates));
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
    const fields = checkOptions(typeof token === "string" ? { content: token } : token, ["content", ...TRAIT_NAMES]);
    const { special = allSpecial, normalized = !special } = fields;
    return { ...fields, special, normalized };
  });
  const contents = tokens.map(({ content }) => checkString("a token's content", content));
  const traits = Uint8Array.from(tokens, (token) =>
    TRAIT_NAMES.reduce((bits, name) => bits | (checkBoolean(name, token[name] ?? false) ? TRAITS[name] : 0), 0),
  );
  return call((engine) => engine.addTokens(handle, writeTexts(contents), traits));
}
