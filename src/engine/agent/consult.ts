import { messageOf, SitegraphError } from '../../contracts/failure.js';
import type { Model, ModelReply, ModelRequest, StopReason } from '../../contracts/model.js';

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
const REPLY_TOKENS = 8192;
const FEWEST_REPLY_TOKENS = 64;
/** On the low side for English, since addresses and numbers take more tokens than prose. */
export const CHARACTERS_PER_TOKEN = 3;

/** How many times an answer that cannot be accepted goes back to the model. */
export const CORRECTIONS = 2;

const STOPPED: Record<Exclude<StopReason, 'done'>, { cause: string; hint: string }> = {
  refused: { cause: 'refused to answer', hint: 'Reword the objective or the instruction.' },
  truncated: { cause: 'reached its output limit, so its reply was truncated', hint: 'Ask for less at once.' },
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
  const { model, signal } = access;
  signal.throwIfAborted();
  const request = { ...question, system: access.redact(question.system), prompt: access.redact(question.prompt) };
  const asked = tokensIn(JSON.stringify(request));
  const maxTokens = Math.min(REPLY_TOKENS, access.tokensLeft() - asked);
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
  if (reply.stop === 'truncated' && maxTokens < REPLY_TOKENS) throw outOfTokens('the last reply was truncated');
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
