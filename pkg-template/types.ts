// The options and results of `Tokenizer`.

/** An end of a row of tokens. */
export type Side = "left" | "right";

/** A string, or its UTF-8. Bytes that are not UTF-8 are refused. */
export type Text = string | Uint8Array;

/** A text that is already split into words, as data for tagging comes. */
export type Words = readonly string[];

/** What a file may leave out. An option that does not apply to the file is refused. */
export interface ReadOptions {
  /** For vocab.txt: whether text is lower-cased. By default, whether the file's words are all lower case. */
  lowercase?: boolean;
  /** For a rank file that is not a known one: the regex that splits text into words. */
  pattern?: string;
  /** For a rank file: the id of each special token. */
  specialTokens?: Record<string, number>;
  /** For a bare `{ token: id }` JSON file: the model that reads it. */
  model?: "wordpiece" | "word" | "char";
  /** Keys of tokenizer_config.json, spelled as there, laid over the file's: `{ src_lang: "fra_Latn" }`. */
  config?: Record<string, unknown>;
}

/** How a text's tokens are counted. */
export interface TextOptions {
  /** Apply the model's template, such as `[CLS] … [SEP]` or a start token. Default: `true`. */
  addSpecialTokens?: boolean;
  /**
   * Which special tokens and chat markers the text may spell. Any other spelling is ordinary text.
   * Pass `"none"` for text that you do not trust. By default, each format follows its reference:
   * Hugging Face and GGUF files recognise all, and rank files and SentencePiece models no special token.
   */
  allowedSpecial?: "all" | "none" | readonly string[] | ReadonlySet<string>;
}

/** Subword regularisation: one of the many ways to spell a text, drawn at random. */
export interface SampleOptions {
  /** The same seed gives the same tokens. Default: a new one for each call. */
  seed?: number;
  /** For Unigram: 0 makes all spellings equally likely, and 1 follows the model. Default: 0.1. */
  alpha?: number;
  /** For BPE: the chance of skipping a merge. Default: the file's, or else 0.1. */
  dropout?: number;
}

/** How rows are cut and filled, with the meanings that transformers gives them. */
export interface LengthOptions {
  /** The length to cut or pad to. Given without `padding` and `truncation`, it truncates. Default: the model's. */
  maxLength?: number;
  /** Cut rows to `maxLength`. `true` is `"longest_first"`; the others say which text of a pair is cut. */
  truncation?: boolean | "do_not_truncate" | "longest_first" | "only_first" | "only_second";
  /** Which end is cut. Default: the model's. */
  truncationSide?: Side;
  /** Keep what is cut, as further windows. */
  overflow?: boolean;
  /** Tokens that neighbouring windows share. Default: 0. */
  stride?: number;
  /** Fill rows to one width: that of the longest (`true` or `"longest"`), or `maxLength`. */
  padding?: boolean | "do_not_pad" | "longest" | "max_length";
  /** Which end is filled. Default: the model's. */
  paddingSide?: Side;
  /** Round the padded width up to a multiple of this. */
  padToMultipleOf?: number;
  /** The token that fills, by spelling or id. Default: the model's pad token, or else its end token. */
  padToken?: string | number;
}

/** The options of `encode`, `count`, `tokenize` and `encodePlus`. */
export interface EncodeOptions extends TextOptions, LengthOptions {
  /** A second text that the model reads with the first, such as the passage for a question. */
  pair?: string;
  /** Draw the tokens at random. Default: off. */
  sample?: boolean | SampleOptions;
  isSplitIntoWords?: false;
}

/** The same for a text that is given as words. */
export interface WordsOptions extends Omit<EncodeOptions, "pair" | "isSplitIntoWords"> {
  /** Each word is tokenized by itself. `wordIds` index the words, and `offsets` lie within a token's word. */
  isSplitIntoWords: true;
  pair?: Words;
}

/** The options of `encodeBatch`. */
export interface BatchOptions extends Omit<EncodeOptions, "pair"> {
  /** The second text for each of the texts. */
  pairs?: readonly string[];
  /** Also give `offsets`, `wordIds` and `sequenceIds`. */
  offsets?: boolean;
}

/** The same for texts that are given as words. */
export interface WordsBatchOptions extends Omit<WordsOptions, "pair">, Pick<BatchOptions, "offsets"> {
  pairs?: readonly Words[];
}

/** Encodes a text as it comes. What it gives joins to what `encode` gives for the whole text. */
export interface EncodeStream {
  /** Takes the next part, which may end anywhere. Gives the ids that no later text can change, which may be none. */
  push(part: Text): Uint32Array;
  /** Ends the text, gives the rest of its ids, and starts over. */
  flush(): Uint32Array;
}

/** Counts a text as it comes. What it gives adds up to what `count` gives for the whole text. */
export interface CountStream {
  /** Takes the next part, and gives the number of ids that `EncodeStream` would. */
  push(part: Text): number;
  /** Ends the text, gives the number of its remaining ids, and starts over. */
  flush(): number;
}

/** What a model reads, with one value per token. */
export interface ModelInputs {
  /** Each token's id. */
  ids: Uint32Array;
  /** 0 for padding, and 1 for all else. */
  attentionMask: Uint8Array;
  /** The template's type of each token, which tells the model the texts of a pair apart. */
  typeIds: Uint8Array;
  /** 1 for template and padding tokens. */
  specialTokensMask: Uint8Array;
}

/** Where each token came from. */
export interface Alignment {
  /** Start, end, start, end… in UTF-16 units of the caller's string. 0, 0 for template and padding tokens. */
  offsets: Uint32Array;
  /** The number of each token's word within its text. -1 for template and padding tokens. */
  wordIds: Int32Array;
  /** 0 for the first text and 1 for its pair. -1 for template and padding tokens. */
  sequenceIds: Int8Array;
}

