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
    maxWorkers: 2,
    projects: [
      { extends: true, test: { name: 'main', include: ['test/**/*.test.ts'], exclude: ['test/lab/**'] } },
      {
        extends: true,
        // The lab's sites are shared and change theme, so one file runs at a time.
        test: { name: 'lab', include: ['test/lab/**/*.test.ts'], fileParallelism: false, testTimeout: 300_000 },
      },
    ],
  },
});
