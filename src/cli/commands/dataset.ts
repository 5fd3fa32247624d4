import { Option } from 'commander';
import { getOperationAST } from 'graphql';
import { Time } from '../../contracts/column.js';
import { beyondHistory, datasetNamed } from '../../contracts/dataset.js';
import type { JsonObject } from '../../contracts/json.js';
import { TEXT_FORMATS, type TextFormat } from '../../datasets/text.js';
import type { Gateway } from '../../gateway.js';
import { showDataset } from '../../resolvers/export.js';
import { variablesFromText } from '../../resolvers/variables.js';
import {
  type CommandSpec,
  interrupted,
  print,
  printJson,
  repeated,
  say,
  splitPair,
  table,
  UsageError,
} from '../command.js';
import { exportDataset, targetOf } from '../dataset/export.js';
import { syncDataset } from '../dataset/sync.js';
import { DEMO_FLAG, withDemo } from '../demo.js';
import { readDocument } from '../document.js';
import { writeOutput } from '../output.js';

interface Options {
  var?: string[];
  key?: string[];
  schedule?: string;
  webhook?: string;
  webhookSecret?: string;
  skipUnchanged?: boolean;
  after?: string;
  follow?: boolean;
  to?: string;
  format?: TextFormat;
  table?: string;
  asOf?: string;
  json?: boolean;
  demo?: boolean;
}

interface Action {
  /** The flags that go with it. */
  takes: (keyof Options)[];
  run(gateway: Gateway, name: string, options: Options, document?: string): Promise<number>;
}

const CHANGES_AT_ONCE = 500;

const ACTIONS: Record<string, Action> = {
  save: {
    takes: ['var', 'key', 'schedule', 'webhook', 'webhookSecret', 'skipUnchanged'],
    async run({ schema, services }, name, options, given) {
      if (given === undefined) throw new UsageError('Give the query: sitegraph dataset save NAME DOCUMENT');
      const { schedule, webhook, skipUnchanged } = options;
      const { source, document } = await readDocument(given);
      const operation = getOperationAST(document);
      const pairs = (options.var ?? []).map((pair) => splitPair(pair, '--var'));
      const variables = operation && pairs.length ? variablesFromText(schema, operation, pairs) : undefined;
      const saved = await services.datasets.save({
        name,
        document: source,
        variables: variables as JsonObject | undefined,
        key: options.key?.flatMap((names) => names.split(/[\s,]+/).filter(Boolean)),
        schedule,
        webhook,
        webhookSecret: options.webhookSecret ?? ((webhook && process.env.SITEGRAPH_WEBHOOK_SECRET) || undefined),
        skipUnchanged,
      });
      say(`The dataset "${name}" is saved. Fill it with: sitegraph dataset sync ${name}`);
      if (saved.nextSyncAt)
        say(`A gateway that is serving will sync it at ${new Date(saved.nextSyncAt).toISOString()}.`);
      if (saved.webhook?.isSigned === false) say('Its webhook has no secret, so the messages will not be signed.');
      return 0;
    },
  },

  sync: { takes: ['skipUnchanged', 'json'], run: syncDataset },

  list: {
    takes: ['json'],
    async run({ services: { datasets } }, _, { json }) {
      const all = await Promise.all((await datasets.list()).map((dataset) => showDataset(dataset, datasets)));
      const rows = all.map(({ name, count, seq, schedule, lastSync, webhook }) => [
        name,
        String(count),
        String(seq),
        schedule ?? '',
        lastSync ? `${lastSync.status} ${lastSync.createdAt}` : '',
        webhook ? `${seq - webhook.delivered} to send. ${webhook.failure ?? ''}` : '',
      ]);
      if (json) printJson(all);
      else if (all.length) print(table([['NAME', 'ROWS', 'CHANGES', 'SCHEDULE', 'LAST SYNC', 'WEBHOOK'], ...rows]));
      else say('There are no datasets. Make one with: sitegraph dataset save NAME DOCUMENT');
      return 0;
    },
  },

  changes: {
    takes: ['after', 'follow'],
    async run({ services: { datasets } }, name, { after = '0', follow }) {
      if (!/^\d{1,9}$/.test(after)) throw new UsageError(`--after takes a change's seq, and got "${after}".`);
      const dataset = await datasetNamed(datasets, name);
      let seq = Number(after);
      if (!seq && dataset.pruned) say(`The changes up to ${dataset.pruned.seq} are no longer kept.`);
      if (seq > dataset.seq) say(beyondHistory(name, dataset.seq, seq));
      while (seq < dataset.seq) {
        const changes = await datasets.changes(dataset, seq, CHANGES_AT_ONCE);
        await writeOutput(changes.map((change) => `${JSON.stringify(change)}\n`).join(''));
        seq = changes.at(-1)?.seq ?? dataset.seq;
      }
      if (!follow) return 0;
      const changes = datasets.follow(dataset, seq);
      void interrupted().then(() => changes.return?.());
      for await (const change of changes) await writeOutput(`${JSON.stringify(change)}\n`);
      return 0;
    },
  },

  export: {
    takes: ['to', 'format', 'table', 'asOf'],
    async run({ services: { datasets } }, name, options) {
      const target = targetOf(options);
      const { data: asOf, error } = Time.optional().safeParse(options.asOf);
      if (error) throw new UsageError(`--as-of takes a time such as 2026-03-01T09:30:00Z, and got "${options.asOf}".`);
      const dataset = await datasetNamed(datasets, name);
      const seq = asOf === undefined ? dataset.seq : await datasets.seqAt(dataset, asOf);
      await exportDataset(datasets, dataset, seq, target);
      say(`Exported ${await datasets.count(dataset, { seq })} rows.`);
      return 0;
    },
  },

  remove: {
    takes: [],
    async run({ services: { datasets } }, name) {
      await datasets.remove((await datasetNamed(datasets, name)).name);
      say(`The dataset "${name}" is removed, with its history.`);
      return 0;
    },
  },
};

