// Bundles worker.js with Wrangler's export conditions, and prints what workerd answers.
import { build } from "esbuild";
import { Miniflare } from "miniflare";

await build({
  entryPoints: ["worker.js"],
  outdir: "worker",
  bundle: true,
  format: "esm",
  conditions: ["workerd", "worker", "browser"],
  loader: { ".wasm": "copy" },
});
const workerd = new Miniflare({
  cf: false,
  scriptPath: "worker/worker.js",
  modules: true,
  modulesRules: [{ type: "CompiledWasm", include: ["**/*.wasm"] }],
});
console.log(await (await workerd.dispatchFetch("http://localhost/")).text());
await workerd.dispose();
