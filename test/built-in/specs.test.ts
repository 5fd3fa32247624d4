import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSchema, parse, validate } from 'graphql';
import { expect, it } from 'vitest';
import { PLAYBOOK_SECTIONS } from '../../src/engine/induce/playbook.js';
import { BUILT_IN, PACKAGE_SITES } from '../../src/sources/built-in.js';
import { loadSpec, readSpec } from './support.js';

it.each([
  ['github.json', 'issues.list-for-repo.query', { per_page: 100 }, { perPage: 100 }],
  ['github.json', 'issues.create.body', { title: 'Torn' }, { body: 'Torn' }],
  ['jira.json', 'SearchAndReconcileRequest', { nextPageToken: '2' }, { startAt: 2 }],
  ['notion.json', 'SearchParameters', { start_cursor: '2' }, { cursor: '2' }],
  ['gmail.json', 'MessagesList', { q: 'kite' }, { query: 'kite' }],
])('%s tells a right %s from a wrong one', (file, name, right, wrong) => {
  const spec = loadSpec(file);
  expect(spec.faultsOf(name, right)).toEqual([]);
  expect(spec.faultsOf(name, wrong)).toHaveLength(1);
});

it("Linear's schema refuses a field that Linear does not have", () => {
  const faults = validate(buildSchema(readSpec('linear.graphql')), parse('{ issue(id: "ENG-1") { title summary } }'));
  expect(faults.map(({ message }) => message)).toEqual([expect.stringContaining('"summary"')]);
});

it.each(['github', 'linear', 'jira', 'notion', 'gmail'])('the playbook of %s has the fixed sections', (name) => {
  const playbook = readFileSync(join(PACKAGE_SITES, BUILT_IN[name], 'playbook.md'), 'utf8');
  expect(playbook.match(/(?<=^## ).*/gm)).toEqual(PLAYBOOK_SECTIONS);
});
