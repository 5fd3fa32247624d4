import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import { openPortal } from '../examples/invoice-portal/servers/portal.mjs';
import { addSettings } from '../src/cli/settings.js';
import { FAILURES } from '../src/contracts/failure.js';
import { startShop } from '../src/demo/shop.js';
import { runCli, tempFolder } from './support/gateway.js';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const inside = (folder) => readdirSync(join(ROOT, folder)).map((name) => join(ROOT, folder, name));
const read = (path) => readFileSync(resolve(ROOT, path), 'utf8');
const prose = (path) => read(path).replace(/```[\s\S]*?```/g, '');

const MANUAL = inside('docs').filter((path) => path.endsWith('.md'));
const PAGES = [
  ...MANUAL,
  ...inside('.').filter((path) => path.endsWith('.md')),
  ...inside('examples')
    .map((path) => join(path, 'README.md'))
    .filter(existsSync),
];

function linksOf(page) {
  return [
    ...prose(page)
      .replace(/`[^`\n]*`/g, '')
      .matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g),
  ].map(([, path, anchor]) => ({
    target: path ? resolve(dirname(page), path) : page,
    anchor,
  }));
}

function anchorsOf(page) {
  return [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

test('every link leads to a file and a heading that exist', () => {
  const broken = PAGES.flatMap((page) =>
    linksOf(page)
      .filter(({ target, anchor }) => !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor)))
      .map((link) => ({ page, ...link })),
  );
  expect(broken).toEqual([]);
});

test('the README links to every page of the manual', () => {
  const linked = linksOf(join(ROOT, 'README.md')).map(({ target }) => target);
  expect(MANUAL.filter((page) => !linked.includes(page))).toEqual([]);
});

test('the manual names every command and each of its flags', async () => {
  const manual = MANUAL.map(read).join('\n');
  const missing = [];
  for (const file of readdirSync(join(ROOT, 'src/cli/commands'))) {
    const name = file.replace('.ts', '');
    const command = new Command();
    (await import(`../src/cli/commands/${name}.ts`)).command.declare?.(command);
    if (!new RegExp(`\`${name}[ \`]`).test(read('docs/commands.md'))) missing.push(name);
    for (const { long } of command.options) if (!manual.includes(long)) missing.push(`${name} ${long}`);
  }
  expect(missing).toEqual([]);
});

test('the table of settings has exactly the flags that exist', () => {
  const command = new Command();
  addSettings(command, true);
  const listed = [...read('docs/commands.md').matchAll(/^\| `(--[\w-]+)/gm)].map(([, flag]) => flag);
  expect(listed.sort()).toEqual(command.options.map(({ long }) => long).sort());
});

test('every failure code is explained', () => {
  expect(Object.keys(FAILURES).filter((code) => !read('docs/failures.md').includes(`\`${code}\``))).toEqual([]);
});

test('every file and folder that the architecture page names exists', () => {
  const paths = prose('docs/architecture.md').match(/(?<=`)[\w/-]+(\.ts|\.mjs|\/)(?=`)/g);
  const known = ['src', 'scripts', 'test/formats']
    .flatMap((folder) => readdirSync(join(ROOT, folder), { recursive: true }).map((path) => `/${folder}/${path}`))
    .concat('/src', '/src/engine', '/ui')
    .map((path) => path.replaceAll('\\', '/'));
  expect(paths.length).toBeGreaterThan(30);
  expect(paths.filter((path) => !known.some((each) => each.endsWith(`/${path.replace(/\/$/, '')}`)))).toEqual([]);
});

const wordsOf = (line) =>
  [...line.matchAll(/(?:'[^']*'|"[^"]*"|\S)+/g)].map(([word]) => word.replace(/(['"])(.*?)\1/g, '$2'));
/** Times differ from run to run, and confidences with each training of the judge. A slow run also counts its rows as it goes. */
const steady = (text) =>
  text
    .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, 'TIME')
    .replace(/\(\d+%\)/g, '(N%)')
    .replace(/^\d+ rows.*\n(?=\d+ rows)/gm, '');

/**
 * Does what a guide says, in an empty folder, on the site at `origin`. A `text` block is what the command before it prints,
 * with `…` for lines left out. `typed` has what a person answers to a command with this flag.
 */
async function follow(guide, origin, typed = {}) {
  const { port } = new URL(origin);
  const cwd = tempFolder();
  const text = read(guide)
    .replace(/\b4[12]00\b/g, port)
    .replaceAll('\\\n', '');
  let printed = '';
  let compared = 0;
  for (const [, language, code] of text.matchAll(/^```(\w*)\n(.*?)\n```$/gms)) {
    if (language === 'ts') writeFileSync(join(cwd, code.match(/^\/\/ (\S+)/)[1]), code);
    else if (language === 'text') {
      for (const part of code.split('\n…\n')) expect(steady(printed), guide).toContain(steady(part));
      compared++;
    } else {
      for (const line of code.split('\n')) {
        // These never end, and the site that they would start is running.
        if (/^npx sitegraph serve|serve\.mjs$/.test(line)) continue;
        const [, content, file] = /^echo '(.*)' > (\S+)$/.exec(line) ?? [];
        if (file) {
          writeFileSync(join(cwd, file), content);
          continue;
        }
        expect(line, guide).toMatch(/^npx sitegraph /);
        const args = wordsOf(line).slice(2);
        const input = args.map((arg) => typed[arg] ?? '').join('');
        const { code: exit, stdout, stderr } = await runCli(args, { cwd, input });
        expect(exit, `${line}\n${stderr}`).toBe(0);
        printed = stdout + stderr;
      }
    }
  }
  expect(compared, guide).toBeGreaterThan(2);
}

test('the guides that use the demo shop print what they show', async () => {
  await Promise.all(
    ['docs/guide-first-source.md', 'docs/guide-watching.md'].map(async (guide) => follow(guide, await startShop(0))),
  );
});

test('the guide to a login prints what it shows', async () => {
  const typed = { '--secret': 'JBSWY3DPEHPK3PXP\n', '--username': 'kettle-on-at-4\n' };
  await follow('docs/guide-login.md', await openPortal(), typed);
});
