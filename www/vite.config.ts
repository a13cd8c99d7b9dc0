import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses let the built site live under any path of a static host.
  base: "./",
  // Workers are modules so that each bundled encoding stays a chunk, fetched when it is chosen.
  worker: { format: "es" },
  // The scanner does not look inside workers, and a late discovery reloads the page.
  optimizeDeps: { entries: ["index.html", "src/worker/*.worker.ts"] },
  build: { target: "es2023", chunkSizeWarningLimit: 4000 },
});
