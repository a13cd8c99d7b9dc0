// Has version 0.1.0 save folders and bytes, and records how it behaves on reopening them. They must keep behaving so.
// Usage: node released.js FOLDER_OF_THAT_PACKAGE
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";

const { Tokenizer } = createRequire(resolve(process.argv[2], "package.json"))("subword");
const fixtures = join(import.meta.dirname, "../../tests/fixtures");
const TEXTS = ["The text</s> <unk> <extra_id_1> [SEP] <mine> <tag>it", " naïve  Café <pad>"];

const filesOf = (name) => {
  const folder = join(fixtures, "formats", name);
  return Object.fromEntries(readdirSync(folder).map((file) => [file, readFileSync(join(folder, file))]));
};
const llama = { ...filesOf("spm-bpe"), "tokenizer_config.json": { tokenizer_class: "LlamaTokenizer" } };
// Its `<pad>` has the role by convention, and is no added token.
const words = {
  model: { type: "WordLevel", vocab: { "<unk>": 0, "<pad>": 1, "<": 2 }, unk_token: "<unk>" },
  pre_tokenizer: { type: "Whitespace" },
};
const tokenizers = {
  t5: Tokenizer.fromFiles(filesOf("spm-t5")),
  llama: Tokenizer.fromFiles(llama),
  bert: Tokenizer.fromFiles(filesOf("bert")),
  speech: Tokenizer.fromFiles(filesOf("speech")),
  ranks: Tokenizer.fromFiles(filesOf("ranks"), { pattern: String.raw`\w+|\W`, specialTokens: { "<tag>": 400 } }),
  words: Tokenizer.from(words),
};

const behaviour = {};
for (const [name, tokenizer] of Object.entries(tokenizers)) {
  tokenizer.addTokens(["<mine>"]);
  const folder = join(fixtures, "saved/folders", name);
  mkdirSync(folder, { recursive: true });
  for (const [file, content] of Object.entries(tokenizer.toFiles())) writeFileSync(join(folder, file), content);
  writeFileSync(`${folder}.subword`, tokenizer.toBytes());

  const reopened = Tokenizer.fromFiles(tokenizer.toFiles());
  const ids = TEXTS.map((text) => reopened.encode(text));
  behaviour[name] = ids.map((row) => [
    [...row],
    reopened.decode(row),
    reopened.decode(row, { skipSpecialTokens: true }),
  ]);
}
writeFileSync(join(fixtures, "saved/folders.json"), `${JSON.stringify({ texts: TEXTS, behaviour })}\n`);
