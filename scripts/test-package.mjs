// Installs the packed package into an empty folder and uses it there as a newcomer would: the README, then examples/.
// It does so on this Node with --ignore-scripts, and on each NODE:NPM pair of major versions given: 24:12 unless one is.
import assert from 'node:assert/strict';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { followReadme, installByReadme } from './package/readme.mjs';
import { quote, run } from './package/shell.mjs';

const CLONE = fileURLToPath(new URL('..', import.meta.url));
const README = readFileSync(join(CLONE, 'README.md'), 'utf8');
const MOST_MB = 330;
const LEFT_BY_A_RUN = ['node_modules', '.sitegraph', 'generated'];
const EXAMPLES = readdirSync(join(CLONE, 'examples')).filter((name) => !name.includes('.'));

const OWN_SOURCE = `import { defineSource, one, z } from 'sitegraph';
export default defineSource({
  name: 'own',
  origin: 'http://127.0.0.1',
  queries: { node: one(z.object({ version: z.string() }), { api: () => ({ version: process.version }) }) },
});`;

const temporary = mkdtempSync(join(tmpdir(), 'sitegraph-package-'));
const env = {
  ...process.env,
  // npm tells its scripts where the clone is and how it is set up, and a newcomer's shell knows nothing of that.
  npm_config_local_prefix: undefined,
  npm_config_omit_lockfile_registry_resolved: undefined,
  npm_config_audit: 'false',
  npm_config_prefer_offline: 'true',
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.includes('node_modules'))
    .join(delimiter),
  SITEGRAPH_ONLY_HOSTS: '127.0.0.1',
  // If the command is missing, npx must not look for it in the registry.
  npm_config_yes: 'false',
};

async function step(title, work) {
  const started = Date.now();
  const result = await work();
  console.log(`ok  ${title} (${Math.round((Date.now() - started) / 1000)} s)`);
  return result;
}

function emptyProject(name) {
  const cwd = join(temporary, name);
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'package.json'), '{ "private": true, "type": "module" }');
  return { cwd, env };
}

/** The registry has Node's own release for each platform. */
async function pathWith(node, npm) {
  const download = emptyProject(`tools-${node}-${npm}`);
  const platform = `${process.platform}-${process.arch}`.replace('darwin-arm64', 'bin-darwin-arm64');
  await run(`npm install --ignore-scripts node@npm:node-${platform}@${node} npm@${npm}`, download);
  return (
    ['node/bin', '.bin'].map((folder) => join(download.cwd, 'node_modules', folder) + delimiter).join('') + env.PATH
  );
}

async function install({ node, npm }) {
  const { cwd } = emptyProject(`project-${node}-${npm ?? 'own'}`);
  const place = { cwd, env: { ...env, ...(npm && { PATH: await pathWith(node, npm) }) } };
  if (npm) assert.match(await run('npm --version', place), new RegExp(`^${npm}\\.`));
  // An npm that does run install scripts must find none that needs a compiler.
  const flags = npm ? { CC: 'false', CXX: 'false' } : { npm_config_ignore_scripts: 'true' };
  await installByReadme(README, CLONE, { cwd, env: { ...place.env, ...flags } });
  const megabytes = Number.parseInt(await run('du -sm node_modules', place), 10);
  assert.ok(megabytes <= MOST_MB, `The install takes ${megabytes} MB, and may take ${MOST_MB}.`);
  console.log(`    Node ${node}: the install takes ${megabytes} MB`);
  return place;
}

async function askOwnSource(place, major) {
  mkdirSync(join(place.cwd, 'sites/own'), { recursive: true });
  writeFileSync(join(place.cwd, 'sites/own/source.ts'), OWN_SOURCE);
  const { data } = JSON.parse(await run(`npx sitegraph query '{ own { node { version } } }'`, place));
  assert.match(data.own.node.version, new RegExp(`^v${major}\\.`));
}

async function runExample(name, place) {
  const cwd = join(place.cwd, 'examples', name);
  const filter = (path) => !LEFT_BY_A_RUN.includes(basename(path));
  cpSync(join(CLONE, 'examples', name), cwd, { recursive: true, filter });
  await run('npm start', { ...place, cwd });
}

/** The README's source, the examples' sources and the generated client, against the package's own declarations. */
async function checkTypes(place) {
  const compilerOptions = { strict: true, noEmit: true, skipLibCheck: true, module: 'nodenext', target: 'es2023' };
  writeFileSync(
    join(place.cwd, 'tsconfig.json'),
    JSON.stringify({ compilerOptions, exclude: ['**/node_modules', 'sites/own'] }),
  );
  await run(`node ${quote(join(CLONE, 'node_modules/typescript/bin/tsc'))}`, place);
}

async function useIt(place, major) {
  const check = (title, work) => step(`Node ${major}: ${title}`, work);
  await check("answers from the folder's sites/", () => askOwnSource(place, major));
  await Promise.all([
    check('README.md', () => followReadme(README, place)),
    ...EXAMPLES.map((name) => check(`examples/${name}`, () => runExample(name, place))),
  ]);
}

async function main(pairs) {
  const others = pairs.map((pair) => pair.split(':')).map(([node, npm = '12']) => ({ node, npm }));
  const setups = [{ node: process.versions.node.split('.')[0] }, ...others];
  const places = await Promise.all(setups.map((setup) => step(`Node ${setup.node}: installs`, () => install(setup))));
  // One after another, since the README names its ports.
  for (const [index, { node }] of setups.entries()) await useIt(places[index], node.split('.')[0]);
  await step('the types hold', () => checkTypes(places[0]));
}

try {
  await step('the package works', () => main(process.argv.length > 2 ? process.argv.slice(2) : ['24:12']));
  rmSync(temporary, { recursive: true });
} catch (error) {
  console.error(`${error.message}\nThe files are kept in ${temporary}.`);
  process.exit(1);
}
