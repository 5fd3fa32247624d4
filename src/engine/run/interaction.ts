import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { INTERACTION_KINDS, type Question } from '../../contracts/events.js';
import { SitegraphError } from '../../contracts/failure.js';
import { isObject, type Json } from '../../contracts/json.js';
import type { RunRecord } from '../../contracts/run.js';
import { type Collection, collection } from '../../store/collection.js';
import { sleep, untilAborted } from '../web/waiting.js';
import type { FullDeps } from './deps.js';
import type { Run } from './run.js';

const ANSWERS_CHANNEL = 'answers';
const DEFAULT_WAIT_MS = 300_000;
/** The bus may lose a message, so the store is read this often as well. */
const POLL_MS = 1000;
/** How long `answer` waits to show the run on its way again. */
const RESUME_MS = 2000;
const ANSWER_CHARACTERS = 10_000;

const Interaction = z.object({
  kind: z.enum(INTERACTION_KINDS),
  /** A question dies with the attempt that asked it. */
  attempt: z.int(),
  expiresAt: z.number(),
  /** Encrypted, since it is often a code. */
  answer: z.string().optional(),
});

function interactionsOf({ store }: FullDeps): Collection<z.infer<typeof Interaction>> {
  return collection(store.records, { name: 'interactions', schema: Interaction });
}

/**
 * Makes the run WAITING until a person answers, from any process. Gives text, or a boolean for a CONFIRMATION, and
 * undefined when the time is up. Throws when the run is cancelled.
 */
export async function ask(
  run: Run,
  { kind, prompt, timeoutMs = run.deps.answerMs ?? DEFAULT_WAIT_MS }: Question,
): Promise<Json | undefined> {
  const interactions = interactionsOf(run.deps);
  const interactionId = randomUUID();
  const key = keyOf(run.id, interactionId);
  await forgetExpired(run.deps);
  const stored = run.parent ?? run;
  await interactions.put(key, { kind, attempt: stored.state.attempts, expiresAt: run.deps.clock() + timeoutMs });
  const resumeClock = run.pauseClock();
  countQuestion(stored, 1);
  run.emit({ type: 'InteractionRequired', interactionId, kind, prompt, timeoutMs: Math.round(timeoutMs) });
  let value: Json | undefined;
  try {
    await run.flush();
    value = await run.aside(awaitAnswer(run, key));
    return value;
  } finally {
    resumeClock();
    countQuestion(stored, -1);
    run.emit({ type: 'InteractionEnded', interactionId, answered: value !== undefined });
    await interactions.delete(key);
  }
}

function countQuestion(run: Run, change: 1 | -1): void {
  run.openQuestions += change;
  if (run.state.finishedAt === undefined) run.state.status = run.openQuestions > 0 ? 'WAITING' : 'RUNNING';
}

async function awaitAnswer({ deps, signal }: Run, key: string): Promise<Json | undefined> {
  let wake = (): void => {};
  const stop = deps.bus.subscribe(ANSWERS_CHANNEL, (answered) => answered === key && wake());
  const poll = setInterval(() => wake(), POLL_MS);
  try {
    for (;;) {
      const woken = new Promise<void>((resolve) => {
        wake = resolve;
      });
      const interaction = await interactionsOf(deps).get(key);
      if (interaction?.answer) return JSON.parse(deps.credentials.vault.open(interaction.answer, `answer ${key}`));
      if (!interaction || interaction.expiresAt <= deps.clock()) return undefined;
      if (deps.stopping.signal.aborted) {
        throw new SitegraphError('CANCELLED', 'The gateway shut down while the run waited for a person.', {
          hint: 'Send it again.',
        });
      }
      await untilAborted(woken, signal);
    }
  } finally {
    clearInterval(poll);
    stop();
  }
}

/** Hands a person's answer to the run that waits for it. An answer of the wrong kind leaves the question open. */
export async function answer(deps: FullDeps, runId: string, interactionId: string, value: Json): Promise<RunRecord> {
  const key = keyOf(runId, interactionId);
  let run = await deps.store.runs.get(runId);
  if (!run) throw new SitegraphError('NOT_FOUND', `There is no run "${runId}".`, { hint: 'Check the id.' });
  const { status, attempts, lastSeq } = run;
  await interactionsOf(deps).update(key, (open) => {
    if (open && !open.answer && open.attempt === attempts && status === 'WAITING' && open.expiresAt > deps.clock()) {
      return {
        ...open,
        answer: deps.credentials.vault.seal(JSON.stringify(parseAnswer(open.kind, value)), `answer ${key}`),
      };
    }
    const message = `The run "${runId}" is ${status}, and waits for no answer to "${interactionId}".`;
    throw new SitegraphError('BAD_INPUT', message, {
      hint: 'Take the id from its latest InteractionRequired event. A question takes one answer, and only until it times out.',
    });
  });
  deps.bus.publish(ANSWERS_CHANNEL, key);
  for (let waited = 0; run.lastSeq === lastSeq && waited < RESUME_MS; waited += 25) {
    await sleep(25);
    run = (await deps.store.runs.get(runId)) ?? run;
  }
  return run;
}

function parseAnswer(kind: Question['kind'], given: Json): Json {
  const wrapped = isObject(given) ? Object.values(given) : [];
  const value = wrapped.length === 1 ? wrapped[0] : given;
  const text = typeof value === 'object' ? '' : String(value).trim();
  if (kind === 'CONFIRMATION' && /^(true|yes|y|ok|false|no|n)$/i.test(text)) return /^[tyo]/i.test(text);
  if (kind !== 'CONFIRMATION' && text && text.length <= ANSWER_CHARACTERS && typeof value !== 'boolean') return text;
  const message = `The answer to a ${kind} must be ${kind === 'CONFIRMATION' ? 'true or false' : 'text'}.`;
  throw new SitegraphError('BAD_INPUT', message, { hint: 'The run still waits; answer again.' });
}

/** A process that was killed leaves its questions behind. */
async function forgetExpired(deps: FullDeps): Promise<void> {
  const interactions = interactionsOf(deps);
  for (const { key, value } of await interactions.list()) {
    if (value.expiresAt + RESUME_MS < deps.clock()) await interactions.delete(key);
  }
}

function keyOf(runId: string, interactionId: string): string {
  return `${runId}/${interactionId}`;
}
