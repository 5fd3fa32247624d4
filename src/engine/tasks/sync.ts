import { SitegraphError } from '../../contracts/failure.js';
import { costliest } from '../../contracts/tier.js';
import type { Run } from '../run/run.js';
import type { TaskResult } from './task.js';

/** A site can earn a warning on each of its pages, and the run's state is stored whole with each event. */
const MOST_WARNINGS = 20;

/** A dataset's sync. Its pages are parts of this run, each with the time limit that the whole is spared. */
export async function runSync(run: Run): Promise<TaskResult> {
  const { id, request, signal, state, deps } = run;
  if (!deps.sync) throw new SitegraphError('BAD_INPUT', 'Only a gateway can sync a dataset.');
  run.pauseClock();
  const result = await deps.sync({
    id,
    request,
    signal,
    async perform(part, stop) {
      const outcome = await run.perform(part, stop);
      state.tier = costliest([state.tier ?? [], outcome.tier ?? []].flat());
      return outcome;
    },
    say: (message) => run.emit({ type: 'Progress', message }),
    warn: (warning) => state.warnings.length < MOST_WARNINGS && run.warn(warning),
  });
  return { ...result, tier: state.tier, isFinal: true };
}
