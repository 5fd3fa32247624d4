import type { RunEvent } from '../contracts/events.js';
import { parseInput } from '../contracts/failure.js';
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
  first?: number;
  after?: string;
}

export async function listRuns({ status, first = 20, ...filter }: RunsArgs, { services }: Context): Promise<RunPage> {
  const runs = await services.runs.list({ ...filter, statuses: status && [status], limit: checkFirst(first) + 1 });
  return { nodes: runs.slice(0, first), hasNextPage: runs.length > first, after: filter.after };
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
