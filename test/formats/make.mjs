// Makes fixtures/COMMIT by using a release as its users would: node test/formats/make.mjs BUILT_CHECKOUT
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gunzipSync } from 'node:zlib';
import Database from 'better-sqlite3';
import { LOGIN, ORIGIN, questionsFor, readsToys, startSite, TOYS, UNCLAIMED } from './site.mjs';
import { SITE_FILES } from './sources.mjs';
import { commandOf, compile, entriesOf, linesOf, node, PART_NAMES, REQUESTS } from './surface.mjs';

/** All that is stored and can be listed. The tests ask it again, and want the release's answer. */
const INVENTORY = `{
  sources { name operations { name kind } }
  loadProblems { message }
  profiles { id origins secretNames }
  savedQueries { name document variables { name type required } }
  adapters { origin profile name description code hash approved }
  revisions { id source operation origin cause status at runId diff { part before after } evidence }
  anonymous: knowledge(origin: "${ORIGIN}") { ...known }
  member: knowledge(origin: "${ORIGIN}", profile: "ann") { ...known }
  runs(first: 1000) { nodes { id status } }
  kept: runs(tag: "kept") { nodes {
    id status request tier output failure { code message } cost { fetches browserPages } finishedAt
    events { __typename seq at data } snapshot { url html }
  } }
}
fragment known on Knowledge {
  endpoints { method url shape seen } tokenNames selectors { selector action successes failures } audits { operation url differing }
}`;

assert(process.argv[2], 'Name a built checkout of the release: node test/formats/make.mjs BUILT_CHECKOUT');
const root = resolve(process.argv[2]);
const commit = execFileSync('git', ['-C', root, 'rev-parse', '--short=7', 'HEAD'], { encoding: 'utf8' }).trim();
const target = join(import.meta.dirname, 'fixtures', commit);
assert(!existsSync(target), `${target} exists, and what a release stored is never made again.`);
// The fixture's vault key must be its own.
delete process.env.SITEGRAPH_VAULT_KEY;

const work = mkdtempSync(join(tmpdir(), 'sitegraph-'));
const load = (path) => import(pathToFileURL(join(root, 'dist', path)).href);
const cli = (...args) => node([commandOf(root), ...args, '--data', 'data'], work);
const [{ createGateway }, { scriptedModel }] = await Promise.all([load('index.js'), load('testing/index.js')]);

function write(path, content) {
  mkdirSync(dirname(join(work, path)), { recursive: true });
  writeFileSync(join(work, path), typeof content === 'string' ? content : `${JSON.stringify(content, null, 1)}\n`);
}

async function withGateway(options, use) {
  const gateway = await createGateway({
    sites: join(work, 'sites'),
    data: join(work, 'data'),
    onlyHosts: ['127.0.0.1'],
    auditEvery: 0,
    ...options,
  });
  try {
    const result = await use(questionsFor(gateway));
    await gateway.drain();
    return result;
  } finally {
    await gateway.shutdown();
  }
}

async function must(question) {
  const { value, errors } = await question;
  assert.deepEqual(errors, []);
  return value;
}

async function read(q, source, count = 4) {
  for (const toy of TOYS.slice(0, count)) assert.deepEqual({ ...(await must(q.toy(source, toy.slug))) }, toy, source);
}

async function repair(q, site) {
  for (const source of ['learned', 'steady', 'listed', 'relearned', 'selected']) {
    await read(q, source);
    await must(q.toys(source));
  }
  for (const source of ['labelled', 'promoted', 'doubted', 'undone']) await read(q, source, 5);
  Object.assign(site.designs, {
    relearned: 'second',
    selected: 'second',
    promoted: 'second',
    doubted: 'makersChanged',
    undone: 'priceRenamed',
  });
  for (const source of ['relearned', 'selected']) {
    await read(q, source);
    await must(q.toys(source));
  }
  await read(q, 'promoted');
  await read(q, 'undone', 1);
  await q.toy('doubted', 'kite');
  const { revisions } = await must(q.ask('{ revisions(source: "undone") { id } }'));
  await must(q.ask('mutation ($id: ID!) { rollBackRevision(id: $id) { id } }', revisions[0]));
}

async function signIn(q) {
  const profile =
    'mutation ($origin: URL!, $secrets: JSON) { saveProfile(id: "ann", origin: $origin, secrets: $secrets) { id } }';
  await must(q.ask(profile, { origin: ORIGIN, secrets: LOGIN }));
  await read(q, 'club');
  await must(q.order());
  const adapter = `mutation ($code: String!) {
    registerAdapter(origin: "${ORIGIN}", name: "member", description: "Who is signed in", code: $code) { hash } }`;
  await must(q.ask(adapter, { code: "async () => (await (await fetch('/club/orders')).json()).member" }));
  await must(q.callAdapter());
}

async function browse(q, site) {
  Object.assign(site.designs, { rendered: 'scripted', staged: 'behindButton' });
  await read(q, 'rendered', 2);
  await read(q, 'staged', 1);
  await read(q, 'app', 3);
  await must(q.toys('app'));
  const policy = { tag: 'kept' };
  await must(q.run({ source: 'steady', operation: 'toys', policy }));
  // A run that fails in the browser keeps its page.
  await q.run({ source: 'broken', operation: 'toy', input: { slug: 'kite' }, policy });
}

