import { z } from 'zod';
import { parseInput, SitegraphError } from '../../contracts/failure.js';
import { RUN_MODES, RunInput } from '../../contracts/run.js';
import type { Runs } from '../../contracts/services.js';
import { showRun } from '../../resolvers/export.js';
import { liveEvent } from '../../resolvers/runs.js';
import { type Answer, profile, type Toolbox } from './toolbox.js';

export const waitSeconds = z
  .number()
  .min(0)
  .max(600)
  .default(45)
  .describe('How long to wait before answering with the run as it is.');

/** Objectives, and following any run. */
export function addRunningTools(tools: Toolbox): void {
  const { runs } = tools.gateway.services;

  tools.add('run', {
    description:
      "Has the gateway's own agent pursue an objective from a page, which needs --model. What works is kept, and costs no tokens next time.",
    input: {
      url: z.string(),
      objective: z.string(),
      schema: z.record(z.string(), z.unknown()).optional().describe('JSON Schema of the output.'),
      mode: z.enum(RUN_MODES).optional(),
      allowWrites: z.boolean().default(false).describe('Lets it change things on the site.'),
      maxSteps: z.int().min(1).optional(),
      profile,
      waitSeconds,
    },
    async run({ waitSeconds: seconds, maxSteps, ...request }, signal) {
      const { id } = await runs.start(parseInput(RunInput, { ...request, policy: { maxSteps } }, 'The request'));
      return follow(runs, id, 0, seconds, signal);
    },
  });

  tools.add('follow_run', {
    description: 'A run with its events. It waits until the run ends or asks a person something.',
    input: {
      id: z.string(),
      after: z.int().min(0).default(0).describe('The last seq that you have seen.'),
      waitSeconds,
    },
    readOnly: true,
    run: ({ id, after, waitSeconds: seconds }, signal) => follow(runs, id, after, seconds, signal),
  });

  tools.add('answer_run', {
    description: "Gives a WAITING run the user's answer to its InteractionRequired event, such as a one-time code.",
    input: { id: z.string(), interactionId: z.string(), value: z.union([z.string(), z.boolean()]), waitSeconds },
    async run({ id, interactionId, value, waitSeconds: seconds }, signal) {
      const asked = (await runs.get(id))?.lastSeq ?? 0;
      await runs.answer(id, interactionId, value);
      return follow(runs, id, asked, seconds, signal);
    },
  });
}

export async function follow(
  runs: Runs,
  id: string,
  after: number,
  seconds: number,
  signal: AbortSignal,
): Promise<Answer> {
  const events = await runs.follow(id, after);
  const stop = (): void => void events.return?.();
  const timer = setTimeout(stop, seconds * 1000);
  signal.addEventListener('abort', stop, { once: true });
  for await (const event of events)
    if (event.type === 'InteractionRequired' && (await runs.get(id))?.status === 'WAITING') break;
  clearTimeout(timer);

  const run = await runs.get(id);
  if (!run) throw new SitegraphError('NOT_FOUND', `There is no run "${id}".`);
  // A sync has a Fetched for each page of a whole site, and its cost already counts them.
  const shown = (await runs.events(id, after)).filter(({ type }) => run.request.task !== 'sync' || type !== 'Fetched');
  return {
    text: JSON.stringify({ ...showRun(run), events: shown.map(liveEvent) }),
    failed: run.status === 'FAILED',
  };
}
