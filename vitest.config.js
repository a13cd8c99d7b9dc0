import { defineConfig } from "vitest/config";

/** The tests of one folder, which import the built package as an application would: untransformed. */
const project = (name, seconds) => ({
  test: {
    name,
    include: [`tests/${name}/**/*.test.{js,mjs,ts}`],
    testTimeout: seconds * 1000,
    hookTimeout: seconds * 1000,
    server: { deps: { external: [/\/pkg\/(node|data)\//] } },
  },
});

export default defineConfig({
  test: {
    projects: [
      project("node", 120),
      project("browser", 180),
      project("packaging", 180),
      project("drop-ins", 180),
      project("runtimes", 900),
    ],
  },
});
