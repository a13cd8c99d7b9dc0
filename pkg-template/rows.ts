// Takes a batch apart, or hands it to a model.

import { checkInteger, mustBe } from "./check.ts";
import { TokenizerError } from "./errors.ts";
import type { Alignment, Batch, ModelInputs } from "./types.ts";

/** The arguments of ONNX Runtime's `new Tensor(type, data, dims)`. */
export interface Int64Tensor {
  type: "int64";
  /** The rows, back to back. */
  data: BigInt64Array;
  dims: [rows: number, width: number];
}

/** A model's inputs, under the names that exported transformers models give them. */
export type Tensors = Record<"input_ids" | "attention_mask" | "token_type_ids", Int64Tensor>;

/** One row of a batch. Its arrays are views of the batch's, not copies. */
export function getRow(batch: Batch & Alignment, row: number): ModelInputs & Alignment;
export function getRow(batch: Batch, row: number): ModelInputs & Partial<Alignment>;
export function getRow(batch: Batch, row: number): ModelInputs & Partial<Alignment> {
  if (!batch?.rowStarts) throw mustBe("batch", "what encodeBatch gives", batch);
  checkInteger("row", row, 0, batch.rowStarts.length - 2);
  const [from, to] = [batch.rowStarts[row], batch.rowStarts[row + 1]];
  return {
    ids: batch.ids.subarray(from, to),
    attentionMask: batch.attentionMask.subarray(from, to),
    typeIds: batch.typeIds.subarray(from, to),
    specialTokensMask: batch.specialTokensMask.subarray(from, to),
    ...(batch.offsets && {
      offsets: batch.offsets.subarray(2 * from, 2 * to),
      wordIds: batch.wordIds?.subarray(from, to),
      sequenceIds: batch.sequenceIds?.subarray(from, to),
    }),
  };
}

/** The int64 tensors of a batch whose rows are equally long, or of one encoding as a batch of one. */
export function toTensors(inputs: Batch | ModelInputs): Tensors {
  if (!inputs?.attentionMask) throw mustBe("the inputs", "what encodeBatch or encodePlus gives", inputs);
  const starts = "rowStarts" in inputs ? inputs.rowStarts : [0, inputs.ids.length];
  const [rows, width] = [starts.length - 1, starts[1] ?? 0];
  if (starts.some((start, row) => start !== row * width)) {
    throw new TokenizerError("INVALID_ARGUMENT", "the rows differ in length; encode them with padding: true");
  }
  const tensor = (values: Uint32Array | Uint8Array): Int64Tensor => {
    const data = new BigInt64Array(values.length);
    // Writing the low, little-endian halves makes no BigInt for each value.
    const halves = new Uint32Array(data.buffer);
    for (let i = 0; i < values.length; i++) halves[2 * i] = values[i];
    return { type: "int64", data, dims: [rows, width] };
  };
  return {
    input_ids: tensor(inputs.ids),
    attention_mask: tensor(inputs.attentionMask),
    token_type_ids: tensor(inputs.typeIds),
  };
}
