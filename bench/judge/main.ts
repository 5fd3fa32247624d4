// npm run train -- CORPORA_PATH [PART…] [--check]
// Each file of questions/ is a part, and trains some of the judge's forests. The part `content` is the main-content model.
import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { trainContent } from '../content/train.js';
import { openCorpora } from '../eval/corpora.js';

const { values, positionals } = parseArgs({ options: { check: { type: 'boolean' } }, allowPositionals: true });
const [path, ...named] = positionals;
const folder = new URL('./questions/', import.meta.url);
const parts = ['content', ...readdirSync(folder).map((file) => file.replace('.ts', ''))];
if (!path || !existsSync(join(path, 'score.mjs')) || named.some((part) => !parts.includes(part))) {
  console.error(`Usage: npm run train -- CORPORA_PATH [${parts.join('|')}]…`);
  console.error('With --check, it cross-validates the main-content model and writes nothing.');
  process.exit(2);
}
const corpora = await openCorpora(resolve(path));
for (const part of values.check ? ['content'] : parts.filter((each) => !named.length || named.includes(each))) {
  if (part === 'content') trainContent(corpora, values.check === true);
  else await (await import(new URL(`${part}.ts`, folder).href)).default(corpora);
}
