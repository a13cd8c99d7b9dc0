// A worker's line to its pool, on the web.

export const port = self as unknown as MessagePort;
