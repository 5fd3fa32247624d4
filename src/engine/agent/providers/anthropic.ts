import Anthropic from '@anthropic-ai/sdk';
import { MessageStream } from '@anthropic-ai/sdk/lib/MessageStream';
import type { ModelReply, ModelRequest, StopReason } from '../../../contracts/model.js';
import { CLIENT_OPTIONS, type Connection, gather, rejected, type Send, withPromptedSchema } from './connection.js';
import { type Allowance, strictSchema } from './strict-schema.js';

const ALLOWANCE: Allowance = { schemas: 20, unions: 16, optionals: 24 };
const NOTHING: Allowance = { schemas: 0, unions: 0, optionals: 0 };
const RESUMES = 3;
const STOPS: Record<Anthropic.StopReason, StopReason> = {
  end_turn: 'done',
  tool_use: 'done',
  stop_sequence: 'done',
  max_tokens: 'truncated',
  pause_turn: 'truncated',
  refusal: 'refused',
  model_context_window_exceeded: 'overflow',
  schema_enforcement_failed: 'malformed',
};

export function connect({ id, url, apiKey, fetch }: Connection): Send {
  const client = new Anthropic({
    ...CLIENT_OPTIONS,
    fetch,
    baseURL: url.replace(/\/v1$/, ''),
    apiKey,
    authToken: null,
  });

  async function send(request: ModelRequest, allowance: Allowance): Promise<ModelReply> {
    const body = bodyOf(id, request, { ...allowance });
    const turns: Anthropic.Message[] = [];
    do {
      // A paused turn is resumed by sending it back unchanged, thinking blocks and all.
      const paused = turns.map(({ content }) => ({ role: 'assistant', content }) as Anthropic.MessageParam);
      const messages = [...body.messages, ...paused];
      const call = client.messages.create({ ...body, messages, stream: true }, { signal: request.signal });
      turns.push(
        await gather(
          call,
          (events): Promise<Anthropic.Message> =>
            MessageStream.fromReadableStream(events.toReadableStream()).finalMessage(),
        ),
      );
    } while (turns.at(-1)?.stop_reason === 'pause_turn' && turns.length <= RESUMES);
    return replyOf(turns);
  }

  return (request) =>
    send(request, ALLOWANCE).catch((error: unknown) => {
      if (!rejected(error, /schema|strict|output_config|grammar/i)) throw error;
      return send(request, NOTHING);
    });
}

/** No sampling, thinking or `tool_choice` settings: current models answer each of them with a 400. */
function bodyOf(model: string, request: ModelRequest, allowance: Allowance): Anthropic.MessageCreateParamsNonStreaming {
  const schema = request.schema && strictSchema(request.schema, allowance);
  const system = request.schema && !schema ? withPromptedSchema(request.system, request.schema) : request.system;
  const tools = request.tools?.map(({ name, description, parameters }): Anthropic.Tool => {
    const strict = strictSchema(parameters, allowance);
    return { name, description, input_schema: { ...(strict ?? parameters), type: 'object' }, strict: Boolean(strict) };
  });
  return {
    model,
    max_tokens: request.maxTokens,
    // The tools come before the system prompt, so this one mark caches both.
    system: [{ type: 'text', text: system, cache_control: { type: 'ephemeral' } }],
    messages: [{ role: 'user', content: request.prompt }],
    ...(tools?.length && { tools }),
    ...(schema && { output_config: { format: { type: 'json_schema', schema } } }),
  };
}

function replyOf(turns: Anthropic.Message[]): ModelReply {
  const blocks = turns.flatMap(({ content }) => content ?? []);
  const sum = (count: (usage: Anthropic.Usage) => number | null): number =>
    turns.reduce((total, { usage }) => total + ((usage && count(usage)) ?? 0), 0);
  const cached = sum((usage) => usage.cache_read_input_tokens);
  const input = sum((usage) => usage.input_tokens) + sum((usage) => usage.cache_creation_input_tokens) + cached;
  return {
    stop: STOPS[turns.at(-1)?.stop_reason ?? 'end_turn'] ?? 'malformed',
    text: blocks.map((block) => (block.type === 'text' ? block.text : '')).join(''),
    calls: blocks.flatMap((block) => (block.type === 'tool_use' ? [{ name: block.name, input: block.input }] : [])),
    usage: { input, cached, output: sum((usage) => usage.output_tokens) },
  };
}
