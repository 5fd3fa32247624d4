import { randomBytes } from 'node:crypto';
import type { GraphQLSchema } from 'graphql';
import type { Dataset, DatasetInput, Webhook } from '../contracts/dataset.js';
import { failureOf, SitegraphError } from '../contracts/failure.js';
import { stableJson } from '../contracts/json.js';
import type { Catalog } from '../contracts/source.js';
import { parseDocument, placed } from '../resolvers/document.js';
import { type Key, keyOf } from './key.js';
import { type Plan, planOf, succeeding } from './plan.js';
import { editionOf } from './sync.js';

/** A dataset's plan and key under today's schema. Throws BAD_INPUT, starting with `otherwise`, if it has none. */
export function examine(
  { document, variables, key }: Pick<DatasetInput, 'document' | 'variables' | 'key'>,
  schema: GraphQLSchema,
  catalog: Catalog,
  otherwise: string,
): { plan: Plan; key: Key } {
  try {
    const plan = planOf({ schema, document: parseDocument(document), variableValues: variables }, catalog);
    return { plan, key: keyOf(plan, key) };
  } catch (error) {
    const failure = failureOf(error, 'BAD_INPUT');
    throw SitegraphError.from({ ...failure, message: `${otherwise} ${placed(error)}` });
  }
}

export function emptyDataset({ name, document }: DatasetInput): Dataset {
  const id = randomBytes(6).toString('hex');
  return { id, name, document, columns: [], access: [], count: 0, seq: 0, changedAt: 0, syncs: 0, missedBefore: {} };
}

interface Definition extends Omit<DatasetInput, 'webhook' | 'webhookSecret' | 'keepWebhook'> {
  nextSyncAt?: number;
  receiver?: Pick<Webhook, 'origin' | 'sealed' | 'isSigned'>;
}

/** Gives a dataset a new definition. Its rows and their history stay. */
export function redefine(dataset: Dataset, definition: Definition, { plan, key }: { plan: Plan; key: Key }): Dataset {
  const { document, variables, schedule, skipUnchanged, nextSyncAt, receiver } = definition;
  if (editionOf(dataset) !== editionOf(definition)) {
    Object.assign(dataset, { writer: undefined, progress: undefined, isPaused: undefined });
  }
  // Under a new key every row vanishes, and that needs no confirming.
  if (String(dataset.key) !== String(definition.key))
    for (const { group } of plan.feeds) dataset.missedBefore[group] = dataset.syncs + 1;
  if (dataset.schedule !== schedule) dataset.nextSyncAt = nextSyncAt;
  const access = new Map([...dataset.access, ...plan.access].map((part) => [stableJson(part), part]));
  return Object.assign(dataset, {
    document,
    variables,
    key: definition.key,
    schedule,
    skipUnchanged,
    columns: succeeding(dataset.columns, plan.columns),
    keyColumn: key.column,
    access: [...access.values()],
    webhook: receiver && { ...receiver, delivered: dataset.webhook?.delivered ?? dataset.seq, tries: 0 },
  } satisfies Partial<Dataset>);
}
