// NumPy's .npy format, version 1.0: a header that says the type and the shape, and then the numbers.

/** Enough for any shape, so that the header can be written again once that is known. NumPy aligns it to 64. */
const HEADER_BYTES = 128;

const MAGIC = "\x93NUMPY\x01\x00";

export function npyHeader(bytesPerId: number, shape: number[]): Uint8Array {
  const header = Buffer.alloc(HEADER_BYTES, " ");
  const lengthAt = header.write(MAGIC, "latin1");
  const textAt = header.writeUInt16LE(HEADER_BYTES - lengthAt - 2, lengthAt);
  header.write(`{'descr': '<u${bytesPerId}', 'fortran_order': False, 'shape': (${shape.join(", ")},), }`, textAt);
  header.write("\n", HEADER_BYTES - 1);
  return header;
}
