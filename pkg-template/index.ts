export { charToToken, charToWord, tokenToChars, wordToChars, wordToTokens } from "./align.ts";
export { type ErrorCode, TokenizerError } from "./errors.ts";
export type { PretrainedOptions, Progress } from "./pretrained/index.ts";
export { getRow, type Int64Tensor, type Tensors, toTensors } from "./rows.ts";
export { Tokenizer } from "./tokenizer.ts";
export type * from "./types.ts";
