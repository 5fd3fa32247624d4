import { afterEach, describe, expect, it, vi } from 'vitest';
import { z } from 'zod';
import { checkModel } from '../../src/engine/agent/check-model.js';
import { consult } from '../../src/engine/agent/consult.js';
import { createModel } from '../../src/engine/agent/providers/index.js';
import { answerIn, callsIn } from '../../src/engine/agent/reply-text.js';
import { hostFor } from '../support/agent-host.js';
import { anthropicError, MODEL_KEY, openaiError, startModelServer } from '../support/model-server.js';

const ASK = { system: 'Be brief.', prompt: 'Name a kite.', maxTokens: 500 };
const schemaOf = (shape) => z.toJSONSchema(z.object(shape));
const CLICK = { name: 'click', description: 'Clicks.', parameters: schemaOf({ ref: z.string().min(1) }) };
const failing = (status, json, headers = { 'retry-after': '0' }) => ({ http: { status, json, headers } });

async function connect(provider, turns, settings = {}) {
  const server = await startModelServer(turns);
  const model = createModel({ model: `${provider}:some-model`, url: server.url, apiKey: MODEL_KEY, ...settings });
  return { server, model };
}

afterEach(() => vi.unstubAllEnvs());

describe.each(['anthropic', 'openai', 'compatible'])('the %s provider', (provider) => {
  const errorOf = provider === 'anthropic' ? anthropicError : openaiError;

  it('asks for structured output in a form that the API takes, and counts usage', async () => {
    const { server, model } = await connect(provider, [{ text: '{"name":"Delta"}' }]);
    const reply = await model.complete({ ...ASK, schema: schemaOf({ name: z.string().max(9), size: z.int().min(1) }) });
    expect(reply).toEqual({
      stop: 'done',
      text: '{"name":"Delta"}',
      calls: [],
      usage: { input: 100, cached: 70, output: 5 },
    });
    expect(server.refusals).toEqual([]);
    expect(JSON.stringify(server.bodies[0])).toMatch(/"json_schema".*maxLength: 9/);
  });

  it.each([
    ['an open object', { specs: z.record(z.string(), z.string()) }],
    ['any JSON', { data: z.json() }],
    ['a tuple', { pair: z.tuple([z.string(), z.int()]) }],
    ['an optional property', { note: z.string().optional() }],
    ['17 nullable properties', Object.fromEntries([...'abcdefghijklmnopq'].map((n) => [n, z.string().nullable()]))],
  ])('still shows the model a schema with %s', async (_, shape) => {
    const { server, model } = await connect(provider, [{ text: '{}' }]);
    await model.complete({ ...ASK, schema: schemaOf(shape) });
    expect(server.refusals).toEqual([]);
    expect(JSON.stringify(server.bodies[0])).toMatch(new RegExp(`"${Object.keys(shape)[0]}\\\\?":`));
  });

  it('offers any number of tools and returns the calls', async () => {
    const calls = [{ name: 'click', input: { ref: 'e4' } }];
    const { server, model } = await connect(provider, [{ calls }]);
    const others = Array.from({ length: 24 }, (_, n) => ({ ...CLICK, name: `tool${n}` }));
    expect(await model.complete({ ...ASK, tools: [CLICK, ...others] })).toMatchObject({ stop: 'done', calls });
    expect(server.refusals).toEqual([]);
  });

  it('asks again without enforcement when the schema is turned down', async () => {
    const { server, model } = await connect(provider, [failing(400, errorOf('schema too complex')), { text: '{}' }]);
    await model.complete({ ...ASK, schema: schemaOf({ name: z.string() }) });
    expect(JSON.stringify(server.bodies[1])).not.toMatch(/"strict":true|output_config/);
  });

  it('tries three times in all through an outage', async () => {
    const { server, model } = await connect(provider, () => failing(529, errorOf('Overloaded')));
    await expect(model.complete(ASK)).rejects.toThrow(/overloaded/);
    expect(server.bodies).toHaveLength(3);
  });

  it('recovers from a rate limit, unless the wait is too long', async () => {
    const limited = (seconds) => failing(429, errorOf('Slow down'), { 'retry-after': seconds });
    const { model } = await connect(provider, [limited('0'), { text: 'Delta' }, limited('3600')]);
    expect((await model.complete(ASK)).text).toBe('Delta');
    await expect(model.complete(ASK)).rejects.toThrow(/rate limited/);
  });

  it('does not retry an exhausted quota', async () => {
    const error =
      provider === 'anthropic'
        ? anthropicError('Limit', 'rate_limit_error', 'workspace_spend_limit_reached')
        : openaiError('Limit', 'insufficient_quota');
    const { server, model } = await connect(provider, () => failing(429, error));
    await expect(model.complete(ASK)).rejects.toThrow(/exhausted its quota/);
    expect(server.bodies).toHaveLength(1);
  });

  it('reports a request that does not fit as an overflow', async () => {
    const { model } = await connect(provider, [failing(400, errorOf('prompt is too long: 300000 tokens'))]);
    expect((await model.complete(ASK)).stop).toBe('overflow');
  });

  it('streams, and asks again when the stream breaks off', async () => {
    const { server, model } = await connect(provider, [{ text: 'Box kite', events: 1 }, { text: 'Delta' }]);
    expect((await model.complete(ASK)).text).toBe('Delta');
    expect(server.bodies.map(({ stream }) => stream)).toEqual([true, true]);
  });

  it('gives up on a reply that takes longer than its time', async () => {
    const { server, model } = await connect(provider, [], { seconds: 0.5 });
    for (const path of Object.keys(server.routes))
      server.routes[path] = ({ response }) =>
        void response.writeHead(200, { 'content-type': 'text/event-stream' }).write(': thinking\n\n');
    await expect(model.complete(ASK)).rejects.toThrow('did not finish its reply in 0.5 s');
    expect(server.visits).toHaveLength(1);
  });

  it('gives more room to a reply that was all thinking', async () => {
    const stop = { anthropic: 'max_tokens', openai: 'max_output_tokens', compatible: 'length' }[provider];
    const { server, model } = await connect(provider, [{ stop }, { text: 'Delta' }], { replyTokens: 1000 });
    expect((await consult(hostFor(model), 'test', { system: 'Be brief.', prompt: 'Name a kite.' })).text).toBe('Delta');
    expect(server.bodies.map((body) => body.max_tokens ?? body.max_output_tokens)).toEqual([1000, 4000]);
  });

  it("stops with the signal's reason", async () => {
    const stop = new AbortController();
    const { model } = await connect(provider, () => {
      stop.abort(new Error('Cancelled by the test'));
      return { http: undefined };
    });
    await expect(model.complete({ ...ASK, signal: stop.signal })).rejects.toThrow('Cancelled by the test');
  });
});

