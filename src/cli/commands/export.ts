import { describeIssues } from '../../contracts/failure.js';
import { createContext } from '../../resolvers/context.js';
import { findRuns, formatResult, formatRuns, RunsExport, runSavedQuery } from '../../resolvers/export.js';
import { type CommandSpec, print, repeated, say, splitPair, UsageError } from '../command.js';
import { formatOption, reportErrors } from '../results.js';

type Options = { var?: string[] } & Partial<Record<'format' | 'status' | 'source' | 'tag' | 'first', string>>;

export const command: CommandSpec<Options> = {
  summary: "print runs with their outputs, or a saved query's result, as JSON or CSV",
  declare: (exporting) =>
    exporting
      .argument('[query]', 'a saved query to run; without one, the latest runs are printed')
      .addOption(formatOption())
      .option('--var <name=value>', "one of the saved query's variables; give it again for more", repeated)
      .option('--status <status>', 'only runs with this status')
      .option('--source <name>', "only this source's runs")
      .option('--tag <tag>', 'only runs with this tag')
      .option('--first <n>', 'how many runs (1000)'),
  async run({ args: [name], options: { var: variables, format, status, source, tag, first }, open }) {
    const wanted = RunsExport.safeParse({ format, status, source, tag, first });
    if (!wanted.success) throw new UsageError(`--${describeIssues(wanted.error)}.`);
    if (name === undefined ? variables : (status ?? source ?? tag ?? first)) {
      throw new UsageError('--var goes with a saved query; --status, --source, --tag and --first go with runs.');
    }
    const { schema, services } = await open();
    if (name !== undefined) {
      const pairs = (variables ?? []).map((pair) => splitPair(pair, '--var'));
      const { result, operation } = await runSavedQuery(name, pairs, schema, createContext(services));
      print(await formatResult(result, operation, wanted.data.format));
      return reportErrors(result);
    }
    const { runs, more } = await findRuns(wanted.data, services);
    print(await formatRuns(runs, wanted.data.format));
    if (more) say(`These are the newest ${runs.length} runs. Raise --first for more.`);
    return 0;
  },
};
