import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT, tempFolder } from './support/gateway.js';

const check = (files) =>
  spawnSync(process.execPath, [join(ROOT, 'scripts/check-imports.mjs'), tempFolder(files)], { encoding: 'utf8' });
const typeFrom = (path) => `import type { Thing } from '${path}.js';\n`;

it.each([
  [
    'an import from a higher layer',
    { 'engine/page/a.ts': typeFrom('../read/b') },
    'engine/page may not import engine/read',
  ],
  [
    'the store in a pure layer',
    { 'engine/induce/a.ts': typeFrom('../../store/b') },
    'engine/induce may not import store',
  ],
  ['a circle', { 'engine/run/a.ts': typeFrom('./b'), 'engine/run/b.ts': typeFrom('./a') }, 'in a circle'],
  ['a loose file in the engine', { 'engine/a.ts': '' }, 'src/engine/a.ts is in no layer'],
])('the import check refuses %s', (_, files, message) => {
  expect(check(files)).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
});

it('the import check allows an import from a lower layer', () => {
  expect(check({ 'engine/read/a.ts': typeFrom('../page/b'), 'engine/page/b.ts': '' }).status).toBe(0);
});
