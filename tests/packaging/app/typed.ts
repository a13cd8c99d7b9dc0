import { type Encoding, Tokenizer, TokenizerError } from "subword";
import { countChat } from "subword/chat";
import { pack } from "subword/collate";
import lite from "subword/lite/o200k_base";
import o200k from "subword/o200k_base";
import { encodingForModel } from "subword/openai";
import { createPool } from "subword/pool";
import { train } from "subword/train";

export async function useEveryEntry(): Promise<number[]> {
  const loaded: Tokenizer = await Tokenizer.fromPretrained("./model", { onProgress: ({ loaded }) => loaded + 1 });
  const encoding: Encoding = loaded.encodePlus("text", { padding: "max_length", maxLength: 8 });
  const pool = await createPool(await encodingForModel("gpt-4o"), { workers: 2 });
  const trained = await train("text", { model: "byte-bpe", vocabSize: 300 });
  // @ts-expect-error Options are in camelCase.
  o200k.encode("text", { max_length: 8 });
  // @ts-expect-error A lite encoding has only five calls.
  lite.encodePlus("text");
  return [
    lite.count("text", { allowedSpecial: "all" }),
    encoding.ids[0],
    (await pool.countBatch(["text"]))[0],
    countChat(trained, [{ role: "user", content: "text" }]),
    pack(o200k, ["text"], { length: 8 }).ids[0],
  ];
}

export const isMissing = (error: unknown) => error instanceof TokenizerError && error.code === "NOT_FOUND";
