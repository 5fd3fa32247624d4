import { expect, it } from 'vitest';
import { htmlSnapshot } from '../../src/contracts/snapshot.js';
import { formatted, withFormats, withLaterNames } from '../../src/engine/induce/api/formats.js';
import { listCall } from '../../src/engine/induce/api/list-call.js';
import { readCall } from '../../src/engine/induce/api/read-call.js';

const fields = [
  { name: 'name', type: { kind: 'string' }, optional: false },
  { name: 'state', type: { kind: 'string' }, optional: false },
  { name: 'at', type: { kind: 'datetime' }, optional: false },
];
const schema = { fields, settings: { baseUrl: 'https://jobs.example/' } };
const reply = (...states) => {
  const jobs = states.map((state, index) => ({
    name: `job ${index}`,
    state,
    at: `2025-01-0${index + 1}T10:30:4${index}.123456Z`,
  }));
  return { ...htmlSnapshot('https://jobs.example/api', JSON.stringify({ jobs })), kind: 'json' };
};
const candidate = (snapshot, names) => {
  const records = names.map((state, index) => ({ name: `job ${index}`, state, at: `2025-01-0${index + 1}T10:30:00Z` }));
  return withFormats(
    { request: { path: '/api' }, inputs: {}, replies: [{ snapshot, visit: { records, traffic: [] } }] },
    fields,
  );
};

it('gives states and times as the page shows them, and fails on a state that the page was not seen to name', () => {
  const call = listCall([candidate(reply('JOB_OPEN', 'JOB_ON_HOLD', 'JOB_OPEN'), ['Open', 'On hold', 'Open'])], schema);
  const [row] = readCall(call, reply('JOB_ON_HOLD', 'JOB_OPEN'), schema).rows;
  expect([row.state.value, Date.parse(row.at.value)]).toEqual(['On hold', Date.parse('2025-01-01T10:30:00Z')]);
  expect(readCall(call, reply('JOB_OPEN', 'JOB_LOST'), schema)).toMatchObject({ failure: { code: 'DRIFT' } });
});

it('gives two states no one name', () => {
  const snapshot = reply('IS_PAID', 'NOT_PAID');
  expect(formatted(snapshot, candidate(snapshot, ['Paid', 'Paid']).formats).snapshot.body).toContain('NOT_PAID');
});

it("learns a state's name from a later page of the list", () => {
  const [first, second] = [reply('JOB_OPEN', 'JOB_OPEN'), reply('JOB_DONE', 'JOB_OPEN')];
  const call = listCall([candidate(first, ['Open', 'Open'])], schema);
  const exchange = {
    url: `${first.url}?page=2`,
    method: 'GET',
    status: 200,
    requestHeaders: {},
    responseBody: second.body,
  };
  const visit = { records: [{ state: 'Open' }, { state: 'Done' }], traffic: [exchange] };
  const { rows } = readCall(withLaterNames(call, { visit, snapshot: first }, fields), second, schema);
  expect(rows.map(({ state }) => state.value)).toEqual(['Done', 'Open']);
});

it('names a numbered state by the rows that have it, if they are enough and agree', () => {
  const codes = reply(1, 4, 1, 1, 4, 4);
  const call = listCall([candidate(codes, ['Open', 'Sent', 'Open', 'Open', 'Sent', 'Sent'])], schema);
  expect(readCall(call, reply(4, 1), schema).rows.map(({ state }) => state.value)).toEqual(['Sent', 'Open']);
  const unnamed = [
    candidate(codes, ['Open', 'Sent', 'Open', 'Late', 'Sent', 'Sent']),
    candidate(reply(1, 4), ['Open', 'Sent']),
  ];
  expect(unnamed.flatMap(({ formats }) => formats.filter(({ names }) => names))).toEqual([]);
});
