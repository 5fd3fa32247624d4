import { describe, expect, it } from 'vitest';
import { folderNameOf } from '../../src/sources/load-stages.js';
import { errorsOf } from '../support/gateway.js';
import { startModelServer } from '../support/model-server.js';
import { startSite } from '../support/site.js';
import { file, project, sees, source, stage } from './support.js';

const workflow = (body: string) => file(`defineWorkflow({ ${body} })`);
const TRACK = workflow(`objective: './track.md', input: z.object({ code: z.string().min(2) }),
  output: z.object({ status: z.string(), days: z.int().max(30), fee: money().optional() }).refine((o) => o.days !== 13, 'Unlucky'),
  setup: ({ page }) => page.addInitScript('window.prepared = true')`);
const FILES = { 'workflows/track-parcel.ts': TRACK, 'workflows/track.md': 'Find where the parcel is.\n' };
const track = (url: string, code = 'AB1') =>
  `trackParcel(url: "${url}", code: "${code}") { status days fee { amount } }`;

describe('a workflow', () => {
  it('is one typed field that two sites serve from their own folders', async () => {
    const post = await startSite({
      '/': '<form action="/find"><input name="q"></form>',
      '/find': ({ url }) => `<h1>${url.searchParams.get('q')} is on its way</h1><b>3</b><i>€4.50</i>`,
    });
    const courier = await startSite({
      '/app': '<button onclick="this.outerHTML = `<output>` + window.prepared">Track</button>',
    });
    const { query, gateway } = await project({
      ...FILES,
      [`sites/${folderNameOf(post.origin)}/ask.stage.ts`]: stage(`title: 'Ask', ${sees('form')},
        async run({ page, inputs }) { await page.fill('input', inputs.code); await page.press('input', 'Enter'); }`),
      [`sites/${folderNameOf(post.origin)}/read.stage.ts`]: stage(
        `title: 'Read', ${sees('h1')}, run: ({ read }) => read({ status: 'h1', days: 'b', fee: 'i' })`,
      ),
      'sites/courier/source.ts': source(courier.origin, ''),
      'sites/courier/track.stage.ts':
        stage(`title: 'Track', for: 'trackParcel', success: 'The status shows', ${sees('button')},
        async run({ page, outputs }) { await page.click('button'); outputs.status = await page.innerText('output'); outputs.days = '0'; }`),
    });
    const { data, errors } = await query(`{ a: ${track(post.origin)} b: ${track(`${courier.origin}/app`)} }`);
    expect(errors).toBeUndefined();
    expect(data).toEqual({
      a: { status: 'AB1 is on its way', days: 3, fee: { amount: '4.50' } },
      b: { status: 'true', days: 0, fee: null },
    });
    expect(gateway.schema.getQueryType()?.getFields().trackParcel?.description).toBe('Find where the parcel is.');
  });

  it('holds its input and its output to their schemas, and names the folder that a new site needs', async () => {
    const [site, stranger] = [await startSite({ '/': 'Home' }), await startSite()];
    const { query } = await project({
      ...FILES,
      [`sites/${folderNameOf(site.origin)}/set.stage.ts`]: stage(
        "title: 'Set', match: () => true, run: (ctx) => { ctx.outputs = { status: 'Lost', days: ctx.inputs.code } }",
      ),
    });
    expect(errorsOf(await query(`{ ${track(site.origin, 'A')} }`))).toEqual(['BAD_INPUT trackParcel']);
    expect(errorsOf(await query(`{ ${track(site.origin, '99')} }`))).toEqual(['DRIFT trackParcel.days']);
    expect((await query(`{ ${track(site.origin, '13')} }`)).errors?.[0]?.message).toContain('Unlucky');
    const { errors } = await query(`{ ${track(stranger.origin)} }`);
    expect(errors).toMatchObject([{ extensions: { code: 'NO_STAGE' } }]);
    expect(JSON.stringify(errors)).toContain(`sites/${folderNameOf(stranger.origin)}/`);
  });

  it('that writes is a mutation, done once for one key', async () => {
    const site = await startSite({
      '/': '<form method="post" action="/join"><button>Join</button></form>',
      '/join': 'Welcome',
    });
    const { query } = await project({
      'workflows/join.ts': workflow("objective: 'Join the list', writes: true, output: {}"),
      [`sites/${folderNameOf(site.origin)}/join.stage.ts`]: stage(
        `title: 'Join', ${sees('form')}, run: ({ page }) => page.click('button')`,
      ),
    });
    for (const _ of [1, 2]) {
      expect(await query(`mutation { join(url: "${site.origin}", idempotencyKey: "k") { done } }`)).toMatchObject({
        data: { join: { done: true } },
      });
    }
    expect(site.hits('/join')).toBe(1);
  });

  it('takes its samples from inputs.yaml, and a broken one is named while the others serve', async () => {
    const plain = "objective: 'Look', output: { title: z.string() }";
    const { gateway } = await project({
      ...FILES,
      'workflows/track-parcel/inputs.yaml': '- url: https://post.example/\n  code: AB1\n',
      'workflows/lost.ts': workflow("objective: 'lost.md', output: { title: z.string() }"),
      'workflows/reserved.ts': workflow(`${plain}, input: { profile: z.string() }`),
      'workflows/runs.ts': workflow(plain),
      'workflows/sample.ts': workflow(`${plain}, input: { n: z.int() }`),
      'workflows/sample.inputs.yaml': '- { url: "https://a.example/", n: many }',
    });
    const { workflows, problems } = gateway.services.catalog;
    expect(workflows.get('trackParcel')?.samples).toEqual([{ url: 'https://post.example/', input: { code: 'AB1' } }]);
    expect(Object.fromEntries(problems.map(({ file, message }) => [file, message]))).toEqual({
      'workflows/lost.ts': expect.stringContaining('there is no file'),
      'workflows/reserved.ts': expect.stringContaining('profile'),
      'workflows/runs.ts': expect.stringContaining('clashes'),
      'workflows/sample.ts': expect.stringContaining('inputs[0]: n:'),
    });
  });
});

it("a workflow's stage calls one of its agents, and gets a validated answer", async () => {
  const site = await startSite({ '/': '<p>Arrived in one piece</p>' });
  const model = await startModelServer([{ calls: [{ name: 'done', input: { happy: true } }] }]);
  const judge =
    "defineAgent({ name: 'judge', system: 'Judge a review.', input: { text: z.string() }, output: { happy: z.boolean() } })";
  const { query } = await project(
    {
      'workflows/mood.ts': workflow(`objective: 'Judge', output: { happy: z.boolean() }, agents: [${judge}]`),
      [`sites/${folderNameOf(site.origin)}/judge.stage.ts`]: stage(`title: 'Judge', ${sees('p')},
        async run(ctx) { ctx.outputs = await ctx.agents.judge({ text: await ctx.page.innerText('p') }); }`),
    },
    { model: 'compatible:scripted', modelUrl: model.url },
  );
  expect((await query(`{ mood(url: "${site.origin}") { happy } }`)).data.mood).toEqual({ happy: true });
  expect(JSON.stringify(model.bodies)).toContain('Arrived in one piece');
});
