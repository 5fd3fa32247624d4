import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createGateway, type GatewayOptions, serve } from 'sitegraph';
import { onTestFinished } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
/** The built command. `npm test` builds it first. */
export const CLI = join(ROOT, 'dist/cli/main.js');
/** The Chromium to test with, where it is not the best on this machine. */
export const BROWSER = process.env.SITEGRAPH_BROWSER || undefined;

/** A folder with these files, removed when the test ends. */
export function tempFolder(files: Record<string, string> = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'sitegraph-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

/** A gateway that can reach loopback alone, shut down when the test ends. Give the same `data` again to restart one. */
export async function startGateway(options: GatewayOptions = {}) {
  const folder = tempFolder();
  const gateway = await createGateway({
    sites: join(folder, 'sites'),
    data: join(folder, 'data'),
    onlyHosts: ['127.0.0.1'],
    port: 0,
    browser: BROWSER,
    ...options,
  });
  onTestFinished(() => gateway.shutdown());
  return gateway;
}

/** The same, listening. Its `query` goes over HTTP. */
export async function serveGateway(options: GatewayOptions = {}) {
  const gateway = await startGateway(options);
  const server = await serve(gateway);
  onTestFinished(() => server.close());
  async function query(document: string, variables?: object, headers?: Record<string, string>) {
    const body = JSON.stringify({ query: document, variables });
    const reply = await fetch(`${server.url}/graphql`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body,
    });
    return reply.json();
  }
  return { gateway, url: server.url, query, close: server.close };
}

/** Runs the built command in `cwd`, limited to loopback. */
export function runCli(args: string[], { cwd = tempFolder(), input = '', env = {} } = {}) {
  return new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
    const options = { cwd, env: { ...process.env, SITEGRAPH_ONLY_HOSTS: '127.0.0.1', ...env }, maxBuffer: 2 ** 28 };
    const child = execFile(process.execPath, [CLI, ...args], options, (error, stdout, stderr) =>
      resolve({ code: error ? Number(error.code) : 0, stdout, stderr }),
    );
    child.stdin?.end(input);
  });
}

/** Each error as `CODE path`. */
export function errorsOf(result: {
  errors?: readonly { path?: readonly (string | number)[]; extensions?: Record<string, unknown> }[];
}) {
  return (result.errors ?? []).map(({ extensions, path }) => `${extensions?.code} ${path?.join('.') ?? ''}`.trim());
}
