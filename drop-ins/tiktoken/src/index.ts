// `tiktoken`

export * from "./lite.ts";
export * from "./named.ts";
