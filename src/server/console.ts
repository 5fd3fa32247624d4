import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { SitegraphError } from '../contracts/failure.js';
import { type Call, type Route, send } from './http.js';

/** The same folder from src/server and from dist/server. */
const BUILT = new URL('../../dist/ui/', import.meta.url);
const TYPES: Record<string, string> = { '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };

const NOTHING_ELSE = "default-src 'none'; base-uri 'none'; form-action 'none'";
const CONSOLE_POLICY = `${NOTHING_ELSE}; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; frame-src 'self'; frame-ancestors 'none'`;
/** The frame shares our origin, so that the console can see what is clicked in it. So it must never run a script. */
const FRAME_POLICY = `${NOTHING_ELSE}; style-src 'unsafe-inline'; img-src data:; font-src data:; frame-ancestors 'self'; sandbox allow-same-origin`;

export const CONSOLE_ROUTES: readonly Route[] = [
  { path: /^\/$/, page: true, handle: async (call) => sendPage(call, CONSOLE_POLICY, await built('index.html')) },
  { path: /^\/console\/frame$/, handle: (call) => sendPage(call, FRAME_POLICY, '<!doctype html>') },
  { path: /^\/console\/([\w-]+\.(?:js|css|svg))$/, handle: sendAsset },
];

function sendPage({ response }: Call, policy: string, html: string | Uint8Array): void {
  response.setHeaders(
    new Headers({
      'content-security-policy': policy,
      'cache-control': 'no-cache',
      'referrer-policy': 'same-origin',
      'x-dns-prefetch-control': 'off',
    }),
  );
  send(response, 200, 'text/html', html);
}

async function sendAsset({ response, parameters: [name = ''] }: Call): Promise<void> {
  const body = await built(`console/${name}`);
  // Its name holds a hash of its content.
  response.setHeader('cache-control', 'private, max-age=31536000, immutable');
  send(response, 200, TYPES[extname(name)] as string, body);
}

function built(path: string): Promise<Buffer> {
  return readFile(new URL(path, BUILT)).catch(() => {
    throw new SitegraphError('NOT_FOUND', `The console has no file ${path}.`, {
      hint: 'In a clone, build it with: npm run build',
    });
  });
}
