import { failureOf } from '../../contracts/failure.js';
import type { JsonObject } from '../../contracts/json.js';
import type { Catalog } from '../../contracts/source.js';
import { type Format, formatRuns, showRun } from '../../resolvers/export.js';
import { Sheet } from '../batch/cells.js';
import { readRows } from '../batch/file.js';
import { openLedger } from '../batch/ledger.js';
import { findOperation, REQUEST_COLUMNS, toRequest } from '../batch/requests.js';
import { type Done, type Item, runBatch } from '../batch/run.js';
import { type CommandSpec, interrupted, print, say } from '../command.js';
import { outputFailed, outputWritten } from '../output.js';
import { formatOption } from '../results.js';

interface Options extends Partial<Record<'source' | 'operation' | 'objective' | 'profile' | 'tag', string>> {
  format: Format;
  allowWrites?: boolean;
  restart?: boolean;
}

export const command: CommandSpec<Options> = {
  summary: 'run many requests from CSV or JSON Lines',
  declare: (batch) =>
    batch
      .argument('<file>', "one request a row: url and objective, or source, operation and the operation's inputs")
      .option('--source <name>', 'for rows that name none')
      .option('--operation <name>', 'for rows that name none')
      .option('--objective <text>', 'for rows that have none')
      .option('--profile <id>', 'for rows that name none')
      .option('--tag <tag>', 'mark the runs, for sitegraph export --tag')
      .option('--allow-writes', 'let rows write to their sites')
      .option('--restart', 'forget what earlier runs of this file did, its writes too')
      .addOption(formatOption()),
  async run({
    args: [path = ''],
    options: { source, operation, objective, profile, tag, allowWrites, format, restart },
    open,
  }) {
    const gateway = await open();
    const defaults: JsonObject = JSON.parse(JSON.stringify({ source, operation, objective, profile, allowWrites }));
    const items = readItems(path, defaults, gateway.services.catalog).map((item) =>
      tag && 'request' in item
        ? { ...item, request: { ...item.request, policy: { ...item.request.policy, tag } } }
        : item,
    );
    const ledger = await openLedger(gateway.deps.store, path, restart);
    const stop = new AbortController();
    void interrupted().then(() => stop.abort());

    const onDone = ({ line, run, failure }: Done): void => {
      if (format === 'json' && !outputFailed.aborted)
        print(JSON.stringify({ row: line, ...(run ? showRun(run) : { status: 'FAILED', failure }) }));
    };
    const done = await runBatch(items, {
      gateway,
      ledger,
      signal: AbortSignal.any([stop.signal, outputFailed]),
      onDone,
    });
    if (format === 'csv')
      print(
        await formatRuns(
          done.flatMap(({ run }) => run ?? []),
          format,
        ),
      );
    // The ledger stays open if this fails, so the same command prints these rows again without running them.
    await outputWritten();
    if (done.length < items.length) {
      say(`Stopped after ${done.length} of ${items.length} rows. Run the same command again to go on.`);
      return 1;
    }
    await ledger.close();
    const failed = done.filter(({ failure }) => failure).length;
    say(`${done.length - failed} of ${done.length} rows succeeded.`);
    return failed ? 1 : 0;
  },
};

function readItems(path: string, defaults: JsonObject, catalog: Catalog): Item[] {
  const inputs = findOperation(catalog, defaults).operation?.input.map(({ name }) => name) ?? [];
  const unused = new Set<string>();
  const rows = readRows(path, [...REQUEST_COLUMNS, ...inputs]);
  const sheet = new Sheet(rows.flatMap((row) => ('fault' in row ? [] : [row.values])));
  const items = rows.map((row): Item => {
    if ('fault' in row) return { line: row.line, failure: { code: 'BAD_INPUT', message: row.fault } };
    try {
      return { line: row.line, request: toRequest(row, sheet, defaults, catalog, unused) };
    } catch (error) {
      return { line: row.line, failure: failureOf(error) };
    }
  });
  if (unused.size)
    say(`Not used, being neither a part of a request nor an input of the row's operation: ${[...unused].join(', ')}.`);
  return items;
}