export const command: CommandSpec<Options> = {
  summary: "keep a query's rows with their history: save, sync, list, changes, export or remove",
  declare: (dataset) =>
    dataset
      .argument('[action]', `${Object.keys(ACTIONS).join(', ')}; list unless given`)
      .argument('[name]', "the dataset's name")
      .argument('[document]', 'save: the query, its file, or - for standard input')
      .option('--var <name=value>', 'save: a variable; give it again for more', repeated)
      .option(
        '--key <fields>',
        "save: the selected fields that tell rows apart, in place of the entity's key",
        repeated,
      )
      .option('--schedule <when>', 'save: a length of time such as 15m, or a cron expression')
      .option('--webhook <url>', 'save: where to send the changes')
      .option('--webhook-secret <secret>', 'save: whsec_…, to sign them; also SITEGRAPH_WEBHOOK_SECRET')
      .option('--skip-unchanged', 'save, sync: load no detail page for a row that its list shows as before')
      .option('--no-skip-unchanged', 'sync: load them all this once')
      .option('--after <seq>', 'changes: only those after this one')
      .option('--follow', 'changes: go on printing new ones')
      .option('--to <file|url>', 'export: a .csv, .jsonl, .parquet or .sqlite file, or postgres://…')
      .addOption(new Option('--format <format>', 'export: for standard output (jsonl)').choices(TEXT_FORMATS))
      .option('--table <name>', "export: the table, in place of the dataset's name")
      .option('--as-of <time>', 'export: the rows as they were then')
      .option('--json', 'list, sync: print JSON')
      .option(...DEMO_FLAG),
  async run({ args: [verb = 'list', name, document], options, settings, open }) {
    const action = Object.hasOwn(ACTIONS, verb) ? ACTIONS[verb] : undefined;
    if (!action) throw new UsageError(`"${verb}" is not one of: ${Object.keys(ACTIONS).join(', ')}.`);
    if (verb !== 'list' && !name) throw new UsageError(`Name the dataset: sitegraph dataset ${verb} NAME`);
    const extra = verb === 'list' ? name : verb === 'save' ? undefined : document;
    if (extra !== undefined) throw new UsageError(`sitegraph dataset ${verb} has no use for "${extra}".`);
    const stray = Object.values(ACTIONS)
      .flatMap(({ takes }) => takes)
      .find((flag) => options[flag] !== undefined && !action.takes.includes(flag));
    if (stray) throw new UsageError(`--${stray.replace(/[A-Z]/g, '-$&').toLowerCase()} does not go with ${verb}.`);
    const gateway = await open(options.demo ? (await withDemo(settings)).settings : undefined);
    return action.run(gateway, name ?? '', options, document);
  },
};
