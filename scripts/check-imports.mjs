// Holds src/ to its layers, and each heavy package to its folder. docs/architecture.md explains both.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { fileURLToPath } from 'node:url';

const BASE = ['contracts'];
const BELOW_ENGINE = [...BASE, 'sources', 'cache', 'store', 'engine/read'];
const ENGINE = [...BELOW_ENGINE, 'engine/learn', 'engine/web', 'engine/agent', 'engine'];
const GATEWAY = [...ENGINE, 'cluster', 'resolvers', 'schema', 'authoring.ts'];

/** What each layer may import, beside itself. The first whose name starts a file's path is that file's layer. */
const LAYERS = {
  contracts: [],
  sources: BASE,
  cache: BASE,
  store: BASE,
  'engine/read': BASE,
  'engine/learn': [...BASE, 'engine/read'],
  'engine/web': BELOW_ENGINE,
  'engine/agent': BELOW_ENGINE,
  engine: ENGINE,
  cluster: ENGINE,
  resolvers: BASE,
  schema: [...BASE, 'resolvers'],
  demo: [],
  testing: [...ENGINE, 'authoring.ts'],
  'authoring.ts': BELOW_ENGINE,
  'gateway.ts': GATEWAY,
  server: [...GATEWAY, 'gateway.ts'],
  cli: [...GATEWAY, 'gateway.ts', 'server', 'demo'],
  'index.ts': [...GATEWAY, 'gateway.ts', 'server'],
};

/** Where each of these packages may be imported for more than its types. */
const OWNERS = {
  graphql: ['resolvers', 'schema', 'server', 'cli'],
  '@pothos/core': ['schema'],
  'graphql-yoga': ['server'],
  '@modelcontextprotocol/sdk': ['server'],
  '@photostructure/sqlite': ['store', 'cache'],
  '@keyv/sqlite': ['cache'],
  kysely: ['store'],
  pg: ['store'],
  keyv: ['cache', 'cluster'],
  bullmq: ['cluster'],
  ioredis: ['cluster'],
  undici: ['engine/web'],
  'playwright-core': ['engine/web'],
  'pdfjs-dist': ['engine/page/pdf'],
  '@anthropic-ai/sdk': ['engine/agent/providers'],
  openai: ['engine/agent/providers'],
  jiti: ['sources'],
};

const IMPORT = /^(?:import|export)\s+(type\s)?[^;'`]*?from '([^']+)'|(?<!typeof )\bimport\('([^']+)'\)/gm;
const within = (path, folder) => path === folder || path.startsWith(`${folder}/`);
const layerOf = (path) => Object.keys(LAYERS).find((layer) => within(path, layer));

function faultOf(file, target, typesOnly) {
  if (target.startsWith('.')) {
    const [from, to] = [layerOf(file), layerOf(posix.join(posix.dirname(file), target).replace(/\.js$/, '.ts'))];
    return from === to || LAYERS[from]?.includes(to) ? undefined : `${from} may not import ${to}`;
  }
  const name = Object.keys(OWNERS).find((each) => within(target, each));
  if (!name || typesOnly || OWNERS[name].some((folder) => within(file, folder))) return undefined;
  return `${name} belongs to ${OWNERS[name].join(', ')}`;
}

process.chdir(fileURLToPath(new URL('../src', import.meta.url)));
const files = readdirSync('.', { recursive: true })
  .map((path) => path.replaceAll('\\', '/'))
  .filter((path) => path.endsWith('.ts'));
for (const file of files) {
  for (const [, typesOnly, named, dynamic] of readFileSync(file, 'utf8').matchAll(IMPORT)) {
    const fault = faultOf(file, named ?? dynamic, typesOnly);
    if (!fault) continue;
    console.error(`src/${file} imports ${named ?? dynamic}, but ${fault}.`);
    process.exitCode = 1;
  }
}
if (!process.exitCode) console.log(`The imports of ${files.length} files keep to the layers.`);
