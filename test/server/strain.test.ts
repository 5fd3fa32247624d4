import { constants, gzipSync } from 'node:zlib';
import { expect, it, onTestFinished } from 'vitest';
import { CLI, errorsOf, tempFolder } from '../support/gateway.js';
import { startProgram } from '../support/servers.js';
import { startSite } from '../support/site.js';

/** A gateway with a heap of 512 MB. `ask` also says how long it took, and the longest that /health kept a caller waiting. */
async function startSmallGateway() {
  const args = ['--max-old-space-size=512', CLI, 'serve', '--port', '0', '--only-hosts', '127.0.0.1'];
  const program = await startProgram(process.execPath, args, /console is at/, { cwd: tempFolder() });
  onTestFinished(async () => void (await program.stop()));
  const [url] = /http:\/\/[^/]+/.exec(program.output());
  return async function ask(query, variables = {}) {
    const began = performance.now();
    let [result, stall] = [undefined, 0];
    const reply = fetch(`${url}/graphql`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ query, variables }),
    });
    void reply
      .then(
        (response) => response.json(),
        (error) => error,
      )
      .then((json) => {
        result = json;
      });
    while (!result) {
      const asked = performance.now();
      expect((await fetch(`${url}/health`)).status).toBe(200);
      stall = Math.max(stall, performance.now() - asked);
      await new Promise((resolve) => setTimeout(resolve, 25));
    }
    return { result, stall, ms: performance.now() - began };
  };
}

it('refuses a reply of 1 GB, 200,000 nested tags, a query 1,000 deep and an endless pattern, and goes on answering', async () => {
  const sixteenMegabytes = gzipSync(Buffer.alloc(2 ** 24, ' '), { level: constants.Z_BEST_SPEED });
  const { origin } = await startSite({
    '/bomb': { headers: { 'content-encoding': 'gzip' }, body: Buffer.concat(Array(64).fill(sixteenMegabytes)) },
    '/nested': `${'<div>'.repeat(200_000)}deep`,
    '/word': `<dl><dt>Code</dt><dd>${'a'.repeat(60)}!</dd></dl>`,
  });
  const ask = await startSmallGateway();
  const schema = { type: 'object', properties: { code: { type: 'string', pattern: '^(a+)+$' } } };
  for (const query of [
    `{ page(url: "${origin}/bomb") { markdown } }`,
    `{ page(url: "${origin}/nested") { markdown } }`,
    `${'{ a '.repeat(1000)}${'}'.repeat(1000)}`,
    `query ($schema: JSON!) { page(url: "${origin}/word") { extract(schema: $schema) { data } } }`,
  ]) {
    const { result, ms } = await ask(query, { schema });
    expect(errorsOf(result)).toEqual([expect.stringMatching(/^TOO_LARGE/)]);
    expect(ms).toBeLessThan(20_000);
  }
});

it('answers others while it reads a heavy page', async () => {
  const posts = Array.from(
    { length: 9000 },
    (_, n) => `<div><h2><a href="/${n}">Post ${n}</a></h2><p>Words about <b>thing</b> ${n}, and more.</p></div>`,
  );
  const { origin } = await startSite({
    '/': `<title>Big</title><script src="/a.js"></script>${posts.join('')}`,
    '/small': '<p>Small</p>',
  });
  const ask = await startSmallGateway();
  await ask(`{ page(url: "${origin}/small") { markdown } }`);
  const { result, stall, ms } = await ask(`{ page(url: "${origin}/") { title markdown links(first: 1) { text } } }`);
  expect(result.data.page).toMatchObject({
    title: 'Big',
    markdown: expect.stringContaining('Post 8999'),
    links: [{ text: 'Post 0' }],
  });
  expect(stall).toBeLessThan(ms / 2);
});
