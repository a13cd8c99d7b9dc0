// Runs the lap that the server describes, and posts the results back.
import { runLap } from "./lap.mjs";

const read = async (file) => new Uint8Array(await (await fetch(`/files/${file}`)).arrayBuffer());
const { settle, ...entry } = await (await fetch("/entry")).json();
await new Promise((resolve) => setTimeout(resolve, settle));
const results = await runLap(entry, { read }).catch((error) => ({ error: String(error) }));
await fetch("/results", { method: "POST", body: JSON.stringify(results) });