/** One encoded text or pair. It is plain data, which survives `structuredClone` and later calls. */
export interface Encoding extends ModelInputs, Alignment {
  /** The further windows, with `overflow: true`. */
  overflowing: Encoding[];
}

/** Rows back to back, in one array per field. The fields of `Alignment` are there with `offsets: true`. */
export interface Batch extends ModelInputs, Partial<Alignment> {
  /** Where each row starts, and then where the last one ends. */
  rowStarts: Uint32Array;
  /** The number of rows and their width, when they are padded. */
  shape?: [rows: number, width: number];
  /** Which text each row came from. */
  sampleIndex: Uint32Array;
}

/** Token ids, in an array or any typed array of integers. */
export type Ids = ArrayLike<number> | ArrayLike<bigint>;

/** The options of `decode` and its kin. */
export interface DecodeOptions {
  /** Leave out special tokens, such as `[CLS]` and padding. Default: `false`. */
  skipSpecialTokens?: boolean;
  /** Leave out ids that have no token, as in a model's padded tail. Default: `false`, which refuses them. */
  skipUnknownIds?: boolean;
}

/** Decodes ids as a model generates them. The pieces join to what `decode` gives for all the ids. */
export interface DecodeStream {
  /** Gives the text that these ids complete, which may be none. */
  push(ids: number | bigint | Ids): string;
  /** Gives the text that was held back, and starts over. */
  flush(): string;
}

/** The options of `truncate`. */
export interface TruncateOptions extends TextOptions {
  /** Which part is cut. `"middle"` keeps both ends, joined with nothing between. Default: `"right"`. */
  side?: Side | "middle";
}

/** The options of `chunk`. */
export interface ChunkOptions extends TextOptions {
  /** The most tokens that a chunk may encode to, the template's included. */
  maxTokens: number;
  /** A chunk repeats up to so many tokens of the one before. Default: 0. */
  overlap?: number;
  /** What the text is written in, which decides where chunks end. Default: `"text"`. */
  format?: "text" | "markdown" | "code";
}

/** A stretch of the caller's string, in UTF-16 units, or of a row's tokens. */
export interface Span {
  /** The first place in it. */
  start: number;
  /** The first place after it. */
  end: number;
}

/** A piece of a text. */
export interface Chunk extends Span {
  /** The slice of the original from `start` to `end`. */
  text: string;
  /** The number of tokens that it encodes to. */
  count: number;
  /** In Markdown, the titles of the sections that it starts in, outermost first. */
  headings?: string[];
}

/** The spellings of the tokens that play a part. */
export interface SpecialTokens {
  /** Starts a text. */
  readonly bos?: string;
  /** Ends a text. */
  readonly eos?: string;
  /** Stands for unknown text. */
  readonly unk?: string;
  /** Fills a short row. */
  readonly pad?: string;
  /** Stands for the whole input in a classifier. */
  readonly cls?: string;
  /** Parts two texts. */
  readonly sep?: string;
  /** Hides a token from a masked language model. */
  readonly mask?: string;
}

/** A token that is matched as a literal, ahead of the model. */
export interface AddedToken {
  /** Its id. */
  readonly id: number;
  /** Its spelling. */
  readonly content: string;
  /** It is a control token: `allowedSpecial` and `skipSpecialTokens` apply to it. */
  readonly special: boolean;
  /** It is looked for in the normalised text. */
  readonly normalized: boolean;
  /** It does not match inside a word. */
  readonly singleWord: boolean;
  /** It takes in the whitespace before it. */
  readonly lstrip: boolean;
  /** It takes in the whitespace after it. */
  readonly rstrip: boolean;
}

/** A token for `addTokens`. Unless it says otherwise, it is `normalized` if it is not `special`. */
export type NewToken = string | (Pick<AddedToken, "content"> & Partial<Omit<AddedToken, "id">>);

/** What each stage made of a text. */
export interface Explanation {
  /** The whole text after the normalisers, with added tokens in place. */
  normalized: string;
  /** The words that the model sees, spelled as the vocabulary is. */
  words: (Span & { text: string })[];
  /** The tokens, the template's included. */
  tokens: ExplainedToken[];
}

/** A token, and how it came about. */
export interface ExplainedToken extends Span {
  /** Its id. */
  id: number;
  /** Its spelling in the vocabulary. */
  token: string;
  /** What it decodes to, which may be part of a character. */
  bytes: Uint8Array;
  /** Its place among the `words`, or -1 for the template's. */
  word: number;
  /** Which stage made it. A `"byte"` stands in for part of a character that the vocabulary lacks. */
  kind: "model" | "added" | "template" | "unknown" | "byte";
  /** For BPE, the merges that built it, in order. */
  merges: Merge[];
}

/** How a model cuts one word. */
export interface WordExplanation {
  /** Its family. */
  model: "bpe" | "wordpiece" | "unigram" | "word";
  /** For WordPiece, the rest of the word at each step, and the ids of the tokens that start it. It takes the last. */
  steps: { rest: string; matches: Uint32Array }[];
  /** For Unigram, up to five cuts, the most probable first. Each token's score is its log probability. */
  segmentations: { id: number; score: number }[][];
}

/** One step of BPE. */
export interface Merge {
  /** The first part's id. */
  left: number;
  /** The second part's id. */
  right: number;
  /** The id of the two joined. */
  result: number;
  /** Its place in the order of merges; lower ranks go first. */
  rank: number;
  /** The place of `left` among the token's parts at this step. */
  index: number;
}

/** One way to spell a text. */
export interface Segmentation {
  /** The tokens' ids, with no template. */
  ids: Uint32Array;
  /** Their spellings. */
  tokens: string[];
  /** The log probability. */
  score: number;
}
