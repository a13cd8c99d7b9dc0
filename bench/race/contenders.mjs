// How each contender is opened and called, in the fastest way that it documents. This runs in Node and in pages.

const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });
const NO_TEMPLATE = { addSpecialTokens: false };

// Spelled out, so that a bundler can follow them.
const ENCODINGS = {
  o200k_base: {
    subword: () => import("subword/o200k_base"),
    gptTokenizer: () => import("gpt-tokenizer/encoding/o200k_base"),
  },
  r50k_base: {
    subword: () => import("subword/r50k_base"),
    gptTokenizer: () => import("gpt-tokenizer/encoding/r50k_base"),
  },
};

async function openSubword({ encoding }, read) {
  if (encoding) return (await ENCODINGS[encoding].subword()).default;
  const { Tokenizer } = await import("subword");
  return Tokenizer.from(await read("json"));
}

export const OURS = "subword";
export const OURS_WITH_OFFSETS = "subword with offsets";

/**
 * `open` is given a vocabulary and a reader of its files. It returns `encode`, `count` and `decode`.
 * A contender with `needs` only runs on the vocabularies that have that file.
 */
export const CONTENDERS = {
  [OURS]: {
    async open(vocabulary, read) {
      const tokenizer = await openSubword(vocabulary, read);
      return {
        encode: (text) => tokenizer.encode(text, NO_TEMPLATE),
        count: (text) => tokenizer.count(text, NO_TEMPLATE),
        decode: (ids) => tokenizer.decode(ids),
      };
    },
  },

  [OURS_WITH_OFFSETS]: {
    async open(vocabulary, read) {
      const tokenizer = await openSubword(vocabulary, read);
      return { encode: (text) => tokenizer.encodePlus(text, NO_TEMPLATE).ids };
    },
  },

  hypertok: {
    needs: "htk",
    async open(_, read) {
      const { fromBytes } = await import("hypertok");
      const tokenizer = await fromBytes(await read("htk"), { tier: "single" });
      return {
        encode: (text) => tokenizer.encodeSync(text),
        count: (text) => tokenizer.encodeSync(text).length,
        decode: (ids) => tokenizer.decode(ids),
      };
    },
  },

  "gpt-tokenizer": {
    needs: "ranks",
    async open({ encoding }) {
      const { encode, countTokens, decode } = await ENCODINGS[encoding].gptTokenizer();
      return { encode, count: countTokens, decode };
    },
  },

  tiktoken: {
    needs: "ranks",
    async open({ encoding }) {
      const tokenizer = (await import("tiktoken")).get_encoding(encoding);
      return {
        encode: (text) => tokenizer.encode_ordinary(text),
        count: (text) => tokenizer.encode_ordinary(text).length,
        decode: (ids) => utf8.decode(tokenizer.decode(ids)),
      };
    },
  },

  kitoken: {
    async open({ files }, read) {
      const { Kitoken } = await import("kitoken/node");
      const tokenizer = new Kitoken(await read(files.json ? "json" : "ranks"));
      return {
        encode: (text) => tokenizer.encode(text, true),
        count: (text) => tokenizer.encode(text, true).length,
        decode: (ids) => utf8.decode(tokenizer.decode(ids, true)),
      };
    },
  },

  "@huggingface/tokenizers": {
    needs: "json",
    async open(_, read) {
      const { Tokenizer } = await import("@huggingface/tokenizers");
      const parse = async (file) => JSON.parse(utf8.decode(await read(file)));
      const tokenizer = new Tokenizer(await parse("json"), await parse("config"));
      const encode = (text) => tokenizer.encode(text, { add_special_tokens: false }).ids;
      return {
        encode,
        count: (text) => encode(text).length,
        decode: (ids) => tokenizer.decode(ids, { clean_up_tokenization_spaces: false }),
      };
    },
  },
};
