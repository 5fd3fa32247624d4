import { execFileSync } from 'node:child_process';
import { X509Certificate } from 'node:crypto';
import { chmodSync, readFileSync } from 'node:fs';
import { createSecureServer } from 'node:http2';
import { type AddressInfo, createServer, type Server, Socket } from 'node:net';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { chromium } from 'playwright-core';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { findBrowser } from '../../src/engine/web/browser/find.js';
import { BROWSER, runCli, startGateway, tempFolder } from '../support/gateway.js';
import { startSite } from '../support/site.js';
import { startClient } from '../web/client.js';
import { open } from './pages.js';

async function listening(server: Server) {
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

/** Answers each request with these very bytes, and closes. */
async function rawSite(replyTo: (request: string) => string) {
  const server = createServer((socket) => {
    socket
      .on('error', () => {})
      .once('data', (request) => socket.end(Buffer.from(replyTo(request.toString('latin1')), 'latin1')));
  });
  return `http://127.0.0.1:${await listening(server)}`;
}

describe('an odd reply', () => {
  const chunked = (body: string, after: string, end: string) =>
    `${body.length.toString(16)}${after}${end}${body}${end}0${end}${end}`;
  const zipped = (body: string) => gzipSync(body).toString('latin1');
  const FRAMINGS: ((body: string, end: string) => [headers: string[], body: string])[] = [
    (body) => [[`Content-Length: ${body.length}`], body],
    (body) => [[`Content-Length: ${body.length}`, `Content-Length: ${body.length}`], body],
    (body) => [[`Content-Length: ${body.length}, ${body.length}`], body],
    (body) => [[`Content-Length : ${body.length} `], body],
    (body) => [[`Content-Length: ${body.length}`], `${body}<p>stray</p>`],
    (body) => [['Content-Length: many'], body],
    (body) => [['Content-Length: -1'], body],
    (body) => [[], body],
    (body) => [['Transfer-Encoding: identity'], body],
    (body) => [['Content-Encoding: UTF-8'], body],
    (body) => [['Content-Encoding: gzip'], zipped(body).slice(0, -8)],
    (body) => [['Content-Encoding: gzip'], `${zipped(body)}<!-- cached -->`],
    (body, end) => [['Transfer-Encoding: chunked', 'Content-Length: 3'], chunked(body, '', end)],
    (body, end) => [['Transfer-Encoding: Chunked'], chunked(body, '  ', end)],
    (body) => [['Transfer-Encoding: chunked'], chunked(body, ';a=b', '\n')],
    (body, end) => [['Transfer-Encoding: chunked', 'Transfer-Encoding: chunked'], chunked(body, '', end)],
  ];
  const reply = fc.record({
    before: fc.constantFrom(
      '',
      '',
      '\r\n',
      ' ',
      'HTTP/1.1 100 Continue\r\n\r\n',
      'HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n',
    ),
    status: fc.constantFrom(
      'HTTP/1.1 200 OK',
      'HTTP/1.1 200',
      'HTTP/1.1 200 Très bien',
      'http/1.1 200 ok',
      'HTTP/1.1  200  OK',
      'HTTP/2.0 200',
      'HTTP/1.1 200OK',
    ),
    headers: fc.subarray(
      [
        'Set-Cookie: a=b\x01c',
        'X Served By : web1',
        'No colon here',
        'X-Folded: a\r\n b',
        ': empty',
        'X-Name: caf\xe9',
        'X(1): y',
        'X-Del: \x7f',
      ],
      { maxLength: 2 },
    ),
    end: fc.constantFrom('\r\n', '\r\n', '\n'),
  });

  it('is read as Chromium reads it', async () => {
    const replies = fc.sample(reply, { seed: 19, numRuns: 64 }).map(({ before, status, headers, end }, at) => {
      const [framing, body] = FRAMINGS[at % FRAMINGS.length](`<!doctype html><p>Reply number ${at}</p>`, end);
      // One reply for each framing has nothing else wrong with it.
      const head = at < FRAMINGS.length ? ['HTTP/1.1 200 OK'] : [before + status, ...headers];
      return [...head, 'Content-Type: text/html', ...framing, '', body].join(at < FRAMINGS.length ? '\r\n' : end);
    });
    const args = ['--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
    const browser = await chromium.launch({ executablePath: findBrowser(BROWSER, { visible: false }), args });
    onTestFinished(() => browser.close());
    const [tab, gateway] = await Promise.all([browser.newPage(), startGateway()]);
    for (const [at, bytes] of replies.entries()) {
      const origin = await rawSite((request) =>
        request.startsWith('GET / ') ? bytes : 'HTTP/1.1 404 No\r\nConnection: close\r\n\r\n',
      );
      await tab.goto(origin);
      const { data, errors } = await gateway.query(`{ page(url: "${origin}", render: ${at % 8 === 1}) { text } }`);
      expect(errors?.[0].message ?? data.page.text, JSON.stringify(bytes)).toBe(await tab.innerText('body'));
    }
  });

  it('is refused where Chromium refuses it, and never sends a write twice', async () => {
    const methods: string[] = [];
    const origin = await rawSite((request) => {
      methods.push(request.split(' ')[0]);
      return `HTTP/1.1 200 OK\r\nBad Name: 1\r\nContent-Length: ${request.includes('/two') ? '2\r\nContent-Length: 3' : 9}\r\n\r\nabc`;
    });
    const { fetch } = startClient();
    await expect(fetch(origin, { method: 'POST', body: 'a' })).rejects.toMatchObject({ code: 'NETWORK' });
    expect(methods).toEqual(['POST']);
    await expect(fetch(`${origin}/two`)).rejects.toThrow('two different content-length');
    await expect(fetch(`${origin}/short`)).rejects.toThrow('before the reply was whole');
  });
});

it('obeys a robots.txt in zstd with a large window, and takes none that it cannot decode for an empty one', async () => {
  const rules = Buffer.from('User-agent: *\nDisallow: /');
  const frame = Buffer.concat([Buffer.from('28b52ffd0058', 'hex'), Buffer.of((rules.length << 3) | 1, 0, 0), rules]);
  for (const [coding, code] of [
    ['zstd', 'ROBOTS'],
    ['dcz', 'NETWORK'],
  ]) {
    const { ask } = await open({
      '/robots.txt': { headers: { 'content-type': 'text/plain', 'content-encoding': coding }, body: frame },
      '/': 'Hello',
    });
    expect((await ask('/', 'text')).errors[0]).toMatch(code);
  }
});

it('waits for a slow address while it tries the next', async () => {
  const site = await startSite({ '/': 'Hello' });
  const { connect } = Socket.prototype;
  const slow = vi.spyOn(Socket.prototype, 'connect').mockImplementation(function (this: Socket, ...args) {
    const [{ host }] = args.flat();
    if (host === '::1') setTimeout(() => this.destroy(new Error('unreachable')), 10);
    else setTimeout(() => connect.apply(this, args), 700);
    return this;
  });
  onTestFinished(() => slow.mockRestore());
  const resolve = async () => [
    { address: '127.0.0.1', family: 4 },
    { address: '::1', family: 6 },
  ];
  expect(
    await startClient({ onlyHosts: ['kites.test'], resolve }).text(site.origin.replace('127.0.0.1', 'kites.test')),
  ).toBe('Hello');
});

it("keeps, sends and drops a profile's cookies as Chromium does", async () => {
  const cookies = [
    '__Secure-a=1',
    '__Host-b=1; Secure; Path=/x',
    `big=${'x'.repeat(4200)}`,
    'none=1; SameSite=None',
    'kept=1',
  ];
  const { ask, gateway, site } = await open({
    '/set': { headers: { 'set-cookie': cookies }, body: 'Set' },
    '/script': '<p>Set</p><script>document.cookie = "city=Łódź"</script>',
    '/echo': ({ headers }) => `<p>${Buffer.from(headers.cookie ?? '', 'latin1')}</p>`,
  });
  await gateway.services.profiles.save({ id: 'me', origin: site.origin, secrets: { username: 'ann' } });
  await ask('/set', 'text', 'profile: "me"');
  await ask('/script', 'text', 'profile: "me", render: true');
  for (const render of [false, true]) {
    await ask('/echo', 'text', `profile: "me", render: ${render}`);
    expect(Buffer.from(site.visits.at(-1)?.headers.cookie ?? '', 'latin1').toString()).toBe('kept=1; city=Łódź');
  }
});

describe('a certificate', () => {
  /** A root, an intermediate that a site of its own serves, and a certificate for 127.0.0.1 that says where that is. */
  async function authority() {
    const [folder, issuer] = [tempFolder(), await startSite()];
    const make = (name: string, signer: string | undefined, ...extensions: string[]) => {
      const signing = signer ? ['-CA', `${signer}.pem`, '-CAkey', `${signer}.key`] : [];
      const own = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=${name} -keyout ${name}.key -out ${name}.pem`;
      execFileSync('openssl', [...own.split(' '), ...signing, ...extensions.flatMap((each) => ['-addext', each])], {
        cwd: folder,
        stdio: 'pipe',
      });
      return {
        key: readFileSync(join(folder, `${name}.key`), 'utf8'),
        cert: readFileSync(join(folder, `${name}.pem`), 'utf8'),
      };
    };
    make('root', undefined);
    const middle = make('middle', 'root');
    issuer.routes['/ca.der'] = { body: new X509Certificate(middle.cert).raw };
    const leaf = (address: string) =>
      make(
        'leaf',
        'middle',
        'basicConstraints=CA:FALSE',
        `subjectAltName=IP:${address}`,
        `authorityInfoAccess=caIssuers;URI:${issuer.origin}/ca.der`,
      );
    return { middle, leaf, issuer, env: { NODE_EXTRA_CA_CERTS: join(folder, 'root.pem') } };
  }
  const ROUTES = { '/': '<p id="a">Plain</p><script>a.textContent = "Rendered"</script>' };
  const fetched = async (url: string, env: object, ...flags: string[]) => {
    const { stdout, stderr } = await runCli(['fetch', url, '--format', 'text', '--ignore-robots', ...flags], { env });
    return (stdout || stderr).trim();
  };

  it('has its chain completed, for HTTP and the browser alike, and is still verified', async () => {
    const { leaf, env } = await authority();
    const site = await startSite(ROUTES, leaf('127.0.0.1'));
    const misnamed = await startSite(ROUTES, leaf('127.0.0.9'));
    for (const [flag, text] of [
      ['--no-render', 'Plain'],
      ['--render', 'Rendered'],
    ]) {
      expect(await fetched(site.origin, env, flag)).toContain(text);
      expect(await fetched(site.origin, { NODE_EXTRA_CA_CERTS: '' }, flag)).toMatch(/^NETWORK.*not trusted/);
      expect(await fetched(misnamed.origin, env, flag)).toMatch(/^NETWORK.*not trusted/);
    }
  });

  it('is fetched through the gate', async () => {
    const { leaf, env, issuer } = await authority();
    const site = await startSite(ROUTES, leaf('127.0.0.1'));
    expect(await fetched(site.origin, env, '--only-hosts', new URL(site.origin).host)).toMatch(/^NETWORK/);
    expect(issuer.visits).toEqual([]);
  });

  it('may be that of a server with HTTP/2 alone', async () => {
    const { leaf, middle, env } = await authority();
    const { key, cert } = leaf('127.0.0.1');
    const port = await listening(
      createSecureServer({ key, cert: cert + middle.cert }, (_, response) =>
        response.writeHead(200, { 'content-type': 'text/html' }).end(ROUTES['/']),
      ),
    );
    expect(await fetched(`https://127.0.0.1:${port}/`, env, '--no-render')).toContain('Plain');
    expect(await fetched(`https://127.0.0.1:${port}/`, env, '--render')).toBe('Rendered');
  });
});

it("keeps the environment's proxy from Chromium", async () => {
  const [site, proxy] = await Promise.all([startSite({ '/': '<p>Hello</p>' }), startSite()]);
  const folder = tempFolder({
    browser: `#!/bin/sh\nenv | grep -i _proxy= > "$0.env"\nexec "${findBrowser(BROWSER, { visible: false })}" "$@"\n`,
  });
  const browser = join(folder, 'browser');
  chmodSync(browser, 0o755);
  const env = { HTTP_PROXY: proxy.origin, https_proxy: proxy.origin };
  expect((await runCli(['fetch', site.origin, '--render', '--browser', browser], { env })).stdout).toBe('Hello\n');
  expect(readFileSync(`${browser}.env`, 'utf8').includes(proxy.origin)).toBe(false);
  expect(proxy.visits).toEqual([]);
});

it('calls a model through the outbound proxy', async () => {
  const answer = { json: { choices: [{ message: { role: 'assistant', content: 'Hello' }, finish_reason: 'stop' }] } };
  const [server, proxy] = await Promise.all([startSite({ '*': answer }), startSite({ '*': answer })]);
  const { deps } = await startGateway({
    model: 'compatible:kite',
    modelUrl: `${server.origin}/v1`,
    modelKey: 'none',
    proxy: proxy.origin,
  });
  await deps.model?.complete({
    system: '',
    messages: [{ role: 'user', text: 'Hi' }],
    signal: AbortSignal.timeout(9000),
  });
  expect([server.visits.length, proxy.requestedPaths()]).toEqual([0, ['/v1/chat/completions']]);
});
