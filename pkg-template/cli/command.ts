// What a command is, and how its flags are read and listed.

import { parseArgs } from "node:util";
import { expandHome } from "../pretrained/node.ts";

/** A mistake in the command line itself. */
export class UsageError extends Error {}

interface Types {
  string: string;
  number: number;
  boolean: boolean;
}

export interface Flag {
  type: keyof Types;
  short?: string;
  /** What stands for its value in the help. */
  value?: string;
  choices?: readonly string[];
  /** A flag without this is accepted, but not listed. */
  help?: string;
}

export type Flags = Record<string, Flag>;

export type Values<F extends Flags> = { [Name in keyof F]?: Types[F[Name]["type"]] };

export interface Command<F extends Flags = Flags> {
  summary: string;
  /** What follows the command's name. */
  usage: string;
  details: string;
  flags: F;
  run(flags: Values<F>, operands: string[]): Promise<void>;
}

/** Gives `run` the types of the command's flags. */
export function command<const F extends Flags>(definition: Command<F>): Command<F> {
  return definition;
}

/** The placeholders of the flags that name a path. */
const PATHS = ["FILE", "PATH", "MODEL"];

const HELP: Flags = { help: { type: "boolean", short: "h", help: "show this help" } };

/** Reads flags as SentencePiece's tools do: `--size=8`, `--size 8`, `--on`, `--on=false`, `--noon`. */
export function parse(command: Command, args: string[]): { flags: Values<Flags>; operands: string[] } {
  const known = new Map(Object.entries({ ...command.flags, ...HELP }));
  const options = Object.fromEntries(
    [...known].flatMap(([name, { type, short }]) => {
      const option = { type: type === "boolean" ? type : ("string" as const), ...(short && { short }) };
      return [name.replaceAll("_", "-"), name].map((spelling) => [spelling, option]);
    }),
  );
  const { tokens, positionals } = parseArgs({ args, options, strict: false, tokens: true });
  const flags: Values<Flags> = {};
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const name = token.name.replaceAll("-", "_");
    const negated = name.replace(/^no_?/, "");
    const flag = known.get(name);
    const tookNextFlag = !token.inlineValue && token.value?.startsWith("--");
    if (flag) flags[name] = read(token.rawName, flag, tookNextFlag ? undefined : token.value);
    else if (known.get(negated)?.type === "boolean" && token.value === undefined) flags[negated] = false;
    else throw new UsageError(`unknown option ${token.rawName}`);
  }
  return { flags, operands: positionals };
}

function read(name: string, { type, value, choices }: Flag, text: string | undefined): string | number | boolean {
  const mustBe = (wanted: string) => new UsageError(`${name} must be ${wanted}, not "${text}"`);
  if (type === "boolean") {
    if (text === undefined || /^(true|t|yes|y|1)$/i.test(text)) return true;
    if (/^(false|f|no|n|0)$/i.test(text)) return false;
    throw mustBe("true or false");
  }
  if (text === undefined) throw new UsageError(`${name} needs a value`);
  if (type === "number") {
    if (!text.trim() || !Number.isFinite(Number(text))) throw mustBe("a number");
    return Number(text);
  }
  // A shell leaves the `~` of `--model=~/bert` as it is.
  if (!choices) return PATHS.includes(value ?? "") ? expandHome(text) : text;
  if (!choices.includes(text.toLowerCase())) throw mustBe(`one of ${choices.join(", ")}`);
  return text.toLowerCase();
}

/** A command's `--help`. */
export function describe(name: string, { summary, usage, details, flags }: Command): string {
  const listed = Object.entries({ ...flags, ...HELP }).filter(([, flag]) => flag.help);
  const rows = listed.map(([name, { type, short, value, choices, help }]) => {
    const placeholder = type === "boolean" ? "" : `=${value ?? (type === "number" ? "N" : "NAME")}`;
    return [`  ${short ? `-${short},` : "   "} --${name}${placeholder}`, help, choices?.join(", ")] as const;
  });
  const width = Math.max(...rows.map(([spelling]) => spelling.length)) + 2;
  const lines = rows.map(
    ([spelling, help, choices]) =>
      `${spelling.padEnd(width)}${help}${choices ? `:\n${" ".repeat(width)}${choices}` : ""}`,
  );
  return `Usage: subword ${name} ${usage}\n\n${summary}.\n${details}\n\nOptions:\n${lines.join("\n")}\n`;
}
