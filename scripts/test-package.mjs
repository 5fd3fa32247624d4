// Installs the packed package into an empty folder and uses it there as a newcomer would: the README, then examples/.
// It does so on this Node, and on each major version given as an argument: 24 unless one is.
import assert from 'node:assert/strict';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { followReadme } from './package/readme.mjs';
import { quote, run } from './package/shell.mjs';

const CLONE = fileURLToPath(new URL('..', import.meta.url));
const SQLITE = 'node_modules/better-sqlite3';
const SQLITE_BINARY = `${SQLITE}/build/Release/better_sqlite3.node`;
const INSTALL = 'npm install --ignore-scripts --no-audit --no-fund --prefer-offline';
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
  // npm tells its scripts where the clone is, and a newcomer's shell knows nothing of that.
  ...process.env,
  npm_config_local_prefix: undefined,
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

/** Without optimisation SQLite compiles in a fraction of the time. */
function compileSqlite(place) {
  const flags = 'CFLAGS=-O0 CXXFLAGS=-O0 JOBS=2 npm_config_build_from_source=true';
  return run(`${flags} npm run install --prefix ${SQLITE}`, place);
}

async function onThisNode(tarball) {
  const place = emptyProject('this');
  await run(`${INSTALL} ${quote(tarball)}`, place);
  const versionIn = (folder) => JSON.parse(readFileSync(join(folder, SQLITE, 'package.json'))).version;
  if (versionIn(CLONE) === versionIn(place.cwd)) cpSync(join(CLONE, SQLITE_BINARY), join(place.cwd, SQLITE_BINARY));
  else await compileSqlite(place);
  return place;
}

/** The registry has Node's own release for each platform, with the headers that a native module needs. */
async function onOtherNode(tarball, major) {
  const download = emptyProject(`node-${major}`);
  const platform = `${process.platform}-${process.arch}`.replace('darwin-arm64', 'bin-darwin-arm64');
  await run(`${INSTALL} node@npm:node-${platform}@${major}`, download);
  const home = join(download.cwd, 'node_modules/node');
  const { cwd } = emptyProject(major);
  const place = { cwd, env: { ...env, PATH: join(home, 'bin') + delimiter + env.PATH, npm_config_nodedir: home } };
  await run(`${INSTALL} ${quote(tarball)}`, place);
  await compileSqlite(place);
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
    check('README.md', () => followReadme(readFileSync(join(CLONE, 'README.md'), 'utf8'), place)),
    ...EXAMPLES.map((name) => check(`examples/${name}`, () => runExample(name, place))),
  ]);
}

async function main(majors) {
  const [current] = process.versions.node.split('.');
  await step('packs', () =>
    run(`npm pack --ignore-scripts --pack-destination ${quote(temporary)}`, { cwd: CLONE, env }),
  );
  const tarball = join(temporary, readdirSync(temporary)[0]);
  const place = await step(`Node ${current}: installs`, () => onThisNode(tarball));
  const others = majors.filter((major) => major !== current);
  const [places] = await Promise.all([
    Promise.all(others.map((major) => step(`Node ${major}: installs`, () => onOtherNode(tarball, major)))),
    useIt(place, current).then(() => step('the types hold', () => checkTypes(place))),
  ]);
  // One after another, since the README names its ports.
  for (const [index, major] of others.entries()) await useIt(places[index], major);
}

try {
  await step('the package works', () => main(process.argv.length > 2 ? process.argv.slice(2) : ['24']));
  rmSync(temporary, { recursive: true });
} catch (error) {
  console.error(`${error.message}\nThe files are kept in ${temporary}.`);
  process.exit(1);
}