it.each([
  ['anthropic', 'max_tokens', 'truncated'],
  ['anthropic', 'refusal', 'refused'],
  ['anthropic', 'model_context_window_exceeded', 'overflow'],
  ['anthropic', 'schema_enforcement_failed', 'malformed'],
  ['openai', 'max_output_tokens', 'truncated'],
  ['openai', 'content_filter', 'refused'],
  ['openai', 'refusal', 'refused'],
  ['compatible', 'length', 'truncated'],
  ['compatible', 'content_filter', 'refused'],
])("takes %s's %s for %s", async (provider, stop, expected) => {
  const { model } = await connect(provider, [{ text: 'No', stop }]);
  expect((await model.complete(ASK)).stop).toBe(expected);
});

it('marks the system prompt for caching, and resumes a paused turn verbatim', async () => {
  const { server, model } = await connect('anthropic', [{ text: 'Del', stop: 'pause_turn' }, { text: 'ta' }]);
  expect(await model.complete(ASK)).toMatchObject({ stop: 'done', text: 'Delta', usage: { input: 200, output: 10 } });
  expect(server.bodies[0].system[0].cache_control).toEqual({ type: 'ephemeral' });
  expect(server.bodies[1].messages[1].content.map(({ type }) => type)).toEqual(['thinking', 'text']);
});

it('asks OpenAI not to store the page', async () => {
  const { server, model } = await connect('openai', [{ text: 'Delta' }]);
  await model.complete(ASK);
  expect(server.bodies[0].store).toBe(false);
});

it('keeps a rejected key out of the message', async () => {
  const { model } = await connect('openai', [], { apiKey: 'wrong-key-98765' });
  const error = await model.complete(ASK).catch((thrown) => thrown);
  expect(error.code).toBe('NO_MODEL');
  expect(error.message).not.toContain('wrong-key-98765');
});

