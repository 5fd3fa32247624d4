import OpenAI from 'openai';
import type { JsonObject } from '../../../contracts/json.js';
import type { ModelReply, ModelRequest, StopReason } from '../../../contracts/model.js';
import {
  argumentsOf,
  brokenOff,
  CLIENT_OPTIONS,
  type Connection,
  gather,
  ReportedError,
  rejected,
  type Send,
} from './connection.js';
import { strictSchema } from './strict-schema.js';

/** The least that the API takes for `max_output_tokens`. */
const FEWEST_TOKENS = 16;

/** Uses Responses, since Chat Completions refuses tools on current reasoning models. */
export function connect({ id, url, apiKey, fetch }: Connection): Send {
  const baseURL = new URL(url).pathname === '/' ? `${url}/v1` : url;
  const client = new OpenAI({ ...CLIENT_OPTIONS, fetch, baseURL, apiKey });
  const send = async (request: ModelRequest, enforce: boolean): Promise<ModelReply> => {
    const call = client.responses.create({ ...bodyOf(id, request, enforce), stream: true }, { signal: request.signal });
    return replyOf(await gather(call, lastResponse));
  };
  return (request) =>
    send(request, true).catch((error: unknown) => {
      if (!rejected(error, /schema|strict/i)) throw error;
      return send(request, false);
    });
}

/** OpenAI enforces a schema only when every property is required. */
export function openaiSchema(schema: JsonObject, enforce = true): { schema: JsonObject; strict: boolean } {
  const strict = enforce && strictSchema(schema, { schemas: 1, unions: Infinity, optionals: 0 });
  return { schema: strict || schema, strict: Boolean(strict) };
}

function bodyOf(
  model: string,
  request: ModelRequest,
  enforce: boolean,
): OpenAI.Responses.ResponseCreateParamsNonStreaming {
  const tools = request.tools?.map(({ name, description, parameters }): OpenAI.Responses.FunctionTool => {
    const { schema, strict } = openaiSchema(parameters, enforce);
    return { type: 'function', name, description, parameters: schema, strict };
  });
  return {
    model,
    store: false,
    instructions: request.system,
    input: [{ role: 'user', content: request.prompt }],
    max_output_tokens: Math.max(FEWEST_TOKENS, request.maxTokens),
    ...(tools?.length && { tools }),
    ...(request.schema && {
      text: { format: { type: 'json_schema', name: 'answer', ...openaiSchema(request.schema, enforce) } },
    }),
  };
}

/** The event that ends a stream holds the whole response. */
async function lastResponse(
  events: AsyncIterable<OpenAI.Responses.ResponseStreamEvent>,
): Promise<OpenAI.Responses.Response> {
  for await (const event of events) {
    if (event.type === 'error') throw new ReportedError(event);
    if (event.type === 'response.completed' || event.type === 'response.incomplete' || event.type === 'response.failed')
      return event.response;
  }
  throw brokenOff();
}

function replyOf(response: OpenAI.Responses.Response): ModelReply {
  if (response.error || response.status === 'failed') throw new ReportedError(response.error ?? 'no reason given');
  const { output = [], usage } = response;
  const parts = output.flatMap((item) => (item.type === 'message' ? item.content : []));
  return {
    stop: parts.some(({ type }) => type === 'refusal') ? 'refused' : stopOf(response),
    text: parts.map((part) => (part.type === 'refusal' ? part.refusal : part.text)).join(''),
    calls: output.flatMap((item) =>
      item.type === 'function_call' ? [{ name: item.name, input: argumentsOf(item.arguments) }] : [],
    ),
    usage: {
      input: usage?.input_tokens ?? 0,
      output: usage?.output_tokens ?? 0,
      cached: usage?.input_tokens_details?.cached_tokens ?? 0,
    },
  };
}

function stopOf({ status = 'completed', incomplete_details }: OpenAI.Responses.Response): StopReason {
  if (status === 'completed') return 'done';
  return incomplete_details?.reason === 'content_filter' ? 'refused' : 'truncated';
}
