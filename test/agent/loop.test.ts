import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { agentCaller } from '../../src/engine/agent/call-agent.js';
import { defineAgent, defineTool } from '../../src/sources/agent.js';
import { scriptedModel } from '../../src/testing/scripted-model.js';
import { hostFor } from '../support/agent-host.js';

const double = defineTool({
  name: 'double',
  description: 'Doubles a number.',
  input: { n: z.int() },
  output: z.int(),
  execute({ n }) {
    if (n < 0) throw new Error('No negatives.');
    return n === 13 ? 0.5 : n * 2;
  },
});
const clerk = defineAgent({
  name: 'clerk',
  system: 'You do sums.',
  input: { n: z.int() },
  output: { total: z.int() },
  tools: [double],
});
const doubling = (n) => ({ tool: 'double', input: { n } });
const total = (value) => ({ tool: 'done', input: { total: value } });

function run(script, more = {}, agent = clerk, input = { n: 4 }) {
  const model = scriptedModel(script);
  const host = hostFor(model, more);
  return { model, host, result: agentCaller(host)(agent, input) };
}

it("shows the model each tool's result, and returns a validated output", async () => {
  const { model, host, result } = run([doubling(-1), doubling(4), total('eight'), total(8)]);
  expect(await result).toEqual({ total: 8 });
  expect(model.requests[3].prompt).toMatch(/Error: No negatives.*→ 8\n.*total: Invalid input/s);
  expect(model.requests[0].tools.map(({ name }) => name)).toEqual(['double', 'ask', 'done', 'fail']);
  expect(host.reported.map(({ step, ok }) => [step, ok])).toEqual([
    [1, false],
    [2, true],
    [3, false],
    [4, true],
  ]);
});

it('takes calls and the output written as text', async () => {
  const { result } = run([
    '<think>Hm.</think>{"name":"double","arguments":{"n":4}}',
    'So:\n```json\n{"total": 8}\n```',
  ]);
  expect(await result).toEqual({ total: 8 });
});

it('does not take a done that was written before the result was seen', async () => {
  const { result } = run([
    {
      calls: [
        { name: 'double', input: { n: 4 } },
        { name: 'done', input: { total: 0 } },
      ],
    },
    total(8),
  ]);
  expect(await result).toEqual({ total: 8 });
});

it('returns an output that is not an object', async () => {
  const lister = defineAgent({ system: 'List.', output: z.array(z.string()) });
  expect(await run([{ tool: 'done', input: { value: ['a'] } }], {}, lister, {}).result).toEqual(['a']);
});

it('lets a tool call another agent, and an agent ask the user', async () => {
  const viaClerk = defineTool({
    name: 'clerk',
    description: 'Asks the clerk.',
    execute: (_, { agent }) => agent(clerk, { n: 1 }),
  });
  const boss = defineAgent({ system: 'Delegate.', output: { total: z.int() }, tools: [viaClerk] });
  const script = [{ tool: 'clerk' }, { tool: 'ask', input: { question: 'How many?' } }, total(2), total(2)];
  const { model, result } = run(script, { ask: async () => 'Two' }, boss, {});
  await result;
  expect(model.requests[2].prompt).toContain('→ Two');
  expect(model.requests[3].prompt).toContain('→ {"total":2}');
});

describe('an agent fails loudly, with its steps kept,', () => {
  it.each([
    [
      'when it gives up',
      [doubling(1), { tool: 'fail', input: { reason: 'Too hard.' } }],
      'AGENT_FAILED',
      /gave up: Too hard/,
      2,
    ],
    ['on a refusal', [doubling(1), { stop: 'refused' }], 'AGENT_FAILED', /refused/, 1],
    [
      'on a truncated call',
      [doubling(1), { stop: 'truncated', calls: [{ name: 'done', input: { total: 1 } }] }],
      'AGENT_FAILED',
      /truncated/,
      1,
    ],
    [
      'on malformed calls',
      ['Hello', { tool: 'triple' }, { tool: 'double', input: '{"n":' }],
      'AGENT_FAILED',
      /malformed/,
      3,
    ],
    ['when a tool breaks its own schema', [doubling(13)], 'AGENT_FAILED', /"double" returned/, 1],
    ['after 8 steps', () => doubling(1), 'BUDGET', /8 steps/, 8],
  ])('%s', async (_, script, code, message, steps) => {
    const { host, result } = run(script);
    await expect(result).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
    expect(host.reported).toHaveLength(steps);
  });
});

it('makes no call that the tokens left cannot pay for, or for a bad input', async () => {
  const poor = run([], { tokensLeft: () => 100 });
  await expect(poor.result).rejects.toMatchObject({ code: 'BUDGET' });
  await expect(run([], {}, clerk, { n: 'four' }).result).rejects.toMatchObject({ code: 'BAD_INPUT' });
  expect(poor.model.requests).toEqual([]);
});

it.each([
  [() => defineTool({ name: 'click', description: 'Clicks.', execute() {} }), /built-in/],
  [() => defineTool({ name: 'a b', description: 'Spaced.', execute() {} }), /name/],
  [() => defineAgent({ system: 'Sum.', output: { total: 'int' } }), /zod schema/],
  [() => defineAgent({ system: 'Sum.', output: {}, tools: [double, double] }), /same name/],
])('names the fault in a definition', (define, fault) => expect(define).toThrow(fault));
