import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { capturing } from '../../src/cli/command.js';
import { askDoubts } from '../../src/cli/doubts.js';
import { runCli, startGateway, tempFolder } from '../support/gateway.js';
import { startMcp } from '../support/mcp.js';
import { doubtsOf, LIST, listSource, rowsOf, sourceFile, startForum } from './forum.js';

it('learn reports a doubt, whose answer is backed up, promoted and counted as an example', async () => {
  const forum = await startForum();
  const cwd = tempFolder({ 'sites/forum/source.ts': sourceFile(forum.origin) });
  const run = (...args) => runCli(args, { cwd });
  const rowsIn = async (data) => {
    const { data: result, extensions } = await (await startGateway({ sites: join(cwd, 'sites'), data })).query(LIST);
    expect(extensions.warnings.filter(({ code }) => code === 'STALE_RECIPE')).toEqual([]);
    return result.forum.topics.nodes;
  };

  const { stdout } = await run('learn', 'forum');
  expect(stdout).toMatch(/title .* sure \(\d\d%\) +unverified/);
  expect(stdout).toMatch(/replies .* in doubt on 3 of 6 +unverified/);
  expect(stdout).toMatch(/Which is the replies of the row "Hinges".*\n {2}a\) 1[49]\n {2}b\) 1[49]\n.*settle 2 more/);
  const [id] = /doubt_\w+/.exec((await run('doubts', 'forum')).stdout);
  expect((await run('doubts', '--settle', `${id}=19`)).stdout).toContain('ACTIVE  answer of forum.topics');

  await run('backup', 'store.gz', '--with-key');
  await run('restore', 'store.gz', '--data', 'restored');
  expect(await rowsIn(join(cwd, 'restored'))).toEqual(rowsOf(forum));

  expect((await run('promote', 'forum')).stdout).toContain('sites/forum/examples.json');
  expect(JSON.parse(readFileSync(join(cwd, 'sites/forum/examples.json'), 'utf8'))).toEqual({
    version: 1,
    examples: { topics: [{ url: '/', items: [{ title: 'Hinges', replies: 19 }] }] },
  });
  const visits = forum.hits('/');
  expect(await rowsIn(tempFolder())).toEqual(rowsOf(forum));
  expect(forum.hits('/') - visits).toBe(1);

  rmSync(join(cwd, 'sites/forum/recipes'), { recursive: true });
  const again = await run('learn', 'forum', '--data', 'new');
  expect(again.stdout).toMatch(/replies .* 13 \| 22 \| 19\n+No open doubts/);
  expect(await rowsIn(tempFolder())).toEqual(rowsOf(forum));
});

it('a terminal asks again after an answer that is refused, and no more once one has settled the rest', async () => {
  const forum = await startForum();
  const gateway = await startGateway({ sources: [listSource(forum.origin)] });
  await gateway.query(LIST);
  const [{ choices }] = await doubtsOf(gateway);
  const replies = ['', '512', 'ab'[choices.indexOf(19)]];
  const prompter = { ask: async () => replies.shift(), close() {} };
  const ask = () => capturing(() => askDoubts(gateway, 'forum', prompter));
  expect([await ask(), await ask()]).toMatchObject([
    { result: 0 },
    { result: 1, text: expect.stringContaining('"512" is not on') },
  ]);
  expect((await gateway.query(LIST)).data.forum.topics.nodes).toEqual(rowsOf(forum));
});

it('an MCP client lists, settles and corrects', async () => {
  const forum = await startForum();
  const { call } = await startMcp(['--sites', tempFolder({ 'forum/source.ts': sourceFile(forum.origin) })]);
  await call('learn_source', { name: 'forum' });
  const [{ id }] = JSON.parse(await call('doubts'));
  await call('settle_doubt', { id, value: 19 });
  expect(JSON.parse(await call('query', { document: LIST })).data.forum.topics.nodes).toEqual(rowsOf(forum));
  const correction = {
    source: 'forum',
    operation: 'topics',
    url: forum.origin,
    data: { title: 'Clamps', replies: 16 },
  };
  await expect(call('correct', correction)).rejects.toThrow(/BAD_INPUT: .*contradicts the answer rev_/);
});
