import { expect, it } from 'vitest';
import { startMcp } from '../support/mcp.js';
import { truthOf } from './support/lab.js';

it("builds a source for Gitea over MCP, and reads the site's other issues through it", async () => {
  const { base, records } = await truthOf('gitea');
  const [example, ...others] = records.slice(0, 12);
  const { call } = await startMcp();
  expect(await call('fetch', { url: base + example.path, main: false })).toContain(example.title);
  await call('add_source', {
    url: base + example.path,
    name: 'forge',
    examples: { title: example.title, author: example.author },
  });

  const [, field] = /type ForgeSource \{[^}]*?(\w+)\(\s*(?:"""[^"]*"""\s*)?url: String!/.exec(
    await call('schema', { source: 'forge' }),
  );
  const document = `{ forge { ${others.map(({ path }, index) => `i${index}: ${field}(url: "${path}") { title author }`).join(' ')} } }`;
  const { data, errors } = JSON.parse(await call('query', { document }));
  expect(errors).toBeUndefined();
  expect(Object.values(data.forge)).toEqual(others.map(({ title, author }) => ({ title, author })));
});
