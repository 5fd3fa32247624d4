import { createGenerations } from '../../store/generations.js';
import type { Job } from './job.js';

/**
 * Awaited before each step that could change something. The cache is invalidated now as well as after the write,
 * since the process may not live to see its end.
 */
export async function startWrite(job: Job, description: string): Promise<void> {
  if (!job.run.state.effectStarted) await invalidate(job);
  await job.run.startEffect(description);
}

export async function invalidate({ run, source }: Job): Promise<void> {
  run.deps.knowledge.recentPages.clear();
  await createGenerations(run.deps.store.records).advance(source.name);
}
