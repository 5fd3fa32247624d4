import { getOperationAST } from 'graphql';
import { FORMATS, type Format, formatResult } from '../../resolvers/export.js';
import { variablesFromText } from '../../resolvers/variables.js';
import { type CommandSpec, print, repeated, splitPair, UsageError } from '../command.js';
import { DEMO_FLAG, withDemo } from '../demo.js';
import { readDocument } from '../document.js';
import { withQuestions } from '../questions.js';
import { formatOption, reportErrors } from '../results.js';

interface Options {
  var?: string[];
  operation?: string;
  format: Format | 'jsonl';
  all?: boolean;
  demo?: boolean;
}

export const command: CommandSpec<Options> = {
  summary: 'run one GraphQL operation with no server',
  declare: (query) =>
    query
      .argument('<document>', 'the document, its file, or - for standard input')
      .option('--var <name=value>', 'a variable; give it again for more', repeated)
      .option('--operation <name>', 'which of several operations to run')
      .option('--all', 'read its lists to their ends, and print each row as it comes, as JSON Lines or CSV')
      .addOption(formatOption().choices([...FORMATS, 'jsonl']))
      .option(...DEMO_FLAG),
  async run({ args: [given = ''], options, settings, open }) {
    const { all, format } = options;
    const { document } = await readDocument(given);
    const operation = getOperationAST(document, options.operation);
    if (!operation) throw new UsageError('The document has no single operation to run. Name one with --operation.');
    const gateway = await open(options.demo ? (await withDemo(settings)).settings : undefined);
    const variables = variablesFromText(
      gateway.schema,
      operation,
      (options.var ?? []).map((pair) => splitPair(pair, '--var')),
    );
    const asked = { schema: gateway.schema, document, operationName: options.operation, variableValues: variables };
    if (all) {
      const { printAllRows } = await import('../all-rows.js');
      return withQuestions(gateway.services.runs, () =>
        printAllRows(asked, gateway.services, format === 'csv' ? format : 'jsonl'),
      ).finally(gateway.drain);
    }
    if (operation.operation !== 'subscription') {
      if (format === 'jsonl') throw new UsageError('--format jsonl goes with --all.');
      const result = await withQuestions(gateway.services.runs, () =>
        gateway.query(document, variables, options.operation),
      );
      print(await formatResult(result, asked, format));
      await gateway.drain();
      return reportErrors(result);
    }
    if (format === 'csv') throw new UsageError('A subscription prints JSON Lines, and has no CSV.');
    let exitCode = 0;
    for await (const result of await gateway.subscribe(document, variables)) {
      print(JSON.stringify(result));
      exitCode = reportErrors(result);
    }
    return exitCode;
  },
};
