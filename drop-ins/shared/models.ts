// The models that the originals know. They refuse any other name, where `subword/openai` goes by a name's start.

// biome-ignore format: one name to a line would take a hundred lines
export const MODELS = {
  gpt2: [
    "gpt2",
  ],
  r50k_base: [
    "ada", "babbage", "code-search-ada-code-001", "code-search-babbage-code-001", "curie", "davinci", "text-ada-001",
    "text-babbage-001", "text-curie-001", "text-davinci-001", "text-search-ada-doc-001",
    "text-search-babbage-doc-001", "text-search-curie-doc-001", "text-search-davinci-doc-001",
    "text-similarity-ada-001", "text-similarity-babbage-001", "text-similarity-curie-001",
    "text-similarity-davinci-001",
  ],
  p50k_base: [
    "code-cushman-001", "code-cushman-002", "code-davinci-001", "code-davinci-002", "cushman-codex", "davinci-codex",
    "text-davinci-002", "text-davinci-003",
  ],
  p50k_edit: [
    "code-davinci-edit-001", "text-davinci-edit-001",
  ],
  cl100k_base: [
    "babbage-002", "davinci-002", "gpt-3.5-turbo", "gpt-3.5-turbo-0125", "gpt-3.5-turbo-0301", "gpt-3.5-turbo-0613",
    "gpt-3.5-turbo-1106", "gpt-3.5-turbo-16k", "gpt-3.5-turbo-16k-0613", "gpt-3.5-turbo-instruct",
    "gpt-3.5-turbo-instruct-0914", "gpt-35-turbo", "gpt-4", "gpt-4-0125-preview", "gpt-4-0314", "gpt-4-0613",
    "gpt-4-1106-preview", "gpt-4-32k", "gpt-4-32k-0314", "gpt-4-32k-0613", "gpt-4-turbo", "gpt-4-turbo-2024-04-09",
    "gpt-4-turbo-preview", "gpt-4-vision-preview", "text-embedding-3-large", "text-embedding-3-small",
    "text-embedding-ada-002",
  ],
  o200k_base: [
    "chatgpt-4o-latest", "gpt-4.1", "gpt-4.1-2025-04-14", "gpt-4.1-mini", "gpt-4.1-mini-2025-04-14", "gpt-4.1-nano",
    "gpt-4.1-nano-2025-04-14", "gpt-4.5-preview", "gpt-4.5-preview-2025-02-27", "gpt-4o", "gpt-4o-2024-05-13",
    "gpt-4o-2024-08-06", "gpt-4o-2024-11-20", "gpt-4o-audio-preview", "gpt-4o-audio-preview-2024-10-01",
    "gpt-4o-audio-preview-2024-12-17", "gpt-4o-mini", "gpt-4o-mini-2024-07-18", "gpt-4o-mini-audio-preview",
    "gpt-4o-mini-audio-preview-2024-12-17", "gpt-4o-mini-realtime-preview", "gpt-4o-mini-realtime-preview-2024-12-17",
    "gpt-4o-mini-search-preview", "gpt-4o-mini-search-preview-2025-03-11", "gpt-4o-realtime",
    "gpt-4o-realtime-preview-2024-10-01", "gpt-4o-realtime-preview-2024-12-17", "gpt-4o-search-preview",
    "gpt-4o-search-preview-2025-03-11", "gpt-5", "gpt-5-2025-08-07", "gpt-5-chat-latest", "gpt-5-mini",
    "gpt-5-mini-2025-08-07", "gpt-5-nano", "gpt-5-nano-2025-08-07", "o1", "o1-2024-12-17", "o1-mini",
    "o1-mini-2024-09-12", "o1-preview", "o1-preview-2024-09-12", "o1-pro", "o1-pro-2025-03-19", "o3", "o3-2025-04-16",
    "o3-mini", "o3-mini-2025-01-31", "o4-mini", "o4-mini-2025-04-16",
  ],
} as const;

export type TiktokenEncoding = keyof typeof MODELS;
export type TiktokenModel = (typeof MODELS)[TiktokenEncoding][number];

export function encodingOf(model: string): TiktokenEncoding | undefined {
  const names = Object.keys(MODELS) as TiktokenEncoding[];
  return names.find((name) => (MODELS[name] as readonly string[]).includes(model));
}
