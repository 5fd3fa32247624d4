// Puts two bundles in the place of what tsc wrote: of the modules that import a copied package, and of the command line.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'rolldown';

/**
 * Packages that a user does not install. @keyv/sqlite would bring better-sqlite3, whose install script downloads a
 * binary or runs a compiler. The two model SDKs would take 58 MB, of which 1 MB is run.
 */
const COPIED = /^(@keyv\/sqlite|@anthropic-ai\/sdk|openai)(\/|$)/;
/** Packages of many files that every start loads, and whose objects no user's code holds. Two copies of zod take each other's. */
const BUNDLED =
  /^(graphql-yoga|graphql-ws|kysely|prom-client|css-what|domhandler|entities|zod|@pothos\/core|@repeaterjs\/repeater|commander)(\/|$)/;
/** A second copy of this one would refuse the first one's types. */
const SINGLE = /^graphql(\/|$)/;
const PACKAGE_FOLDER = /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;

function isExternal(id, importer = '') {
  if (!/^(@|[\w-]+(:\w|\/|$))/.test(id) || !importer) return false;
  return SINGLE.test(id) || !(BUNDLED.test(id) || importer.includes('node_modules'));
}

/** These are sent to the browser as text, so they must keep their own names. */
const keepInPageCode = {
  name: 'keep-in-page-code',
  resolveId: (id) =>
    id.includes('/in-page/') ? { id: `../engine/web/browser/in-page/${basename(id)}`, external: true } : null,
};

function licenceIn(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), 'utf8') : ''}`;
}

const inputsOf = (names) => Object.fromEntries(names.map((name) => [name, `./dist/${name}.js`]));
const modules = readdirSync('dist', { recursive: true }).flatMap((file) => /^(.+)\.js$/.exec(file)?.[1] ?? []);
const importsCopied = (name) =>
  [...readFileSync(`dist/${name}.js`, 'utf8').matchAll(/(?:from |import\()'([^']+)'/g)].some(([, id]) =>
    COPIED.test(id),
  );
const library = await build({
  input: inputsOf(modules.filter(importsCopied)),
  platform: 'node',
  external(id, importer, isResolved) {
    if (!importer || isResolved) return false;
    return importer.includes('node_modules') ? ['keyv', 'bun:sqlite'].includes(id) : !COPIED.test(id);
  },
  makeAbsoluteExternalsRelative: false,
  // The drivers that come with @keyv/sqlite are never loaded, since the cache brings its own.
  plugins: [{ name: 'no-drivers', load: (id) => (/sqlite3?-driver-[\w-]+\.mjs$/.test(id) ? 'export {};' : null) }],
  output: { dir: 'dist', chunkFileNames: 'chunks/[name]-[hash].js' },
});

// Node takes longer to find and link a thousand small modules than to run them.
const commands = readdirSync('dist/cli/commands').flatMap((file) => /^(\w+)\.js$/.exec(file)?.[1] ?? []);
const entries = ['cli/main', ...commands.map((name) => `cli/commands/${name}`)];
const cli = await build({
  input: inputsOf(entries),
  platform: 'node',
  external: isExternal,
  makeAbsoluteExternalsRelative: false,
  plugins: [keepInPageCode],
  // A chunk lies as deep as the modules that find the package's own files from `import.meta.url`.
  output: { dir: 'dist', chunkFileNames: 'chunks/[name]-[hash].js' },
});

const output = [...library.output, ...cli.output];
const folders = output.flatMap(({ moduleIds = [] }) => moduleIds.flatMap((id) => PACKAGE_FOLDER.exec(id)?.[0] ?? []));
writeFileSync('dist/chunks/LICENSES.txt', [...new Set(folders)].sort().map(licenceIn).join('\n\n'));
