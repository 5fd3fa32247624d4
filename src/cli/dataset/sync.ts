import { datasetNamed, type Progress } from '../../contracts/dataset.js';
import { explain } from '../../contracts/failure.js';
import type { RunRecord } from '../../contracts/run.js';
import type { Gateway } from '../../gateway.js';
import { showRun } from '../../resolvers/export.js';
import { interrupted, print, printJson } from '../command.js';
import { StatusLine } from '../output.js';
import { withQuestions } from '../questions.js';

const ADOPT_MS = 1000;

/** Syncs a dataset, or follows the sync that is under way, and gives the exit code. */
export async function syncDataset(
  gateway: Gateway,
  name: string,
  { skipUnchanged, json }: { skipUnchanged?: boolean; json?: boolean },
): Promise<number> {
  const { datasets, runs } = gateway.services;
  const status = new StatusLine();
  const earlier = (await datasetNamed(datasets, name)).runId;
  const run = await withQuestions(runs, async () => {
    const { id, lastSeq } = await datasets.sync(name, { skipUnchanged });
    if (id === earlier) status.say(`${id} is under way. If its process has died, this one takes it over within 15 s.`);
    const events = await runs.follow(id, lastSeq);
    void interrupted().then(() => {
      datasets.stop();
      void events.return?.();
    });
    const adopting = setInterval(() => runs.adopt(id).catch(gateway.deps.report), ADOPT_MS);
    try {
      for await (const event of events) if (event.type === 'Progress') status.show(event.message);
    } finally {
      clearInterval(adopting);
    }
    await gateway.drain();
    return (await runs.get(id)) as RunRecord;
  });

  for (const { code, message } of run.warnings) status.say(`Warning ${code}: ${message}`);
  if (run.failure) status.say(`${run.failure.code}: ${explain(run.failure)}`);
  const { webhook, seq = 0 } = (await datasets.get(name)) ?? {};
  if (webhook && webhook.delivered < seq) {
    const owed = `The webhook has yet to get ${seq - webhook.delivered} changes, which serve or the next sync will send.`;
    status.say([owed, webhook.failure ?? []].flat().join(' '));
  }
  status.end();
  if (json) printJson(showRun(run));
  else if (run.output) {
    const { count, added, changed, removed, failed } = run.output as Progress['counts'] & { count: number };
    const failures = failed ? `, ${failed} not read in full` : '';
    print(`${name} has ${count} rows: ${added} added, ${changed} changed, ${removed} removed${failures}.`);
  }
  return Number(run.status !== 'SUCCEEDED');
}