async function teach(q, site) {
  site.designs.driven = 'behindButton';
  await read(q, 'taught', 3);
  await must(q.toys('taught'));
  // One page is too few for a rule, so this one stays a sample.
  await read(q, 'sampled', 1);
  await read(q, 'driven', 3);
  for (const origin of [ORIGIN, UNCLAIMED]) {
    for (const { slug } of TOYS.slice(0, 3)) {
      await must(q.extractByModel(origin, slug));
      await must(q.pursue(origin, slug));
    }
    for (const number of [1, 2]) await must(q.pursueList(origin, number));
    await must(q.openDetails(origin, { screenshots: origin === ORIGIN }));
  }
}

async function store() {
  for (const [path, text] of Object.entries(SITE_FILES)) write(join('sites', path), text);
  const site = await startSite();
  try {
    await cli('learn', 'filed');
    write('batch.csv', 'slug\nkite\nloom\n');
    await cli('batch', 'batch.csv', '--source', 'filed', '--operation', 'toy');
    await withGateway({}, async (q) => {
      await repair(q, site);
      await signIn(q);
      await browse(q, site);
    });
    await cli('promote', 'promoted');
    await withGateway({ model: scriptedModel(readsToys) }, (q) => teach(q, site));
    await withGateway({ auditEvery: 1 }, (q) => read(q, 'app', 1));
    const handedOut = await withGateway({}, async (q) => {
      await must(q.extractByExample('loom'));
      const document = 'query ($first: Int) { steady { toys(first: $first) { nodes { name } } } }';
      await must(
        q.ask('mutation ($document: String!) { saveQuery(name: "toys", document: $document) { name } }', { document }),
      );
      await must(q.cached());
      return { cursor: await must(q.cursor('steady', 6)), crawled: await q.crawl('{ maxFetches: 5 }') };
    });
    const answer = await withGateway({}, (q) => must(q.ask(INVENTORY)));
    write('stored.json', {
      at: Date.now(),
      designs: site.designs,
      ...handedOut,
      inventory: { query: INVENTORY, answer },
    });
  } finally {
    await site.close();
  }
  await cli('backup', 'backup.gz', '--with-key');
}

/** The names that a declaration file exports, of values and of types. */
function namesIn(file) {
  const text = readFileSync(file, 'utf8');
  const all = (pattern) => [...text.matchAll(pattern)].map(([, found]) => found);
  return [
    ...all(/^export (?:type )?\{([^}]*)\}/gm).flatMap((names) => names.match(/\w+(?=\s*(,|$))/g) ?? []),
    ...all(/^export (?:declare )?(?:function|const|class|interface|type) (\w+)/gm),
    ...all(/^export \* from '(.*)\.js'/gm).flatMap((path) => namesIn(join(dirname(file), `${path}.d.ts`))),
  ];
}

async function recordSurface() {
  const surface = {};
  for (const part of PART_NAMES) surface[part] = await linesOf(part, root);
  write('surface.json', surface);
  write('schema.graphql', readFileSync(join(root, 'schema.graphql'), 'utf8'));
  write('sites.graphql', (await cli('schema')).stdout);

  for (const { method = 'GET', path } of (await load('server/routes.js')).ROUTES) {
    const isAsked = REQUESTS.some((request) => request[0] === method && path.test(request[1].split('?')[0]));
    assert(isAsked || path.source.includes('console'), `Add ${method} ${path} to REQUESTS in surface.mjs.`);
  }

  const lines = (names) => names.map((name) => `  ${name},\n`).join('');
  for (const { name, types } of entriesOf(root)) {
    const names = lines(namesIn(join(root, types)).sort());
    write(`programs/${name.replace('/', '-')}.ts`, `export type {\n${names}} from '${name}';\n`);
  }
  const settings = Object.keys((await load('contracts/settings.js')).Settings.shape).map((name) => `'${name}'`);
  write(
    'programs/settings.ts',
    `import type { GatewayOptions } from 'sitegraph';\n\nexport const settings: (keyof GatewayOptions)[] = [\n${lines(settings)}];\n`,
  );
  write('programs/program.ts', readFileSync(join(import.meta.dirname, 'program.ts'), 'utf8'));
  assert.equal(await compile(work, root), '');
}

/** Leaves the three files of the data folder, with no log or free pages, and refuses a path of this machine. */
function tidy() {
  rmSync(join(work, 'batch.csv'));
  for (const name of ['store.sqlite', 'cache.sqlite']) new Database(join(work, 'data', name)).exec('VACUUM').close();
  for (const name of readdirSync(join(work, 'data')))
    if (!/^(store\.sqlite|cache\.sqlite|vault\.key)$/.test(name)) rmSync(join(work, 'data', name), { recursive: true });
  for (const entry of readdirSync(work, { recursive: true, withFileTypes: true }).filter((each) => each.isFile())) {
    const bytes = readFileSync(join(entry.parentPath, entry.name));
    const content = entry.name.endsWith('.gz') ? gunzipSync(bytes) : bytes;
    for (const path of [root, work]) assert(!content.includes(path), `${entry.name} holds the path ${path}.`);
  }
}

try {
  await store();
  await recordSurface();
  tidy();
  cpSync(work, target, { recursive: true });
  console.log(`Made ${target}`);
} finally {
  rmSync(work, { recursive: true, force: true });
}
