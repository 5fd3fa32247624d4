import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { findBrowser } from '../../src/engine/web/browser/find.js';
import { BROWSER, errorsOf, tempFolder } from '../support/gateway.js';
import { type Route, startSite } from '../support/site.js';
import { project, sees, source, stage } from './support.js';

const ADD = `mutations: { add: action({ url: '/', output: { count: z.int() }, read: { count: '.count' } }) }`;
const CLICK = stage(`title: 'Add', for: 'add', ${sees('#go')}, run: ({ page }) => page.click('#go')`);
const FORM = '<form method="post" action="/add"><button id="go">Add</button></form>';
const post = (then: string) =>
  `<button id="go" onclick="const add = () => fetch('/add', { method: 'POST' }); ${then}">Add</button>`;
// Parallel requests leave the browser several kept-alive connections to try in turn.
const WARM_UP = [1, 2, 3].map((n) => `<script src="/script?${n}"></script>`).join('');

const reset: Route = ({ response }) => void response.socket.destroy();
const closeCleanly: Route = ({ response }) => void response.socket.end();

function selfSigned() {
  const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout -'.split(' ');
  const pem = execFileSync('openssl', request, { encoding: 'utf8', stdio: 'pipe' });
  return { key: pem, cert: pem };
}

/** The browser under test, made to accept the site's certificate. */
function trustingBrowser() {
  const script = `#!/bin/sh\nexec "${findBrowser(BROWSER)}" --ignore-certificate-errors "$@"\n`;
  const path = join(tempFolder({ browser: script }), 'browser');
  chmodSync(path, 0o755);
  return path;
}

describe.each(['http', 'https'])('a write over %s', (scheme) => {
  async function write(control: string, routes: Record<string, Route>) {
    const site = await startSite(
      { '/': WARM_UP + control, '/script': '', '/done': '<p class="count">1</p>', ...routes },
      scheme === 'https' ? selfSigned() : undefined,
    );
    const { query } = await project(
      { 'sites/shop/source.ts': source(site.origin, ADD), 'sites/shop/add.stage.ts': CLICK },
      { browser: trustingBrowser(), ignoreRobots: true },
    );
    return { site, result: await query('mutation { shopAdd { count } }') };
  }

  it.each([
    ['a form whose connection is reset', FORM, reset],
    ['a form whose connection is closed cleanly', FORM, closeCleanly],
    ['a link', '<a id="go" href="/add">Add</a>', reset],
    ['a script that tries again', post('add().catch(add).catch(add)'), reset],
    ['a form that is redirected with its body', FORM.replace('/add', '/moved'), reset],
  ])('reaches the site once with no reply, from %s', async (_, control, drop) => {
    const { site, result } = await write(control, {
      '/add': drop,
      '/moved': { status: 307, headers: { location: '/add' } },
    });
    expect([errorsOf(result), site.hits('/add')]).toEqual([['EFFECT_UNKNOWN shopAdd'], 1]);
  });

  it.each([
    ['a form', FORM],
    ['a script', post("add().then(() => location = '/done')")],
  ])('succeeds from %s on a site that closes the connection after its reply', async (_, control) => {
    const { site, result } = await write(control, {
      '/add': { status: 303, headers: { location: '/done', connection: 'close' } },
    });
    expect([errorsOf(result), result.data.shopAdd, site.hits('/add')]).toEqual([[], { count: 1 }, 1]);
  });

  it('succeeds when it is slow, and another connection closes meanwhile', async () => {
    const control = post("add().then(() => location = '/done'); setTimeout(() => fetch('/poll'), 300)");
    const { site, result } = await write(control, {
      '/add': () => new Promise((resolve) => setTimeout(resolve, 3000, 'Added')),
      '/poll': { headers: { connection: 'close' }, body: '' },
    });
    expect([errorsOf(result), result.data.shopAdd, site.hits('/add')]).toEqual([[], { count: 1 }, 1]);
  });
});
