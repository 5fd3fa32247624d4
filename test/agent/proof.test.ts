import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { action, defineSource, list, one, z } from 'sitegraph';
import { scriptedModel } from 'sitegraph/testing';
import { describe, expect, it } from 'vitest';
import { promote } from '../../src/engine/learn/promote.js';
import { done, refOf, turn } from '../support/agent-host.js';
import { startGateway, tempFolder } from '../support/gateway.js';
import { startSite } from '../support/site.js';

const LABELS = ['paint', 'glass', 'wood'];
const TITLES = ['Gate peels', 'Pane cracked', 'Step creaks', 'Shed fades', 'Skylight leaks', 'Beam sags'];

/** An issue tracker that lists the newest first. Its last word on an issue is its number of votes. */
async function startTracker() {
  const issues = TITLES.map((title, at) => ({ id: at + 1, title, label: LABELS[at % 3], state: 'Open', comments: [] }));
  const labels = [...LABELS];
  const add = (title, label) => issues.push({ id: issues.length + 1, title, label, state: 'Open', comments: [] });
  const page = (title, main) =>
    `<html lang=en><title>${title}</title><nav><a href=/issues>Issues</a></nav><main>${main}</main>`;
  const row = ({ id, title, label }) =>
    `<li class=issue><a class=title href=/issues/${id}>${title}</a> <span class=tag>${label}</span> <small>by Ada</small></li>`;
  const site = await startSite({
    '/issues': ({ url: { searchParams: query } }) => {
      const found = issues.filter(
        ({ title, label }) => title.includes(query.get('q') ?? '') && label === (query.get('label') || label),
      );
      const form =
        '<form><input name=q aria-label=Search><input name=label aria-label=Label><button>Find</button></form>';
      return page(
        'Issues',
        form + (found.length ? `<ul id=found>${found.toReversed().map(row).join('')}</ul>` : '<p>No issues found</p>'),
      );
    },
    '/new': ({ method, body }) => {
      const sent = new URLSearchParams(body);
      if (method === 'POST')
        return page('Made', `<p>The issue is filed${add(sent.get('title'), sent.get('label')) && ''}</p>`);
      const box = (caption, items) =>
        `<div class=side><div class=dropdown role=combobox style="cursor:pointer" onclick="this.lastChild.hidden = false"><b>${caption}</b><div class=menu hidden>${items
          .map(
            (item) =>
              `<a class=item href=# onclick="this.classList.add('checked'); label.value = this.textContent; return false">${item}</a>`,
          )
          .join(' ')}</div></div></div>`;
      return page(
        'New',
        `<form method=post><input name=title aria-label=Title><input type=hidden name=label id=label>${box('Labels', labels)}${box('Owner', ['Ada'])}
        <button>Create</button><button disabled>Preview</button><button style="pointer-events:none">Draft</button></form>`,
      );
    },
    '*': ({ method, url, body }) => {
      const issue = issues[Number(url.pathname.split('/')[2]) - 1];
      if (!issue) return { status: 404 };
      if (method === 'POST') issue.comments.push(new URLSearchParams(body).get('text'));
      return page(
        issue.title,
        `<h1>${issue.title}</h1><p class=state>${issue.state}</p><span class=tag>${issue.shownLabel ?? issue.label}</span>
        <dl><dt>Votes</dt><dd class=votes>${issue.id * 11}</dd></dl>${issue.comments.map((text) => `<p>${text}</p>`).join('')}
        <form method=post><textarea name=text aria-label=Comment></textarea><button>Send</button></form>`,
      );
    },
  });
  return {
    site,
    issues,
    labels,
    add,
    commented: () => issues.flatMap(({ id, comments }) => comments.map((text) => `${id} ${text}`)),
  };
}

const votes = z.object({ votes: z.int() });
const sourceAt = (origin) =>
  defineSource({
    name: 'forge',
    origin,
    queries: {
      newest: one(votes, {
        url: '/issues',
        input: { label: z.string() },
        objective: 'Open the newest issue with this label',
      }),
      titled: one(votes, {
        url: '/issues',
        input: { title: z.string() },
        objective: 'Open the newest issue with this title',
      }),
      tagged: one(z.object({ tag: z.string() }), {
        url: '/issues',
        input: { title: z.string() },
        objective: 'Find the tag of the issue with this title',
      }),
      found: list(z.object({ title: z.string() }), {
        url: '/issues',
        input: { title: z.string() },
        objective: 'Search',
      }),
    },
    mutations: {
      comment: action({
        url: '/issues',
        input: { label: z.string(), text: z.string() },
        objective: 'Comment on the newest open issue with this label',
      }),
      create: action({
        url: '/new',
        input: { title: z.string(), label: z.string() },
        objective: 'File an issue with this label',
      }),
    },
  });

/** `run` gives the agent its turns for one call. With none, a model that is asked gives up. */
async function start(options?) {
  const tracker = await startTracker();
  let turns = [];
  const tags = [];
  const model = scriptedModel((request) => {
    if (request.schema?.properties.tag) return { json: { tag: tags.shift() ?? null } };
    if (!request.tools) return { json: { votes: Number(/Votes\D+(\d+)/.exec(request.prompt)?.[1]) || null } };
    const next = turns.shift() ?? { tool: 'fail', input: { reason: 'No script.' } };
    return typeof next === 'function' ? next(request) : next;
  });
  const gateway = await startGateway({
    model,
    ...(options?.(tracker.site.origin) ?? { sources: [sourceAt(tracker.site.origin)] }),
  });
  async function run(operation, input, ...script) {
    turns = script;
    const outcome = await gateway.services.runs.submit({
      source: 'forge',
      operation,
      input,
      allowWrites: true,
      policy: { maxAgeSeconds: 0 },
    });
    const { output, failure, cost, warnings } = outcome;
    return {
      output,
      votes: output?.votes,
      code: failure?.code,
      calls: cost.modelCalls,
      warned: warnings.map(({ message }) => message).join(' '),
    };
  }
  return { ...tracker, gateway, model, run, tags };
}

const byLabel = turn(['fill', 'Label', { value: '{{input.label}}' }], ['click', 'Find']);
const byTitle = turn(['fill', 'Search', { value: '{{input.title}}' }], ['click', 'Find']);
const open = (title, pick?) => turn(['click', title, { pick }]);
const send = (more = {}) => turn(['fill', 'Comment', { value: '{{input.text}}' }], ['click', 'Send', more]);

describe('a write to the newest issue with a label', () => {
  const learn = (run, pick, more?) =>
    run('comment', { label: 'paint', text: 'On it' }, byLabel, open('Shed fades', pick), send(more), done('On it'));

  it('goes to the first row, whichever issue that is by then', async () => {
    const { run, add, commented } = await start();
    await learn(run, 'first');
    add('Door flakes', 'paint');
    expect(await run('comment', { label: 'paint', text: 'Again' })).toMatchObject({ code: undefined, calls: 0 });
    expect(await run('comment', { label: 'wood', text: 'Other' })).toMatchObject({ code: undefined, calls: 0 });
    expect(commented()).toEqual(['4 On it', '6 Other', '7 Again']);
  });

  it.each([undefined, 'fixed'])("teaches nothing by one issue's title, given as %s", async (pick) => {
    const { run, add, commented } = await start();
    expect(await learn(run, pick)).toMatchObject({ code: undefined, warned: expect.stringContaining('"Shed fades"') });
    add('Door flakes', 'paint');
    expect((await run('comment', { label: 'paint', text: 'Again' })).code).toBe('AGENT_FAILED');
    expect(commented()).toEqual(['4 On it']);
  });

  it('stops before its effect on a record that is not as it must be', async () => {
    const { run, issues, commented, model } = await start();
    await learn(run, 'first', { onlyIf: ['Open'] });
    issues[4].state = 'Closed';
    issues[5].shownLabel = 'metal';
    for (const label of ['glass', 'wood'])
      expect((await run('comment', { label, text: 'Again' })).code).toBe('AGENT_FAILED');
    expect(JSON.stringify(model.requests)).toContain('may be the wrong record');
    expect(commented()).toEqual(['4 On it']);
  });
});

describe('a read of the newest issue with a label', () => {
  const ask = (run, label, title, pick = 'first') =>
    run('newest', { label }, byLabel, open(title, pick), done('Votes'));

  it('is replayed once the agent has borne it out on another input', async () => {
    const { run, add } = await start();
    expect(await ask(run, 'paint', 'Shed fades')).toMatchObject({
      votes: 44,
      warned: expect.stringContaining('once more'),
    });
    expect((await ask(run, 'paint', 'Shed fades')).warned).toContain('once more');
    expect(await ask(run, 'glass', 'Skylight leaks')).toMatchObject({ votes: 55, warned: '' });
    add('Door flakes', 'paint');
    expect(await run('newest', { label: 'wood' })).toMatchObject({ votes: 66, calls: 0 });
    expect(await run('newest', { label: 'paint' })).toMatchObject({ votes: 77, calls: 0 });
  });

  it('is not replayed when the first row was right only by chance', async () => {
    const { run } = await start();
    await ask(run, 'paint', 'Shed fades');
    expect(await ask(run, 'glass', 'Pane cracked')).toMatchObject({
      votes: 22,
      warned: expect.stringContaining('not the first row'),
    });
    expect(await run('newest', { label: 'wood' })).toMatchObject({ votes: undefined, code: 'AGENT_FAILED' });
  });
});

it("reads a search's only hit, and never another row that the search finds later", async () => {
  const { run, add, tags } = await start();
  tags.push('paint');
  await run('tagged', { title: 'Gate peels' }, byTitle, done('Gate peels'));
  expect(await run('tagged', { title: 'Pane cracked' })).toMatchObject({ output: { tag: 'glass' }, calls: 0 });
  add('Step creaks less', 'glass');
  tags.push('wood');
  expect((await run('tagged', { title: 'Step creaks' })).output).toEqual({ tag: 'wood' });
  expect(await run('tagged', { title: 'Beam' })).toMatchObject({ code: 'AGENT_FAILED' });
});

describe('a repair', () => {
  const learn = (run) => run('titled', { title: 'Gate peels' }, byTitle, open('Gate peels'), done('Votes'));

  it("by one record's address leaves the stages as they were", async () => {
    const { run, add } = await start();
    await learn(run);
    add('Beam sags', 'glass');
    expect(await run('titled', { title: 'Beam sags' }, open('Beam sags'), done('Votes'))).toMatchObject({ votes: 77 });
    expect(await run('titled', { title: 'Step creaks' })).toMatchObject({ votes: 33, calls: 0 });
  });

  it('for two hits becomes a variant, in the store and in files', { timeout: 180_000 }, async () => {
    let sites: string;
    const { run, add, gateway } = await start((origin) => {
      sites = tempFolder({
        'forge/source.ts': `import { defineSource, one, z } from 'sitegraph';
          export default defineSource({ name: 'forge', origin: '${origin}', queries: { titled: one(z.object({ votes: z.int() }),
            { url: '/issues', input: { title: z.string() }, objective: 'Open the newest issue with this title' }) } });`,
      });
      return { sites };
    });
    await learn(run);
    for (const title of ['Beam sags', 'Shed fades', 'Pane cracked']) add(title, 'glass');
    for (const title of ['Beam sags', 'Shed fades'])
      await run('titled', { title }, open(title, 'first'), done('Votes'));
    expect(await run('titled', { title: 'Pane cracked' })).toMatchObject({ votes: 99, calls: 0 });
    expect(await run('titled', { title: 'Step creaks' })).toMatchObject({ votes: 33, calls: 0 });

    await promote(gateway.deps, gateway.services.catalog.sources.get('forge'));
    expect(readFileSync(join(sites, 'forge/playbook.md'), 'utf8')).toMatch(/## Variants\s+- Variant 1.*the first/);
    const fresh = await startGateway({ sites });
    const { data } = await fresh.query(
      '{ forge { a: titled(title: "Pane cracked") { votes } b: titled(title: "Step creaks") { votes } } }',
    );
    expect(data.forge).toEqual({ a: { votes: 99 }, b: { votes: 33 } });
  });

  it('takes the place of a stage whose inputs it serves too', async () => {
    const { run, site, gateway } = await start();
    await learn(run);
    const before = site.routes['/issues'];
    site.routes['/issues'] = (visit) => before(visit).replace('aria-label=Search', 'aria-label=Words');
    const search = turn(['fill', 'Words', { value: '{{input.title}}' }], ['click', 'Find']);
    await run('titled', { title: 'Beam sags' }, search, open('Beam sags'), done('Votes'));
    expect(await run('titled', { title: 'Step creaks' })).toMatchObject({ votes: 33, calls: 0 });
    const [{ stages }] = await (await gateway.services.knowledge()).revisions({ status: 'ACTIVE' });
    expect(stages.map(({ variant, steps }) => [variant, steps[0].target.name])).toEqual([[undefined, 'Words']]);
  });
});

it('replays a choice from a drop-down whose options have changed, and shows the agent what is ticked or disabled', async () => {
  const { run, labels, issues, model } = await start();
  const openBox = (request) => ({
    calls: [
      { name: 'fill', input: { ref: refOf(request, 'Title'), value: '{{input.title}}' } },
      { name: 'click', input: { ref: /\[ref=(\w+)\] = "Labels/.exec(request.prompt)[1] } },
    ],
  });
  await run(
    'create',
    { title: 'Roof drips', label: 'glass' },
    openBox,
    open('glass'),
    open('Create'),
    done('The issue is filed'),
  );
  expect(model.requests[2].prompt).toMatch(/link "paint" \[ref=\w+\] link "glass" \[checked\]/);
  expect(model.requests[2].prompt).toContain('button "Draft" [disabled]');
  expect(model.requests[2].prompt).toContain('button "Preview" [disabled]');
  labels.unshift('metal');
  expect(await run('create', { title: 'Hinge rusts', label: 'metal' })).toMatchObject({ code: undefined, calls: 0 });
  expect(issues.slice(6).map(({ title, label }) => `${title}: ${label}`)).toEqual([
    'Roof drips: glass',
    'Hinge rusts: metal',
  ]);
});

it('lets the agent answer that there is none, in words that the page has', async () => {
  const { run, gateway, commented, model } = await start();
  const none = (evidence) => ({ tool: 'done', input: { none: true, evidence } });
  expect(await run('titled', { title: 'Moat' }, byTitle, none('Nothing here'), none('No issues found'))).toMatchObject({
    output: null,
    code: undefined,
  });
  expect(model.requests.at(-1).prompt).toContain('does not show "Nothing here"');
  expect(await run('found', { title: 'Moat' }, byTitle, none('No issues found'))).toMatchObject({
    output: { items: [] },
    code: undefined,
  });
  expect((await run('comment', { label: 'moat', text: 'Hello' }, byLabel, none('No issues found'))).code).toBe(
    'NOT_FOUND',
  );
  expect([commented(), (await gateway.query('{ revisions { id } }')).data.revisions]).toEqual([[], []]);
});
