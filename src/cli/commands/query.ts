import { existsSync, readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { type DocumentNode, getOperationAST } from 'graphql';
import { messageOf } from '../../contracts/failure.js';
import { parseDocument } from '../../resolvers/document.js';
import { type Format, formatResult } from '../../resolvers/export.js';
import { variablesFromText } from '../../resolvers/variables.js';
import { type CommandSpec, print, repeated, splitPair, UsageError } from '../command.js';
import { DEMO_FLAG, withDemo } from '../demo.js';
import { withQuestions } from '../questions.js';
import { formatOption, reportErrors } from '../results.js';

interface Options {
  var?: string[];
  operation?: string;
  format: Format;
  demo?: boolean;
}

export const command: CommandSpec<Options> = {
  summary: 'run one GraphQL operation with no server',
  declare: (query) =>
    query
      .argument('<document>', 'the document, its file, or - for standard input')
      .option('--var <name=value>', 'a variable; give it again for more', repeated)
      .option('--operation <name>', 'which of several operations to run')
      .addOption(formatOption())
      .option(...DEMO_FLAG),
  async run({ args: [given = ''], options, settings, open }) {
    const document = await readDocument(given);
    const operation = getOperationAST(document, options.operation);
    if (!operation) throw new UsageError('The document has no single operation to run. Name one with --operation.');
    const gateway = await open(options.demo ? (await withDemo(settings)).settings : undefined);
    const variables = variablesFromText(
      gateway.schema,
      operation,
      (options.var ?? []).map((pair) => splitPair(pair, '--var')),
    );
    if (operation.operation !== 'subscription') {
      const result = await withQuestions(gateway.services.runs, () =>
        gateway.query(document, variables, options.operation),
      );
      const asked = { schema: gateway.schema, document, operationName: options.operation, variableValues: variables };
      print(await formatResult(result, asked, options.format));
      await gateway.drain();
      return reportErrors(result);
    }
    if (options.format === 'csv') throw new UsageError('A subscription prints JSON Lines, and has no CSV.');
    let exitCode = 0;
    for await (const result of await gateway.subscribe(document, variables)) {
      print(JSON.stringify(result));
      exitCode = reportErrors(result);
    }
    return exitCode;
  },
};

async function readDocument(given: string): Promise<DocumentNode> {
  const isFile = given !== '-' && !given.includes('{');
  if (isFile && !existsSync(given)) throw new UsageError(`"${given}" is neither a GraphQL document nor a file.`);
  const source = given === '-' ? await text(process.stdin) : isFile ? readFileSync(given, 'utf8') : given;
  try {
    return parseDocument(source);
  } catch (error) {
    throw new UsageError(`The document is not GraphQL that can run. ${messageOf(error)}`);
  }
}
