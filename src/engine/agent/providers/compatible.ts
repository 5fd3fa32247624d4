import OpenAI from 'openai';
import type { ModelReply, ModelRequest, StopReason, ToolSpec } from '../../../contracts/model.js';
import {
  argumentsOf,
  brokenOff,
  CLIENT_OPTIONS,
  type Connection,
  gather,
  ReportedError,
  rejected,
  type Send,
  withPromptedSchema,
} from './connection.js';
import { openaiSchema } from './openai.js';

/** What a server may turn out to lack, and the words in which it says so. Each lack is remembered. */
const FEATURES = {
  maxTokens: /max_completion_tokens/i,
  schema: /response_format|json_schema|schema|grammar/i,
  usage: /stream_options|include_usage/i,
  stream: /\bstream(ing)?\b/i,
  tools: /tool|jinja|function/i,
} as const;
type Feature = keyof typeof FEATURES;

/** As vLLM says that the request would fit with a shorter reply. */
const REPLY_TOO_LONG = /max_(completion_)?tokens\W* is too large|\d+ in the completion|requested \d+ output tokens/i;
const SHORTEST_REPLY = 512;

const STOPS: Record<string, StopReason> = { length: 'truncated', content_filter: 'refused', error: 'malformed' };

export function connect({ id, url, apiKey, fetch }: Connection): Send {
  const lacking = new Set<Feature>();
  let client = clientOf(url, apiKey, fetch);

  async function send(request: ModelRequest): Promise<ModelReply> {
    const used = featuresOf(request).filter((feature) => !lacking.has(feature));
    const asked = client;
    try {
      const [body, options] = [bodyOf(id, request, used), { signal: request.signal }];
      if (!used.includes('stream')) return replyOf(await asked.chat.completions.create(body, options));
      const counted = used.includes('usage') && { stream_options: { include_usage: true } };
      return replyOf(
        await gather(asked.chat.completions.create({ ...body, ...counted, stream: true }, options), joined),
      );
    } catch (error) {
      if (rejected(error, REPLY_TOO_LONG)) {
        if (request.maxTokens <= SHORTEST_REPLY) throw error;
        return send({ ...request, maxTokens: Math.floor(request.maxTokens / 2) });
      }
      const lack = used.find((feature) => rejected(error, FEATURES[feature]));
      if (lack) lacking.add(lack);
      else if (error instanceof OpenAI.NotFoundError && new URL(asked.baseURL).pathname === '/') {
        client = clientOf(`${url}/v1`, apiKey, fetch);
      } else throw error;
      return send(request);
    }
  }

  return send;
}

function clientOf(baseURL: string, apiKey: string | undefined, fetch: Connection['fetch']): OpenAI {
  // Left undefined, each of these would be read from the environment, where it is meant for OpenAI alone.
  const account = { apiKey: apiKey ?? 'none', adminAPIKey: null, organization: null, project: null };
  return new OpenAI({ ...CLIENT_OPTIONS, fetch, ...account, baseURL });
}

function featuresOf({ schema, tools }: ModelRequest): Feature[] {
  return [
    'maxTokens',
    'usage',
    'stream',
    ...(schema ? ['schema' as const] : []),
    ...(tools?.length ? ['tools' as const] : []),
  ];
}

function bodyOf(model: string, request: ModelRequest, used: Feature[]): OpenAI.ChatCompletionCreateParamsNonStreaming {
  const { schema, tools = [], maxTokens } = request;
  // Some servers constrain the output without showing the schema to the model.
  let system = schema ? withPromptedSchema(request.system, schema) : request.system;
  if (tools.length && !used.includes('tools')) system = withPromptedTools(system, tools);
  return {
    model,
    messages: [
      { role: 'system', content: system },
      { role: 'user', content: request.prompt },
    ],
    ...(used.includes('maxTokens') ? { max_tokens: maxTokens } : { max_completion_tokens: maxTokens }),
    ...(used.includes('tools') && { tools: tools.map((tool) => ({ type: 'function', function: { ...tool } })) }),
    ...(schema &&
      used.includes('schema') && {
        response_format: { type: 'json_schema', json_schema: { name: 'answer', ...openaiSchema(schema) } },
      }),
  };
}

function withPromptedTools(system: string, tools: ToolSpec[]): string {
  const list = tools.map((tool) => JSON.stringify(tool)).join('\n');
  return `${system}\n\nTo call a tool, reply with {"name": "TOOL", "arguments": {...}} and nothing else. The tools:\n${list}`;
}

/** The parts of a completion that are read. */
interface Completion {
  choices?: {
    finish_reason: string;
    message?: Pick<OpenAI.ChatCompletionMessage, 'content' | 'refusal' | 'tool_calls'>;
  }[];
  usage?: OpenAI.CompletionUsage | null;
  error?: unknown;
}

/** The SDK's own helper refuses chunks with no role, id or index, which compatible servers send. */
async function joined(chunks: AsyncIterable<OpenAI.ChatCompletionChunk>): Promise<Completion> {
  const message = { content: '', refusal: '' };
  const calls = new Map<number | string, OpenAI.ChatCompletionMessageFunctionToolCall>();
  let finish_reason: string | undefined;
  let usage: Completion['usage'];
  let latest: number | string = 0;
  for await (const chunk of chunks) {
    const [choice] = chunk.choices ?? [];
    usage = chunk.usage ?? usage;
    finish_reason = choice?.finish_reason ?? finish_reason;
    message.content += textOf(choice?.delta?.content ?? '');
    message.refusal += choice?.delta?.refusal ?? '';
    for (const { index, id, function: part } of choice?.delta?.tool_calls ?? []) {
      // Some servers give every call the index 0, and tell them apart by id.
      const other = calls.get(index ?? latest);
      latest = id && other?.id && other.id !== id ? id : (index ?? latest);
      const call = calls.get(latest) ?? { id: id ?? '', type: 'function', function: { name: '', arguments: '' } };
      call.function.name ||= part?.name ?? '';
      call.function.arguments += part?.arguments ?? '';
      calls.set(latest, call);
    }
  }
  if (!finish_reason) throw brokenOff();
  return { choices: [{ finish_reason, message: { ...message, tool_calls: [...calls.values()] } }], usage };
}

function replyOf(completion: Completion): ModelReply {
  const choice = completion.choices?.[0];
  if (completion.error || !choice?.message) throw new ReportedError(completion.error ?? 'the reply holds no message');
  const { content, refusal, tool_calls } = choice.message;
  return {
    stop: refusal ? 'refused' : (STOPS[choice.finish_reason] ?? 'done'),
    text: refusal || textOf(content),
    calls: (tool_calls ?? []).flatMap((call) =>
      'function' in call ? [{ name: call.function.name, input: argumentsOf(call.function.arguments) }] : [],
    ),
    usage: {
      input: completion.usage?.prompt_tokens ?? 0,
      output: completion.usage?.completion_tokens ?? 0,
      cached: completion.usage?.prompt_tokens_details?.cached_tokens ?? 0,
    },
  };
}

/** Some servers answer with a list of parts. */
function textOf(content: string | { type?: string; text?: string }[] | null): string {
  if (!Array.isArray(content)) return content ?? '';
  return content.map((part) => (part.type === 'text' ? part.text : '')).join('');
}
