import {
  CHANGE_KINDS,
  type Change,
  type Dataset,
  type DatasetInput,
  type Delivery,
  type Progress,
  type Webhook,
} from '../contracts/dataset.js';
import type { Json } from '../contracts/json.js';
import { given } from '../resolvers/context.js';
import { changesOf, followChanges, historyOf } from '../resolvers/stored.js';
import type { Builder } from './builder.js';
import type { FreeNames } from './free-names.js';
import { RunType } from './runs.js';
import { declareStored } from './stored.js';

const SKIP = 'Load no detail page for a row that its list shows as before.';

export function declareDatasets(builder: Builder, datasets: readonly Dataset[], names: FreeNames): void {
  const ChangeKind = builder.enumType(names.type('ChangeKind'), { values: CHANGE_KINDS });
  const ChangeType = builder.objectRef<Change>(names.type('Change')).implement({
    description: "What became of one of a dataset's rows.",
    fields: (t) => ({
      seq: t.exposeInt('seq', { nullable: false, description: 'Counts from 1 in each dataset, with no gaps.' }),
      kind: t.expose('kind', { type: ChangeKind, nullable: false }),
      key: t.field({ type: 'JSON', nullable: false, resolve: ({ key }) => key }),
      before: t.field({ type: 'JSON', resolve: ({ before }) => before }),
      after: t.field({ type: 'JSON', resolve: ({ after }) => after }),
      at: t.expose('at', { type: 'DateTime', nullable: false }),
      unread: t.exposeStringList('unread', {
        description: 'The fields of `after` that are null because they have never been read, if there are any.',
      }),
    }),
  });

  const WebhookType = builder.objectRef<Webhook>(names.type('DatasetWebhook')).implement({
    description: "How far a dataset's changes have been delivered.",
    fields: (t) => ({
      origin: t.expose('origin', { type: 'URL', nullable: false }),
      signed: t.exposeBoolean('isSigned', { nullable: false, description: 'It has a secret.' }),
      delivered: t.exposeInt('delivered', { nullable: false, description: 'The `seq` of the last accepted change.' }),
      failure: t.exposeString('failure', { description: 'Of the last try, if it failed.' }),
      retryAt: t.expose('retryAt', { type: 'DateTime' }),
    }),
  });

  const DeliveryType = builder.objectRef<Delivery>(names.type('DatasetDelivery')).implement({
    description: 'One message to a webhook, by its last try.',
    fields: (t) => ({
      first: t.exposeInt('first', { nullable: false, description: 'The `seq` of its first change.' }),
      last: t.exposeInt('last', { nullable: false }),
      origin: t.expose('origin', { type: 'URL', nullable: false }),
      at: t.expose('at', { type: 'DateTime', nullable: false }),
      ms: t.exposeInt('ms', { nullable: false }),
      tries: t.exposeInt('tries', { nullable: false }),
      accepted: t.exposeBoolean('isAccepted', { nullable: false }),
      failure: t.exposeString('failure', { description: 'Of the last try that failed, even if a later one did not.' }),
    }),
  });

  const ProgressType = builder.objectRef<Progress>(names.type('DatasetProgress')).implement({
    description: 'How many rows a sync has met so far.',
    fields: (t) => {
      const count = (name: keyof Progress['counts']) =>
        t.int({ nullable: false, resolve: ({ counts }) => counts[name] });
      return {
        read: count('read'),
        added: count('added'),
        changed: count('changed'),
        removed: count('removed'),
        failed: count('failed'),
        rereading: t.boolean({
          nullable: false,
          description: 'It is reading the lists again, for rows that it has not seen.',
          resolve: ({ reading }) => reading > 0,
        }),
      };
    },
  });

  const DatasetType = builder.objectRef<Dataset>(names.type('Dataset')).implement({
    description: 'A query whose rows are kept, with their history.',
    fields: (t) => ({
      name: t.exposeID('name', { nullable: false }),
      document: t.exposeString('document', { nullable: false }),
      variables: t.field({ type: 'JSON', resolve: ({ variables }) => variables }),
      key: t.exposeStringList('key', { description: "Null when it is the entity's own." }),
      schedule: t.exposeString('schedule'),
      skipUnchanged: t.boolean({ nullable: false, resolve: ({ skipUnchanged }) => skipUnchanged ?? false }),
      columns: t.field({
        type: 'JSON',
        nullable: false,
        description: "The fields of its rows: each one's name, type, depth in lists, enum values and own fields.",
        resolve: ({ columns }) => columns as Json,
      }),
      count: t.exposeInt('count', { nullable: false, description: 'Of its rows now.' }),
      seq: t.exposeInt('seq', { nullable: false, description: 'Of its latest change.' }),
      keptAfter: t.int({
        nullable: false,
        description: 'The `seq` of the last change that is no longer kept, or 0.',
        resolve: ({ pruned }) => pruned?.seq ?? 0,
      }),
      progress: t.expose('progress', {
        type: ProgressType,
        description: 'Of the sync that is under way, or that was cut off and will be taken up.',
      }),
      lastSync: t.field({
        type: RunType(builder),
        description: 'The latest, which may be under way.',
        resolve: (dataset, _, { services }) => services.datasets.lastSync(dataset),
      }),
      syncedAt: t.expose('syncedAt', { type: 'DateTime', description: 'When a sync last ended with no failure.' }),
      nextSyncAt: t.expose('nextSyncAt', { type: 'DateTime' }),
      webhook: t.expose('webhook', { type: WebhookType }),
      deliveries: t.field({
        type: [DeliveryType],
        nullable: false,
        description: "Its webhook's last 20 messages, newest first.",
        resolve: ({ deliveries = [] }) => deliveries,
      }),
      history: t.field({
        type: [ChangeType],
        nullable: false,
        description: 'The changes of the row with this key, newest first.',
        args: { key: t.arg({ type: 'JSON', required: true }), first: t.arg.int({ defaultValue: 100 }) },
        resolve: (dataset, args, context) => historyOf(dataset, args, context),
      }),
      changes: t.field({
        type: [ChangeType],
        nullable: false,
        description: 'The oldest first.',
        args: { after: t.arg.int({ defaultValue: 0 }), first: t.arg.int({ defaultValue: 100 }) },
        resolve: (dataset, args, context, { path }) => changesOf(dataset, args, context, path),
      }),
    }),
  });

  builder.queryFields((t) => ({
    [names.field('query', 'datasets')]: t.field({
      type: [DatasetType],
      nullable: false,
      resolve: (_, __, { services }) => services.datasets.list(),
    }),
    [names.field('query', 'dataset')]: t.field({
      type: DatasetType,
      args: { name: t.arg.id({ required: true }) },
      resolve: (_, { name }, { services }) => services.datasets.get(name),
    }),
  }));

  builder.mutationFields((t) => ({
    [names.field('mutation', 'saveDataset')]: t.field({
      type: DatasetType,
      nullable: false,
      description: 'Replaces the definition of any dataset of that name, and keeps its rows and history.',
      args: {
        name: t.arg.id({ required: true }),
        document: t.arg.string({ required: true }),
        variables: t.arg({ type: 'JSON' }),
        key: t.arg.stringList({
          description: "The selected fields that tell rows apart, in place of the entity's key.",
        }),
        schedule: t.arg.string({ description: 'A cron expression, in UTC, or a length of time such as "15m".' }),
        webhook: t.arg({ type: 'URL', description: 'Gets every change from now on.' }),
        webhookSecret: t.arg.string({ description: '"whsec_…", to sign its messages. It is never shown again.' }),
        keepWebhook: t.arg.boolean({ description: 'With no `webhook`, keep the one that it has.' }),
        skipUnchanged: t.arg.boolean({ description: SKIP }),
      },
      resolve: (_, args, { services }) => services.datasets.save(given(args) as DatasetInput),
    }),
    [names.field('mutation', 'syncDataset')]: t.field({
      type: RunType(builder),
      nullable: false,
      description: 'Returns at once, with the sync that is under way if there is one.',
      args: { name: t.arg.id({ required: true }), skipUnchanged: t.arg.boolean({ description: SKIP }) },
      resolve: (_, { name, ...options }, { services }) => services.datasets.sync(name, given(options)),
    }),
    [names.field('mutation', 'retryWebhook')]: t.field({
      type: DatasetType,
      nullable: false,
      description: "Tries a dataset's undelivered message now, and not after its wait.",
      args: { name: t.arg.id({ required: true }) },
      resolve: (_, { name }, { services }) => services.datasets.retryWebhook(name),
    }),
    [names.field('mutation', 'removeDataset')]: t.boolean({
      nullable: false,
      description: 'With its rows and history. False when there was no such dataset.',
      args: { name: t.arg.id({ required: true }) },
      resolve: (_, { name }, { services }) => services.datasets.remove(name),
    }),
  }));

  builder.subscriptionField(names.field('subscription', 'changes'), (t) =>
    t.field({
      type: ChangeType,
      nullable: false,
      description: 'Replays the changes after `after`, and then follows.',
      args: { dataset: t.arg.id({ required: true }), after: t.arg.int({ defaultValue: 0 }) },
      subscribe: (_, { dataset, after }, context, { path }) => followChanges(dataset, after ?? 0, context, path),
      resolve: (change) => change,
    }),
  );

  declareStored(builder, datasets, names);
}
