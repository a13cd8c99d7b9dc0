// The build writes these modules, from OpenAI's rank files.
declare module "ranks:*" {
  const ranks: { pat_str: string; special_tokens: Record<string, number>; bpe_ranks: string };
  export default ranks;
}
