import JSON5 from 'json5';
import { isObject, type Json } from '../../contracts/json.js';
import type { ModelReply, ToolCall } from '../../contracts/model.js';

/** Open models print their reasoning. Some chat templates swallow the opening tag. */
const THINKING = /^(?:\s*<(think|thinking|reasoning)>[\s\S]*?<\/\1>|[^{[]*?<\/think>)/i;
/** Each start that fails costs a scan, so a reply of nothing but brackets must not be tried everywhere. */
const MOST_STARTS = 50;

export function withoutThinking(text: string): string {
  return text.replace(THINKING, '').trim();
}

/** The objects and arrays in a reply, whatever prose, fences or tags stand around them. */
function jsonValuesIn(reply: string): Json[] {
  const text = withoutThinking(reply);
  const values: Json[] = [];
  const opening = /[{[]/g;
  for (let starts = 0; starts < MOST_STARTS && opening.test(text); starts++) {
    const start = opening.lastIndex - 1;
    const end = closingOf(text, start);
    // What lies within a value that was cut short is not an answer.
    if (end === undefined) break;
    opening.lastIndex = end;
    try {
      values.push(JSON5.parse(text.slice(start, end)));
    } catch {
      // Brackets in prose.
    }
  }
  return values;
}

/** The answer to a request with a schema: the last object, since a model may quote the question first. */
export function answerIn(reply: ModelReply): Json | undefined {
  const values = jsonValuesIn(reply.text);
  const called = reply.calls[0]?.input;
  return values.findLast(isObject) ?? values.at(-1) ?? (isObject(called) ? called : undefined);
}

/** The tool calls of a reply, whether made through the API or written out as JSON. */
export function callsIn(reply: ModelReply): ToolCall[] {
  if (reply.calls.length) return reply.calls.map(({ name, input }) => ({ name, input: decoded(input) }));
  return jsonValuesIn(reply.text).flatMap(writtenCalls);
}

function writtenCalls(value: Json): ToolCall[] {
  if (Array.isArray(value)) return value.flatMap(writtenCalls);
  if (!isObject(value)) return [];
  const inner = value.tool_calls ?? value.function;
  if (typeof inner === 'object') return writtenCalls(inner);
  const key = ['tool', 'action', 'function', 'name'].find((candidate) => typeof value[candidate] === 'string');
  if (!key) return [];
  const { [key]: name, ...rest } = value;
  return [{ name: String(name), input: decoded(rest.arguments ?? rest.input ?? rest.parameters ?? rest.args ?? rest) }];
}

function decoded(input: unknown): unknown {
  return typeof input === 'string' ? (jsonValuesIn(input)[0] ?? input) : input;
}

function closingOf(text: string, start: number): number | undefined {
  const token = /"(?:[^"\\]|\\.)*"|[{}[\]]/gs;
  token.lastIndex = start;
  let depth = 0;
  for (let match = token.exec(text); match; match = token.exec(text)) {
    if (match[0] === '{' || match[0] === '[') depth++;
    else if (match[0].length === 1 && --depth === 0) return token.lastIndex;
  }
  return undefined;
}
