import type { Json } from '../contracts/json.js';
import type { Model, ModelReply, ModelRequest } from '../contracts/model.js';

/** A reply's text; JSON; one call of a tool; or any part of a whole reply. */
export type ScriptedReply = string | { json: Json } | { tool: string; input?: unknown } | Partial<ModelReply>;
export type ScriptedTurn = ScriptedReply | ((request: ModelRequest) => ScriptedReply | Promise<ScriptedReply>);

export interface ScriptedModel extends Model {
  /** All that the model was asked, in order. */
  readonly requests: ModelRequest[];
}

/** A model that gives each of `script`'s turns once and then throws, or that answers every request with a function. */
export function scriptedModel(
  script: ScriptedTurn[] | Exclude<ScriptedTurn, ScriptedReply>,
  { inputTokens = 60_000 }: { inputTokens?: number } = {},
): ScriptedModel {
  const requests: ModelRequest[] = [];

  async function complete(request: ModelRequest): Promise<ModelReply> {
    const turn = Array.isArray(script) ? script[requests.length] : script;
    requests.push(request);
    if (turn === undefined) throw new Error(`The scripted model has no reply for call ${requests.length}.`);
    const reply = spelledOut(typeof turn === 'function' ? await turn(request) : turn);
    // A run estimates the usage of a reply that counts none.
    return { stop: 'done', text: '', calls: [], usage: { input: 0, output: 0, cached: 0 }, ...reply };
  }

  return { name: 'scripted', inputTokens, requests, complete };
}

function spelledOut(reply: ScriptedReply): Partial<ModelReply> {
  if (typeof reply === 'string') return { text: reply };
  if ('json' in reply) return { text: JSON.stringify(reply.json) };
  return 'tool' in reply ? { calls: [{ name: reply.tool, input: reply.input ?? {} }] } : reply;
}