describe('a compatible server', () => {
  it("is never sent OpenAI's key, and is found without /v1", async () => {
    vi.stubEnv('OPENAI_API_KEY', 'meant-for-openai');
    vi.stubEnv('SITEGRAPH_MODEL_KEY', '');
    const server = await startModelServer([{ text: 'Delta' }]);
    const model = createModel({ model: 'compatible:llama3:8b', url: server.origin });
    expect((await model.complete(ASK)).text).toBe('Delta');
    expect(server.bodies[0].model).toBe('llama3:8b');
    expect(JSON.stringify(server.visits.map(({ headers }) => headers))).not.toContain('meant-for-openai');
  });

  it('has its tools prompted once it has refused them', async () => {
    const { server, model } = await connect('compatible', (body) =>
      body.tools
        ? failing(500, openaiError('tools param requires --jinja flag'))
        : { text: '{"name":"click","arguments":{"ref":"e4"}}' },
    );
    await model.complete({ ...ASK, tools: [CLICK] });
    expect(callsIn(await model.complete({ ...ASK, tools: [CLICK] }))).toEqual([
      { name: 'click', input: { ref: 'e4' } },
    ]);
    expect(server.bodies).toHaveLength(3);
  });

  it.each([
    [{ contextTokens: 8192 }, 3],
    [{}, 6],
  ])('with a context of 8,192 passes the checks, given %j', async (settings, requests) => {
    const { server, model } = await connect(
      'compatible',
      ({ max_tokens, messages, tools }) => {
        if (max_tokens + JSON.stringify([messages, tools]).length / 4 > 8192)
          return failing(
            400,
            openaiError(
              `'max_tokens' or 'max_completion_tokens' is too large: ${max_tokens}. This model's maximum context length is 8192 tokens`,
            ),
          );
        return tools ? { calls: [{ name: 'report', input: { sum: 5 } }] } : { text: '{"sum":5}' };
      },
      settings,
    );
    expect((await checkModel(model)).map(({ ok }) => ok)).toEqual([true, true, true]);
    expect(server.bodies).toHaveLength(requests);
  });

  it('is asked for whole replies once it has refused to stream', async () => {
    const { model } = await connect('compatible', ({ stream }) =>
      stream ? failing(400, openaiError('Cannot use tools with stream')) : { calls: [{ name: 'click', input: {} }] },
    );
    expect((await model.complete({ ...ASK, tools: [CLICK] })).calls).toEqual([{ name: 'click', input: {} }]);
  });

  it('fails on an error inside a 200', async () => {
    const { model } = await connect('compatible', [failing(200, { error: { code: 402, message: 'No credit' } })]);
    await expect(model.complete(ASK)).rejects.toMatchObject({ code: 'BUDGET' });
  });
});

describe('the settings', () => {
  it.each(['gpt', 'openai:', 'constructor:x', 'compatible:llama'])('refuse the model "%s" with no server', (model) => {
    expect(() => createModel({ model })).toThrow(expect.objectContaining({ code: 'BAD_INPUT' }));
  });

  it('say which key to set', async () => {
    vi.stubEnv('ANTHROPIC_API_KEY', '');
    vi.stubEnv('SITEGRAPH_MODEL_KEY', '');
    const { model } = await connect('anthropic', [], { apiKey: undefined });
    const { failure } = await model.complete(ASK).catch((error) => error);
    expect(failure).toMatchObject({ code: 'NO_MODEL', hint: expect.stringContaining('ANTHROPIC_API_KEY') });
  });

  it('hold the model to --only-hosts', async () => {
    const { server, model } = await connect('compatible', [], { onlyHosts: ['shop.example'] });
    await expect(model.complete(ASK)).rejects.toMatchObject({ code: 'FORBIDDEN' });
    expect(server.visits).toEqual([]);
  });
});

describe('a reply in text', () => {
  const reply = (text) => ({ text, calls: [] });

  it.each([
    'Here it is [as asked]:\n```json\n{"a": "}"}\n```',
    '<think>Perhaps {"a": 1}</think>{"a": "}"}',
    '{a: "}",}',
  ])('gives its answer from %j', (text) => expect(answerIn(reply(text))).toEqual({ a: '}' }));

  it('gives no answer from JSON that was cut short', () => {
    expect(answerIn(reply('{"items": [{"a": 1}, {"a"'))).toBeUndefined();
  });

  it.each([
    '<tool_call>{"name":"click","arguments":{"ref":"e1"}}</tool_call>',
    '{"action":"click","ref":"e1"}',
    '{"tool_calls":[{"function":{"name":"click","arguments":"{\\"ref\\":\\"e1\\"}"}}]}',
  ])('gives the call in %s', (text) => expect(callsIn(reply(text))).toEqual([{ name: 'click', input: { ref: 'e1' } }]));
});
