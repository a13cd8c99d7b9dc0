// Sentence embeddings with ONNX Runtime: subword makes the padded batch, and all-MiniLM-L6-v2 reads it.
//
//     node examples/embeddings.js ["a sentence" "another" …]

import { pathToFileURL } from "node:url";
import { InferenceSession, Tensor } from "onnxruntime-web";
import { Tokenizer, toTensors } from "subword";

export const MODEL = "Xenova/all-MiniLM-L6-v2";
export const WEIGHTS = "onnx/model.onnx";

/** Gives a function from texts to one unit vector for each. */
export async function createEmbedder(tokenizer, weights) {
  const session = await InferenceSession.create(weights);
  return async (texts, options) => {
    const batch = tokenizer.encodeBatch(texts, { padding: true, truncation: true, ...options });
    const inputs = toTensors(batch);
    const feeds = session.inputNames.map((name) => [name, new Tensor("int64", inputs[name].data, inputs[name].dims)]);
    const { last_hidden_state: states } = await session.run(Object.fromEntries(feeds));
    return texts.map((_, row) => meanDirection(states, batch, row));
  };
}

/** The mean of a row's token vectors, padding aside, scaled to length 1. */
function meanDirection({ data, dims }, { rowStarts, attentionMask }, row) {
  const size = dims[2];
  const sum = new Float32Array(size);
  for (let token = rowStarts[row]; token < rowStarts[row + 1]; token++) {
    for (let i = 0; i < size; i++) sum[i] += attentionMask[token] * data[token * size + i];
  }
  const length = Math.hypot(...sum);
  return sum.map((value) => value / length);
}

/** The cosine of two unit vectors. */
export const similarity = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);

async function main(given) {
  const samples = [
    "The cat sleeps on the sofa.",
    "Shares fell sharply.",
    "A kitten naps.",
    "The stock market dropped.",
  ];
  const sentences = given.length > 1 ? given : samples;
  const response = await fetch(`https://huggingface.co/${MODEL}/resolve/main/${WEIGHTS}`);
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
  const embed = await createEmbedder(await Tokenizer.fromPretrained(MODEL), await response.arrayBuffer());
  const vectors = await embed(sentences);
  for (const [row, vector] of vectors.entries()) {
    const scores = vectors.map((other, i) => (i === row ? -1 : similarity(vector, other)));
    const best = Math.max(...scores);
    console.log(`${sentences[row]}\n  closest, at ${best.toFixed(2)}: ${sentences[scores.indexOf(best)]}`);
  }
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) await main(process.argv.slice(2));
