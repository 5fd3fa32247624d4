import { messageOf, SitegraphError } from '../../contracts/failure.js';
import type { Model, ModelReply, ModelRequest, StopReason } from '../../contracts/model.js';
import { withoutThinking } from './reply-text.js';

/** A model, with the budget and the log of the run that pays for it. */
export interface ModelAccess {
  model: Model;
  signal: AbortSignal;
  /** Puts a placeholder for each secret. */
  redact<Value>(value: Value): Value;
  tokensLeft(): number;
  /** Told of every reply, usable or not. */
  charge(purpose: string, reply: ModelReply): Promise<void> | void;
}

/** Room for thinking and for a page of rows, and within what every current model can write. */
export const REPLY_TOKENS = 8192;
/** A reply that is cut short is tried once more, with this many times the room. */
const MORE_ROOM = 4;
/** With less, a request that fills the context would be answered by a cut reply, and not as an overflow. */
const LEAST_ROOM = 256;
/** What a chat template and a prompted schema's own words add to a request. */
const FRAMING_TOKENS = 256;
const FEWEST_REPLY_TOKENS = 64;
/** On the low side for English, since addresses and numbers take more tokens than prose. */
export const CHARACTERS_PER_TOKEN = 3;

/** How many times an answer that cannot be accepted goes back to the model. */
export const CORRECTIONS = 2;

const STOPPED: Record<Exclude<StopReason, 'done'>, { cause: string; hint: string }> = {
  refused: { cause: 'refused to answer', hint: 'Reword the objective or the instruction.' },
  truncated: {
    cause: 'reached its output limit, so its reply was truncated',
    hint: 'Ask for less at once, or raise --model-reply.',
  },
  overflow: {
    cause: 'cannot hold the request in its context window',
    hint: "Raise the server's context size, or give the true size as --model-context.",
  },
  malformed: { cause: 'gave a malformed reply', hint: 'Try a stronger model.' },
};

/** The only way to a model: it sees no secret, and no call starts that the budget cannot pay for. */
export async function consult(
  access: ModelAccess,
  purpose: string,
  question: Omit<ModelRequest, 'maxTokens' | 'signal'>,
): Promise<ModelReply> {
  const { contextTokens = Number.POSITIVE_INFINITY, replyTokens = REPLY_TOKENS } = access.model;
  const request = { ...question, system: access.redact(question.system), prompt: access.redact(question.prompt) };
  const free =
    contextTokens - FRAMING_TOKENS - Math.ceil(Buffer.byteLength(JSON.stringify(request)) / CHARACTERS_PER_TOKEN);
  const roomFor = (wanted: number): number => Math.min(wanted, Math.max(free, LEAST_ROOM));
  const [room, more] = [roomFor(replyTokens), roomFor(replyTokens * MORE_ROOM)];
  const reply = await call(access, purpose, request, room);
  // Rows that are too many for one reply are asked for in parts. Thinking cannot be divided.
  const needsRoom = reply.stop === 'truncated' && isSpentOnThinking(reply);
  return needsRoom && more > room ? call(access, purpose, request, more) : reply;
}

/** Most of it went on what is not the answer, whether that is shown or only counted. */
function isSpentOnThinking({ text, calls, usage }: ModelReply): boolean {
  const said = withoutThinking(text).replace(/^<(think|thinking|reasoning)>.*/is, '');
  const answer = said + (calls.length ? JSON.stringify(calls) : '');
  return !answer || answer.length < Math.max(usage.output, text.length / 2);
}

async function call(
  access: ModelAccess,
  purpose: string,
  request: Omit<ModelRequest, 'maxTokens' | 'signal'>,
  room: number,
): Promise<ModelReply> {
  const { model, signal } = access;
  signal.throwIfAborted();
  const asked = tokensIn(JSON.stringify(request));
  const maxTokens = Math.min(room, access.tokensLeft() - asked);
  if (maxTokens < FEWEST_REPLY_TOKENS) {
    throw outOfTokens(`the next call needs about ${asked}, and ${Math.max(0, access.tokensLeft())} are left`);
  }
  const reply = await model.complete({ ...request, maxTokens, signal }).catch((error: unknown) => {
    signal.throwIfAborted();
    // A model of the user's own may throw anything, which must not pass for a crash that is worth a second run.
    throw error instanceof SitegraphError
      ? error
      : new SitegraphError('AGENT_FAILED', `The model ${model.name} failed: ${messageOf(error)}`);
  });
  // A server that counts nothing must not make the budget endless.
  const usage = reply.usage.input
    ? reply.usage
    : { ...reply.usage, input: asked, output: tokensIn(reply.text + JSON.stringify(reply.calls)) };
  await access.charge(purpose, { ...reply, usage: reply.stop === 'overflow' ? reply.usage : usage });
  if (reply.stop === 'truncated' && maxTokens < room) throw outOfTokens('the last reply was truncated');
  return reply;
}

/** Throws, with the reason, unless the reply may be acted on. */
export function requireDone({ model }: ModelAccess, { stop, text }: ModelReply): void {
  if (stop === 'done') return;
  const said = stop === 'refused' && text ? `: "${text.slice(0, 200)}"` : '';
  throw new SitegraphError('AGENT_FAILED', `The model ${model.name} ${STOPPED[stop].cause}${said}.`, {
    hint: STOPPED[stop].hint,
  });
}

export function noModel(needer: string): SitegraphError {
  return new SitegraphError('NO_MODEL', `${needer} needs a model, and none is named.`, {
    hint: 'Set --model (or SITEGRAPH_MODEL) to anthropic:ID, openai:ID, or compatible:ID with --model-url.',
  });
}

/** A site's text within a prompt. It cannot close its own tag and go on as if it were ours. */
export function quoted(tag: string, text: string): string {
  return `<${tag}>\n${text.replace(/<(?=\s*\/?\s*(page|task|steps|notes|traffic|answer)\s*>)/gi, '‹')}\n</${tag}>`;
}

function tokensIn(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 4);
}

function outOfTokens(why: string): SitegraphError {
  return new SitegraphError('BUDGET', `The run has spent its budget of model tokens: ${why}.`, {
    hint: "Raise the policy's maxTokens.",
  });
}
