#!/usr/bin/env node
// The `subword` command. Data goes to standard output, and messages to standard error.

import { type Command, describe, parse, UsageError } from "./command.ts";
import { convert } from "./convert.ts";
import { count } from "./count.ts";
import { dataset } from "./dataset.ts";
import { decode } from "./decode.ts";
import { encode } from "./encode.ts";
import { MODEL_HELP } from "./model.ts";
import { show } from "./show.ts";
import { report } from "./terminal.ts";
import { train } from "./train.ts";

const COMMANDS = new Map<string, Command>(Object.entries({ count, show, encode, decode, dataset, train, convert }));

const OVERVIEW = `Usage: subword COMMAND [OPTION…]

Commands:
${[...COMMANDS].map(([name, command]) => `  ${name.padEnd(9)}${command.summary}`).join("\n")}

${MODEL_HELP}

"subword COMMAND --help" lists a command's options.
`;

async function main([name, ...args]: string[]): Promise<void> {
  if (name === "help" && args[0]) return main([args[0], "--help"]);
  if (name === "help" || name === "--help" || name === "-h") return void process.stdout.write(OVERVIEW);
  if (name === "--version") return void process.stdout.write(`${await version()}\n`);
  const command = COMMANDS.get(name ?? "");
  if (!name || !command) {
    const problem = name ? `unknown command "${name}"` : "no command was given";
    throw new UsageError(`${problem}; the commands are ${[...COMMANDS.keys()].join(", ")}`);
  }
  const { flags, operands } = parse(command, args);
  if (flags.help) process.stdout.write(describe(name, command));
  else await command.run(flags, operands);
}

async function version(): Promise<string> {
  const { createRequire } = await import("node:module");
  return createRequire(import.meta.url)("subword/package.json").version;
}

function fail(error: unknown): void {
  const isUsage = error instanceof UsageError;
  const name = COMMANDS.has(process.argv[2] ?? "") ? ` ${process.argv[2]}` : "";
  report(`${error instanceof Error ? error.message : error}${isUsage ? ` (see "subword${name} --help")` : ""}`);
  process.exitCode = isUsage ? 2 : 1;
}

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader such as `head` has all that it wants.
  if (error.code !== "EPIPE") fail(error);
  process.exit();
});

main(process.argv.slice(2)).catch(fail);
