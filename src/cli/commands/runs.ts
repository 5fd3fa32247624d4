import { Option } from 'commander';
import { SitegraphError } from '../../contracts/failure.js';
import { RUN_STATUSES, type RunRecord, type RunStatus, taskOf } from '../../contracts/run.js';
import { showRun, showRunWithEvents } from '../../resolvers/export.js';
import { type CommandSpec, print, printJson, say, table, UsageError } from '../command.js';

interface Options {
  status?: RunStatus;
  source?: string;
  first: string;
  json?: boolean;
}

export const command: CommandSpec<Options> = {
  summary: 'list the latest runs, or show one with its events',
  declare: (runs) =>
    runs
      .argument('[id]', 'the run to show')
      .addOption(new Option('--status <status>', 'only runs with this status').choices(RUN_STATUSES))
      .option('--source <name>', "only this source's runs")
      .option('--first <n>', 'how many', '20')
      .option('--json', 'print JSON, not a table'),
  async run({ args: [id], options: { status, source, first, json }, open }) {
    if (!/^\d+$/.test(first)) throw new UsageError(`--first takes a whole number, and got "${first}".`);
    const { services } = await open();
    const { runs } = services;
    if (id !== undefined) {
      const run = await runs.get(id);
      if (!run)
        throw new SitegraphError('NOT_FOUND', `There is no run "${id}".`, { hint: 'List them with: sitegraph runs' });
      printJson(await showRunWithEvents(run, services));
      return 0;
    }
    const found = await runs.list({ statuses: status && [status], source, limit: Number(first), isBrief: !json });
    if (json) printJson(found.map(showRun));
    else if (found.length) print(table([['RUN', 'STARTED', 'STATUS', 'TIER', 'WHAT', 'FAILURE'], ...found.map(rowOf)]));
    else say('No runs.');
    return 0;
  },
};

function rowOf({ id, createdAt, status, tier, request, failure }: RunRecord): string[] {
  const what = request.source
    ? [request.source, request.operation ?? request.task].join('.')
    : (request.url ?? taskOf(request));
  return [id, new Date(createdAt).toISOString().replace(/\.\d+/, ''), status, tier ?? '-', what, failure?.code ?? ''];
}
