import type { RunEvent } from '../contracts/events.js';
import { parseInput, SitegraphError } from '../contracts/failure.js';
import type { Json } from '../contracts/json.js';
import { LIMITS } from '../contracts/limits.js';
import { RunInput, type RunRecord, type RunStatus } from '../contracts/run.js';
import { type Context, given } from './context.js';
import { checkFirst } from './operations.js';

/** A subscription carries this much of what an agent observed; the store has all of it. */
const LIVE_OBSERVATION = 2000;

export interface RunPage {
  nodes: RunRecord[];
  hasNextPage: boolean;
  after?: string;
}

export interface RunsArgs {
  status?: RunStatus;
  source?: string;
  tag?: string;
  ids?: string[];
  search?: string;
  first?: number;
  after?: string;
}

export async function listRuns({ status, first = 20, ...filter }: RunsArgs, { services }: Context): Promise<RunPage> {
  const runs = await services.runs.list({
    ...checkFilter(filter),
    statuses: status && [status],
    limit: checkFirst(first) + 1,
    isBrief: true,
  });
  return { nodes: runs.slice(0, first), hasNextPage: runs.length > first, after: filter.after };
}

export function checkFilter<Filter extends Pick<RunsArgs, 'ids' | 'search'>>(filter: Filter): Filter {
  const { ids = [], search = '' } = filter;
  const { searchWords, searchCharacters, filterValues } = LIMITS;
  if (ids.length > filterValues) throw new SitegraphError('TOO_LARGE', `"ids" has more than ${filterValues} runs.`);
  if (search.length <= searchCharacters && search.trim().split(/\s+/).length <= searchWords) return filter;
  throw new SitegraphError(
    'TOO_LARGE',
    `A search takes up to ${searchWords} words and ${searchCharacters} characters.`,
  );
}

/** For each reply, the characters of the outputs so far. */
const outputsGiven = new WeakMap<Context, Promise<number>>();

/** A list of runs comes without outputs. They are loaded one after another, until the reply has all that it may. */
export async function outputOf(run: RunRecord, context: Context): Promise<Json | undefined> {
  let { output } = run;
  if (output !== undefined || run.finishedAt === undefined) return output;
  const before = outputsGiven.get(context) ?? Promise.resolve(0);
  const after = before.then(async (characters) => {
    if (characters > LIMITS.outputCharacters) {
      const message = `The outputs of these runs come to more than ${LIMITS.outputCharacters / 2 ** 20} MB.`;
      throw new SitegraphError('TOO_LARGE', message, { hint: 'Lower "first", or ask for this one with run(id:).' });
    }
    output = (await context.services.runs.get(run.id))?.output;
    return characters + (JSON.stringify(output)?.length ?? 0);
  });
  outputsGiven.set(context, after);
  await after;
  return output;
}

export function startRun(request: { policy?: object | null }, { services }: Context): Promise<RunRecord> {
  const input = { ...given(request), policy: given(request.policy ?? {}) };
  return services.runs.start(parseInput(RunInput, input, 'The request'));
}

export function liveEvent(event: RunEvent): RunEvent {
  return event.type === 'AgentStepped'
    ? { ...event, observation: event.observation.slice(0, LIVE_OBSERVATION) }
    : event;
}
