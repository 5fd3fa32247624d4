import { defineSource, entity, list, one, z } from 'sitegraph';
import { expect, it } from 'vitest';
import { startGateway } from '../support/gateway.js';
import { truthOf } from './support/lab.js';
import { tally } from './support/learned-sources.js';

const FIELDS = {
  name: z.string(),
  version: z.string(),
  description: z.string(),
  author: z.string(),
  keywords: z.array(z.string()),
  license: z.string().optional(),
};
const SELECTION = Object.keys(FIELDS).join(' ');
const TIMED = 8;

it("serves Verdaccio's packages by its API, private ones included, from examples of what its pages show", async () => {
  const truth = await truthOf('verdaccio');
  const shown = (record) => Object.fromEntries(Object.keys(FIELDS).map((name) => [name, record[name]]));
  const [open, hidden] = [truth.records.map(shown), truth.private.records.map(shown)];
  const examples = [
    open.find(({ license, keywords }) => license && keywords.length > 1),
    open.find(({ license }) => !license),
  ];
  const Package = entity('Package', { key: 'name', url: '/-/web/detail/{+name}', fields: FIELDS, examples });
  const source = defineSource({
    name: 'npm',
    origin: truth.base,
    login: { url: '/', open: '[data-testid="header--button-login"]', signedIn: '[data-testid="logInDialogIcon"]' },
    queries: { package: one(Package), packages: list(Package, { url: '/', examples: [{ items: open.slice(0, 2) }] }) },
  });
  const gateway = await startGateway({ sources: [source] });
  const { username, password } = truth.login;
  await gateway.services.profiles.save({ id: 'me', origin: truth.base, secrets: { username, password } });
  const ask = (selection: string, profile = '') =>
    gateway.query(`{ npm(policy: { maxAgeSeconds: 0 } ${profile}) { ${selection} } }`);
  const provenance = '_provenance(fields: ["version", "author", "keywords", "license"]) { tier }';
  const lookups = (records) =>
    records.map(({ name }, index) => `p${index}: package(name: "${name}") { ${SELECTION} ${provenance} }`).join(' ');
  await ask(`packages(first: 1) { nodes { name } } ${lookups(open.slice(5, 6))}`);
  await ask('packages(first: 1) { nodes { name } }', 'profile: "me"');

  for (const [records, profile] of [
    [open, ''],
    [[...open, ...hidden], 'profile: "me"'],
  ]) {
    const listed = await ask(`packages(first: 200) { nodes { ${SELECTION} ${provenance} } }`, profile);
    const looked = await ask(lookups(records.slice(-30)), profile);
    for (const [{ errors, extensions }, nodes, expected] of [
      [listed, listed.data.npm.packages?.nodes, records],
      [looked, Object.values(looked.data.npm), records.slice(-30)],
    ]) {
      expect(errors).toBeUndefined();
      expect(nodes).toHaveLength(expected.length);
      expect(tally(nodes, errors, { records: expected, key: 'name' })).toMatchObject({ wrong: [], refused: [] });
      expect(new Set(nodes.flatMap((node) => node._provenance.map(({ tier }) => tier)))).toEqual(new Set(['API']));
      expect(extensions.cost.browserPages).toBe(0);
    }
  }

  const median = async () => {
    const times = [];
    for (const record of open.slice(10, 10 + TIMED)) {
      const started = performance.now();
      expect((await ask(lookups([record]))).data.npm.p0.version).toBe(record.version);
      times.push(performance.now() - started);
    }
    return times.sort((a, b) => a - b)[TIMED / 2];
  };
  const byApi = await median();
  for (const { id } of (await gateway.query('{ revisions(status: ACTIVE) { id } }')).data.revisions) {
    await gateway.query(`mutation { rollBackRevision(id: "${id}") { id } }`);
  }
  const byBrowser = await median();
  console.info(`One package: ${byApi.toFixed(1)} ms by the API, ${byBrowser.toFixed(0)} ms by the browser.`);
  expect(byBrowser / byApi).toBeGreaterThanOrEqual(20);
});
