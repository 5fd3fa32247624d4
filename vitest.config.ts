import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      // graphql refuses types made by a second copy of itself, and Vite would pick its ES build.
      { find: /^graphql$/, replacement: createRequire(import.meta.url).resolve('graphql') },
      { find: /^sitegraph$/, replacement: here('src/index.ts') },
      { find: /^sitegraph\/(engine|testing)$/, replacement: here('src/$1/index.ts') },
    ],
  },
  test: {
    testTimeout: 90_000,
    hookTimeout: 120_000,
    // Tests spend much of their time waiting for a server or a browser.
    maxWorkers: 3,
    // Loading the gateway anew for each file would add a sixth to the run, so a test must undo what it stubs.
    isolate: false,
    projects: [
      { extends: true, test: { name: 'main', include: ['test/**/*.test.ts'], exclude: ['test/lab/**'] } },
      { extends: true, test: { name: 'lab', include: ['test/lab/**/*.test.ts'], testTimeout: 300_000 } },
      { extends: true, test: { name: 'agent-bench', include: ['bench/agent/*.test.ts'], testTimeout: 7_200_000 } },
    ],
  },
});
