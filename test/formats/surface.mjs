// What a built checkout offers to other programs, found from outside and written as lines of text. A later release
// must have every line of an earlier one, and no new line that starts with "requires" about something it had.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import pLimit from 'p-limit';

/** None of the caller's settings or keys reach the command. */
export const ENV = { PATH: process.env.PATH, HOME: process.env.HOME, SITEGRAPH_ONLY_HOSTS: '127.0.0.1' };

export const manifestOf = (root) => JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
export const commandOf = (root) => join(root, manifestOf(root).bin.sitegraph);
export const entriesOf = (root) =>
  Object.entries(manifestOf(root).exports).flatMap(([path, { types }]) =>
    types ? { name: `sitegraph${path.slice(1)}`, types } : [],
  );
export const node = (args, cwd) => promisify(execFile)(process.execPath, args, { cwd, env: ENV });

/** Gives `use` a project that has the checkout installed. */
async function inProject(root, use) {
  const cwd = mkdtempSync(join(tmpdir(), 'sitegraph-'));
  try {
    mkdirSync(join(cwd, 'node_modules'));
    symlinkSync(root, join(cwd, 'node_modules/sitegraph'));
    symlinkSync(join(root, 'node_modules/@types'), join(cwd, 'node_modules/@types'));
    writeFileSync(join(cwd, 'package.json'), '{ "type": "module" }');
    return await use(cwd);
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

function packageParts(root) {
  const { name, type, bin, exports } = manifestOf(root);
  return [
    `name ${name}`,
    `type ${type}`,
    ...Object.keys(bin).map((command) => `bin ${command}`),
    ...Object.entries(exports).flatMap(([path, target]) => [
      `exports ${path}`,
      ...(target.types ? [`exports ${path} with types`] : []),
    ]),
  ];
}

function valueExports(root) {
  const script = `for (const entry of ${JSON.stringify(entriesOf(root).map(({ name }) => name))})
    for (const [name, value] of Object.entries(await import(entry))) console.log(entry, name, typeof value);`;
  return inProject(root, async (cwd) =>
    (await node(['--input-type=module', '-e', script], cwd)).stdout.trim().split('\n'),
  );
}

/** The lines of one command and of those below it, from its help. */
async function commandLines(root, path = [], limit = pLimit(3)) {
  const { stdout } = await limit(() => node([commandOf(root), ...path, '--help']));
  const command = ['sitegraph', ...path].join(' ');
  const [usage, ...sections] = stdout.replace(/\n {5,}/g, '  ').split('\n\n');
  const lines = [command];
  const positional = usage.match(/[<[][^>\]]+[>\]]/g)?.filter((word) => !/^\[(options|command)\]$/.test(word)) ?? [];
  for (const [index, word] of positional.entries()) {
    lines.push(`${command}: argument ${index + 1}`);
    if (word.includes('...')) lines.push(`${command}: argument ${index + 1} repeated`);
    if (word.startsWith('<')) lines.push(`requires ${command}: argument ${index + 1}`);
  }
  const below = [];
  for (const [heading, ...rows] of sections.map((section) => section.trim().split('\n'))) {
    for (const row of rows) {
      const [term, ...words] = row.trim().split(/ {2,}/);
      const about = words.join(' ');
      if (heading === 'Commands:') below.push(term.split(/[ |]/)[0]);
      // `profile` takes its subcommand as an argument, whose help starts with the list of them.
      if (heading === 'Arguments:' && term === 'action')
        lines.push(
          ...about
            .split(';')[0]
            .split(', ')
            .map((action) => `${command} ${action}`),
        );
      if (!term.startsWith('-')) continue;
      const value = / <.+>$/.test(term) ? ' VALUE' : / \[.+\]$/.test(term) ? ' [VALUE]' : '';
      const choices = /\(choices: ((?:"[^"]*"(?:, )?)+)/.exec(about)?.[1].match(/(?<=")[^", ]+(?=")/g) ?? [];
      const fallback = /default: "?([^")]*)/.exec(about)?.[1];
      for (const flag of term.replace(/ [<[].*/, '').split(', ')) {
        lines.push(`${command} ${flag}${value}`, ...choices.map((choice) => `${command} ${flag} ${choice}`));
        if (fallback) lines.push(`${command} ${flag} is ${fallback} unless given`);
      }
    }
  }
  const others = below.filter((name) => name !== 'help').map((name) => commandLines(root, [...path, name], limit));
  return [...lines, ...(await Promise.all(others)).flat()];
}

