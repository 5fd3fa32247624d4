import OpenAI from 'openai';
import type { ModelReply, ModelRequest, StopReason, ToolSpec } from '../../../contracts/model.js';
import {
  argumentsOf,
  CLIENT_OPTIONS,
  type Connection,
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
  tools: /tool|jinja|function/i,
} as const;
type Feature = keyof typeof FEATURES;

const STOPS: Record<string, StopReason> = { length: 'truncated', content_filter: 'refused', error: 'malformed' };

export function connect({ id, url, apiKey, fetch }: Connection): Send {
  const lacking = new Set<Feature>();
  let client = clientOf(url, apiKey, fetch);

  async function send(request: ModelRequest): Promise<ModelReply> {
    const used = featuresOf(request).filter((feature) => !lacking.has(feature));
    const asked = client;
    try {
      return replyOf(await asked.chat.completions.create(bodyOf(id, request, used), { signal: request.signal }));
    } catch (error) {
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
  return ['maxTokens', ...(schema ? ['schema' as const] : []), ...(tools?.length ? ['tools' as const] : [])];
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

function replyOf(completion: OpenAI.ChatCompletion & { error?: unknown }): ModelReply {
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
