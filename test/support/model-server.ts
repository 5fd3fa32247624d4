import type Anthropic from '@anthropic-ai/sdk';
import type OpenAI from 'openai';
import { anthropicFault, chatFault, responsesFault } from './model-rules.js';
import { type Reply, startSite, type Visit } from './site.js';

export const MODEL_KEY = 'test-key-0123456789';

/** What the model says, or else a whole HTTP reply. `stop` is in the provider's own words. The stream breaks off after `events`. */
export type Turn =
  { text?: string; calls?: { name: string; input: unknown }[]; stop?: string; events?: number } | { http: Reply };

/**
 * Speaks Anthropic's Messages and OpenAI's Responses and Chat Completions, and answers 400 to what those APIs are
 * documented to refuse. Each request that it accepts takes the next of `turns`.
 */
export async function startModelServer(turns: Turn[] | ((body) => Turn) = []) {
  const bodies = [];
  const refusals: string[] = [];
  const route =
    (faultOf, errorOf, replyOf, needsKey = true) =>
    (visit: Visit): Reply => {
      if (needsKey && visit.headers.authorization !== `Bearer ${MODEL_KEY}`) {
        return { status: 401, json: errorOf(`Incorrect API key: ${visit.headers.authorization}`) };
      }
      const body = JSON.parse(visit.body);
      const fault = faultOf(body, visit.headers);
      if (fault) {
        refusals.push(fault);
        return { status: 400, json: errorOf(fault) };
      }
      bodies.push(body);
      const turn = typeof turns === 'function' ? turns(body) : turns.shift();
      if (!turn) return { status: 400, json: errorOf('The test has no further turn.') };
      if ('http' in turn) return turn.http;
      const whole = replyOf(turn, body);
      return body.stream ? streamOf(EVENTS.get(replyOf)(whole).slice(0, turn.events)) : { json: whole };
    };
  const site = await startSite({
    '/v1/messages': route(anthropicFault, anthropicError, message),
    '/v1/responses': route(responsesFault, openaiError, response),
    '/v1/chat/completions': route(chatFault, openaiError, completion, false),
  });
  return { ...site, url: `${site.origin}/v1`, bodies, refusals };
}

export const anthropicError = (message: string, type = 'invalid_request_error', error_code?: string) => ({
  type: 'error',
  error: { type, message, ...(error_code && { details: { error_code } }) },
  request_id: 'req_1',
});

export const openaiError = (message: string, code: string | null = null) => ({
  error: { message, type: 'invalid_request_error', param: null, code },
});

function message({ text, calls = [], stop }, { model }) {
  const content = [
    { type: 'thinking', thinking: 'Let me see. {"draft": true}', signature: 'c2ln' },
    ...(text ? [{ type: 'text' as const, text, citations: null }] : []),
    ...calls.map((call, n) => ({ type: 'tool_use', id: `toolu_${n}`, caller: { type: 'direct' }, ...call })),
  ] satisfies Anthropic.ContentBlock[];
  const usage = { input_tokens: 10, cache_creation_input_tokens: 20, cache_read_input_tokens: 70, output_tokens: 5 };
  const stop_reason = stop ?? (calls.length ? 'tool_use' : 'end_turn');
  return { id: 'msg_1', type: 'message', role: 'assistant', model, content, stop_reason, usage };
}

const written = (input: unknown) => (typeof input === 'string' ? input : JSON.stringify(input));

function response({ text, calls = [], stop }, { model }) {
  const part = stop === 'refusal' ? { type: 'refusal', refusal: text } : { type: 'output_text', text, annotations: [] };
  const output = [
    { type: 'reasoning', id: 'rs_1', summary: [] },
    ...(text ? [{ type: 'message', id: 'msg_1', role: 'assistant', status: 'completed', content: [part] }] : []),
    ...calls.map(({ name, input }, n) => ({
      type: 'function_call',
      call_id: `c${n}`,
      name,
      arguments: written(input),
    })),
  ] satisfies OpenAI.Responses.ResponseOutputItem[];
  const incomplete = stop && stop !== 'refusal';
  return {
    id: 'resp_1',
    object: 'response',
    model,
    status: incomplete ? 'incomplete' : 'completed',
    incomplete_details: incomplete ? { reason: stop } : null,
    error: null,
    output,
    usage: { input_tokens: 100, input_tokens_details: { cached_tokens: 70 }, output_tokens: 5, total_tokens: 105 },
  };
}

function completion({ text = null, calls = [], stop }, { model }) {
  const tool_calls = calls.map(({ name, input }, n) => ({
    id: `call_${n}`,
    type: 'function' as const,
    function: { name, arguments: written(input) },
  }));
  return {
    id: 'chatcmpl-1',
    object: 'chat.completion',
    created: 0,
    model,
    choices: [
      {
        index: 0,
        logprobs: null,
        finish_reason: stop ?? (calls.length ? 'tool_calls' : 'stop'),
        message: { role: 'assistant', content: text, refusal: null, ...(calls.length && { tool_calls }) },
      },
    ],
    usage: {
      prompt_tokens: 100,
      prompt_tokens_details: { cached_tokens: 70 },
      completion_tokens: 5,
      total_tokens: 105,
    },
  } satisfies OpenAI.ChatCompletion;
}

export const streamOf = (events) => ({
  headers: { 'content-type': 'text/event-stream' },
  body: events
    .map((event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`)
    .join(''),
});

const halves = (text: string) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];

function messageEvents({ content, stop_reason, usage, ...rest }) {
  const blocks = content.flatMap((block, index) => {
    const [start, deltas] =
      block.type === 'text'
        ? [{ ...block, text: '' }, halves(block.text).map((text) => ({ type: 'text_delta', text }))]
        : block.type === 'tool_use'
          ? [
              { ...block, input: {} },
              halves(written(block.input)).map((partial_json) => ({ type: 'input_json_delta', partial_json })),
            ]
          : [block, []];
    return [
      { type: 'content_block_start', index, content_block: start },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ];
  });
  return [
    {
      type: 'message_start',
      message: { ...rest, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
    },
    ...blocks,
    { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: usage.output_tokens } },
    { type: 'message_stop' },
  ];
}

function responseEvents(response) {
  return [
    { type: 'response.created', response: { ...response, status: 'in_progress', output: [] } },
    { type: `response.${response.status}`, response },
  ];
}

function completionEvents({ choices: [{ message, finish_reason }], usage }) {
  const deltas = [
    ...halves(message.content ?? '').map((content) => ({ content })),
    ...(message.tool_calls ?? []).flatMap(({ id, function: { name, arguments: text } }, index) => [
      { tool_calls: [{ index, id, function: { name } }] },
      ...halves(text).map((half) => ({ tool_calls: [{ index, function: { arguments: half } }] })),
    ]),
  ];
  return [
    ...deltas.map((delta) => ({ choices: [{ delta }] })),
    { choices: [{ delta: {}, finish_reason }] },
    { choices: [], usage },
  ];
}

const EVENTS = new Map([
  [message, messageEvents],
  [response, responseEvents],
  [completion, completionEvents],
]);
