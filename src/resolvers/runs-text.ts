import { hasEnded, type RunRecord } from '../contracts/run.js';
import type { Runs } from '../contracts/services.js';
import type { RunFilter } from '../contracts/store.js';
import { RunsTable } from './csv.js';
import { type Format, showRun } from './export.js';

const PAGE = 500;

/**
 * Every run that matches now, newest first, with one output in memory at a time. CSV reads them twice, since its header
 * needs them all. A run that retention deletes meanwhile is left out.
 */
export async function* runsText(runs: Runs, filter: Omit<RunFilter, 'limit'>, format: Format): AsyncGenerator<string> {
  // An open run is kept as it is now, since it could otherwise gain a column after the header.
  const found: (string | RunRecord)[] = [];
  for (let { after } = filter; ; ) {
    const page = await runs.list({ ...filter, after, limit: PAGE, isBrief: true });
    found.push(...page.map((run) => (hasEnded(run.status) ? run.id : run)));
    after = page[PAGE - 1]?.id;
    if (after === undefined) break;
  }
  async function* whole(): AsyncGenerator<RunRecord> {
    for (const [at, each] of found.entries()) {
      // SQLite answers without yielding, and other callers must not wait for all of this.
      if (at % PAGE === 0) await new Promise(setImmediate);
      const run = typeof each === 'string' ? await runs.get(each) : each;
      if (run) yield run;
    }
  }

  if (format === 'csv') {
    const table = new RunsTable();
    for await (const run of whole()) table.survey(run);
    yield table.header();
    for await (const run of whole()) yield table.lines(run);
    return;
  }
  let before = '[';
  for await (const run of whole()) {
    yield before + JSON.stringify([showRun(run)], null, 2).slice(1, -2);
    before = ',';
  }
  yield before === '[' ? '[]\n' : '\n]\n';
}
