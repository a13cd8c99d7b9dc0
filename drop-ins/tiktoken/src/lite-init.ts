// `tiktoken/lite/init`

export { init } from "./ready.ts";
export { Tiktoken } from "./tiktoken.ts";
