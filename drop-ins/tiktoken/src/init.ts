// `tiktoken/init`

export * from "./lite-init.ts";
export * from "./named.ts";
