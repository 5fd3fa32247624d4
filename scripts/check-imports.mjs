// Holds src/ to its layers with no circle, types included, and each heavy package to its folder.
// docs/architecture.md explains the layers.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The engine's folders from the bottom up. Each may import those before it. */
const ENGINE = 'judge page views read induce agent web knowledge run reach assist learn ladder tasks runner index.ts'
  .split(' ')
  .map((name) => `engine/${name}`);
/** These take text and trees, and give values: no store, no cache, no source. */
const PURE = ENGINE.slice(0, 5);
const BASE = ['contracts'];
const BELOW_ENGINE = [...BASE, 'sources', 'cache', 'store', 'paging'];
const GATEWAY = [...BELOW_ENGINE, ...ENGINE, 'cluster', 'resolvers', 'schema', 'datasets', 'authoring.ts'];

/** What each layer may import, beside itself. A file's layer is the one whose name starts its path. */
const LAYERS = {
  contracts: [],
  sources: BASE,
  cache: BASE,
  store: BASE,
  paging: BASE,
  ...Object.fromEntries(
    ENGINE.map((layer, at) => [layer, [...(PURE.includes(layer) ? BASE : BELOW_ENGINE), ...ENGINE.slice(0, at)]]),
  ),
  cluster: [...BELOW_ENGINE, ...ENGINE],
  resolvers: [...BASE, 'paging'],
  schema: [...BASE, 'paging', 'resolvers'],
  datasets: [...BASE, 'resolvers'],
  demo: [],
  testing: [...BELOW_ENGINE, ...ENGINE, 'authoring.ts'],
  'authoring.ts': [...BELOW_ENGINE, ...PURE],
  'gateway.ts': GATEWAY,
  server: [...GATEWAY, 'gateway.ts'],
  cli: [...GATEWAY, 'gateway.ts', 'server', 'demo'],
  'index.ts': [...GATEWAY, 'gateway.ts', 'server'],
};

/** Where each of these packages may be imported for more than its types. */
const OWNERS = {
  graphql: ['resolvers', 'schema', 'datasets', 'server', 'cli'],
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
  mammoth: ['engine/page/formats'],
  'read-excel-file': ['engine/page/formats'],
  '@mozilla/readability': ['engine/views'],
  linkedom: ['engine/views'],
  turndown: ['engine/views'],
  '@anthropic-ai/sdk': ['engine/agent/providers'],
  openai: ['engine/agent/providers'],
  'cron-parser': ['datasets'],
  standardwebhooks: ['datasets'],
  'hyparquet-writer': ['datasets'],
  jiti: ['sources'],
};

const IMPORT = /^(?:import|export)\s+(type\s)?[^;'`]*?from '([^']+)'|(?<!typeof )\bimport\('([^']+)'\)/gm;
const within = (path, folder) => path === folder || path.startsWith(`${folder}/`);
const layerOf = (path) => Object.keys(LAYERS).find((layer) => within(path, layer));

const resolved = (file, target) => posix.join(posix.dirname(file), target).replace(/\.js$/, '.ts');

function faultOf(file, target, typesOnly) {
  if (target.startsWith('.')) {
    const [from, to] = [layerOf(file), layerOf(resolved(file, target))];
    return from === to || LAYERS[from]?.includes(to) ? undefined : `${from} may not import ${to}`;
  }
  const name = Object.keys(OWNERS).find((each) => within(target, each));
  if (!name || typesOnly || OWNERS[name].some((folder) => within(file, folder))) return undefined;
  return `${name} belongs to ${OWNERS[name].join(', ')}`;
}

/** One path for each import that leads back to a file on the way to it. */
function circlesIn(imports) {
  const finished = new Set();
  const from = (file, path) => {
    if (path.includes(file)) return [[...path.slice(path.indexOf(file)), file]];
    if (finished.has(file)) return [];
    const circles = (imports.get(file) ?? []).flatMap((next) => from(next, [...path, file]));
    finished.add(file);
    return circles;
  };
  return [...imports.keys()].flatMap((file) => from(file, []));
}

process.chdir(process.argv[2] ?? fileURLToPath(new URL('../src', import.meta.url)));
const files = readdirSync('.', { recursive: true })
  .map((path) => path.replaceAll('\\', '/'))
  .filter((path) => path.endsWith('.ts'));
const faults = files.filter((file) => !layerOf(file)).map((file) => `src/${file} is in no layer. Move it into one.`);
const imports = new Map(files.map((file) => [file, []]));
for (const file of files) {
  for (const [, typesOnly, named, dynamic] of readFileSync(file, 'utf8').matchAll(IMPORT)) {
    const target = named ?? dynamic;
    if (target.startsWith('.')) imports.get(file).push(resolved(file, target));
    const fault = faultOf(file, target, typesOnly);
    if (fault) faults.push(`src/${file} imports ${target}, but ${fault}.`);
  }
}
faults.push(...circlesIn(imports).map((circle) => `These files import in a circle: ${circle.join(' -> ')}.`));

if (faults.length) console.error(faults.join('\n'));
else console.log(`The imports of ${files.length} files keep to the layers, with no circle.`);
process.exitCode = faults.length ? 1 : 0;