/** The variables that the command looks up while it opens a gateway. */
function variables(root) {
  const spy = `process.env = new Proxy(process.env, {
    get(all, name) { if (/^SITEGRAPH_/.test(String(name))) console.log(name); return all[name]; } });`;
  return inProject(root, async (cwd) => {
    writeFileSync(join(cwd, 'spy.js'), spy);
    const { stdout } = await node(['--import', './spy.js', commandOf(root), 'profile', 'list'], cwd);
    return stdout.match(/^SITEGRAPH_\w+$/gm);
  });
}

/** `RUN` stands for the id that the request before it was given. */
export const REQUESTS = [
  ['POST', '/graphql', { query: 'mutation { saveQuery(name: "names", document: "{ sources { name } }") { name } }' }],
  ['GET', '/graphql?query={__typename}'],
  ['GET', '/'],
  ['GET', '/health'],
  ['GET', '/ready'],
  ['GET', '/metrics'],
  ['GET', '/api/queries/names'],
  ['GET', '/api/queries/names?format=csv'],
  ['POST', '/api/runs', { source: 'fixed', operation: 'word' }],
  ['GET', '/api/runs/RUN'],
  ['GET', '/api/runs/RUN?format=csv'],
  ['GET', '/api/runs?source=fixed&first=1'],
  ['GET', '/api/runs?format=csv&status=FAILED&tag=none'],
];

function routes(root) {
  const script = `import { createGateway, defineSource, one, serve, z } from 'sitegraph';
    const word = one(z.object({ text: z.string() }), { api: () => ({ text: 'kite' }) });
    const sources = [defineSource({ name: 'fixed', origin: 'http://127.0.0.1', queries: { word } })];
    console.log((await serve(await createGateway({ sources, port: 0, onlyHosts: ['127.0.0.1'] }))).url);`;
  return inProject(root, async (cwd) => {
    const options = { cwd, env: ENV, stdio: ['ignore', 'pipe', 'inherit'] };
    const server = spawn(process.execPath, ['--input-type=module', '-e', script], options);
    const exited = once(server, 'exit');
    try {
      const url = String((await Promise.race([once(server.stdout, 'data'), exited]))[0]).trim();
      const lines = [];
      let run;
      for (const [method, path, body] of REQUESTS) {
        const headers = { 'content-type': 'application/json' };
        const reply = await fetch(url + path.replace('RUN', run), { method, headers, body: JSON.stringify(body) });
        const text = await reply.text();
        lines.push(`${method} ${path}: ${reply.status} ${reply.headers.get('content-type')?.split(';')[0]}`);
        if (reply.status !== 202) continue;
        // The members of a queued run, which do not depend on how far it has come.
        lines.push(...Object.keys(JSON.parse(text)).map((member) => `${method} ${path}: gives ${member}`));
        run = JSON.parse(text).id;
      }
      return lines;
    } finally {
      server.kill('SIGKILL');
      await exited;
    }
  });
}

function mcpTools(root) {
  return inProject(root, async (cwd) => {
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [commandOf(root), 'mcp'], cwd, env: ENV }),
    );
    const { tools } = await client.listTools().finally(() => client.close());
    return tools.flatMap(({ name, inputSchema: { properties = {}, required = [] } }) => [
      name,
      ...Object.entries(properties).flatMap(([argument, schema]) => [
        `${name}: ${argument}`,
        ...(schema.anyOf ?? [schema])
          .flatMap((each) => each.enum ?? each.type ?? [])
          .map((kind) => `${name}: ${argument} takes ${kind}`),
      ]),
      ...required.map((argument) => `requires ${name}: ${argument}`),
    ]);
  });
}

const PARTS = {
  'package.json': packageParts,
  exports: valueExports,
  commands: commandLines,
  variables,
  routes,
  'MCP tools': mcpTools,
};
export const PART_NAMES = Object.keys(PARTS);

export async function linesOf(part, root) {
  return [...new Set(await PARTS[part](root))].sort();
}

/** What the compiler says of a release's `programs/` and `sites/`, against the checkout's declarations. */
export function compile(folder, root) {
  return inProject(root, async (cwd) => {
    for (const part of ['programs', 'sites']) cpSync(join(folder, part), join(cwd, part), { recursive: true });
    const compilerOptions = { module: 'nodenext', strict: true, noEmit: true, skipLibCheck: true, types: ['node'] };
    writeFileSync(join(cwd, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
    return node([join(root, 'node_modules/typescript/bin/tsc')], cwd).then(
      () => '',
      (error) => error.stdout || error.message,
    );
  });
}
