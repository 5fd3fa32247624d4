import { describeIssues } from '../../contracts/failure.js';
import { createContext } from '../../resolvers/context.js';
import { filterOf, findRuns, formatResult, formatRuns, RunsExport, runSavedQuery } from '../../resolvers/export.js';
import { runsText } from '../../resolvers/runs-text.js';
import { type CommandSpec, print, repeated, say, splitPair, UsageError } from '../command.js';
import { writeOutput } from '../output.js';
import { formatOption, reportErrors } from '../results.js';

type Options = { var?: string[] } & Partial<
  Record<'format' | 'status' | 'source' | 'tag' | 'search' | 'first', string>
>;

export const command: CommandSpec<Options> = {
  summary: "print runs with their outputs, or a saved query's result, as JSON or CSV",
  declare: (exporting) =>
    exporting
      .argument('[query]', 'a saved query to run; without one, the runs are printed')
      .addOption(formatOption())
      .option('--var <name=value>', "one of the saved query's variables; give it again for more", repeated)
      .option('--status <status>', 'only runs with this status')
      .option('--source <name>', "only this source's runs")
      .option('--tag <tag>', 'only runs with this tag')
      .option('--search <words>', 'only runs whose request or events hold these words')
      .option('--first <n>', 'only the newest so many runs'),
  async run({ args: [name], options: { var: variables, format, status, source, tag, search, first }, open }) {
    const wanted = RunsExport.safeParse({ format, status, source, tag, search, first: first ?? 'all' });
    if (!wanted.success) throw new UsageError(`--${describeIssues(wanted.error)}.`);
    if (name === undefined ? variables : (status ?? source ?? tag ?? search ?? first)) {
      throw new UsageError(
        '--var goes with a saved query; --status, --source, --tag, --search and --first go with runs.',
      );
    }
    const { schema, services } = await open();
    if (name !== undefined) {
      const pairs = (variables ?? []).map((pair) => splitPair(pair, '--var'));
      const { result, operation } = await runSavedQuery(name, pairs, schema, createContext(services));
      print(await formatResult(result, operation, wanted.data.format));
      return reportErrors(result);
    }
    if (wanted.data.first === 'all') {
      for await (const text of runsText(services.runs, filterOf(wanted.data), wanted.data.format))
        await writeOutput(text);
      return 0;
    }
    const { runs, more } = await findRuns(wanted.data, wanted.data.first, services);
    print(await formatRuns(runs, wanted.data.format));
    if (more) say(`These are the newest ${runs.length} runs. Leave --first out for all.`);
    return 0;
  },
};
