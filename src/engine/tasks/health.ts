import { SitegraphError } from '../../contracts/failure.js';
import { type HealthRecord, judgeHealth, type Visit } from '../../contracts/health.js';
import { byName } from '../../contracts/json.js';
import type { Load } from '../../contracts/load.js';
import { lookupOf, mayRead, type Operation, sourceNamed } from '../../contracts/source.js';
import { costliest } from '../../contracts/tier.js';
import type { Run } from '../run/run.js';
import type { TaskResult } from './task.js';

/** Of a list that has no pages of its own. */
const ROWS = 5;

/** A fresh check: one read of each of a source's queries, past the cache and with no model. */
export async function runHealth(run: Run): Promise<TaskResult> {
  const { request, deps, signal } = run;
  const source = sourceNamed(deps.catalog, request.source);
  const { profile } = request;
  const { health: known } = await deps.sourceLogs.get(source.name);
  const reads = Object.values(source.queries).flatMap((query) => [query, lookupOf(source, query.shape) ?? query]);
  const planned = Object.values(byName(reads, (operation) => operation)).flatMap((operation) => {
    const load = operation.auth && profile === undefined ? undefined : loadFor(operation, known, profile);
    return load ? { operation: operation.name, load } : [];
  });
  if (!planned.length) {
    throw new SitegraphError('BAD_INPUT', `Each query of ${source.name} needs an input or a profile.`, {
      hint: 'Name a profile, give a query an example, or ask one once: a check repeats what was last asked.',
    });
  }

  const outcomes = await Promise.all(
    planned.map(({ operation, load }) =>
      run.perform({ source: source.name, operation, profile, loads: [load], policy: { maxTier: 'BROWSER' } }, signal),
    ),
  );
  const { health, troubles } = judgeHealth((await deps.sourceLogs.get(source.name)).health, deps.clock());
  const checked = outcomes.map(({ failure, detail }, at) => {
    const { operation, load } = planned[at] as (typeof planned)[number];
    const isMissing = (detail as { state: string }[] | undefined)?.[0]?.state === 'missing';
    return { operation, input: load.input, result: failure?.code ?? (isMissing ? 'NOT_FOUND' : 'OK') };
  });
  const failures = [
    ...outcomes.flatMap(({ failure }) => failure ?? []),
    ...troubles.flatMap(({ runId, failure }) => (runId === run.id ? failure : [])),
  ];
  return {
    output: health === 'FAILING' && failures.length ? undefined : { items: checked },
    tier: costliest(outcomes.flatMap(({ tier }) => tier ?? [])),
    failures,
    isFinal: true,
  };
}

/** What last failed, else what last worked, else an example. Another profile's inputs are its own. */
function loadFor(operation: Operation, { operations }: HealthRecord, profile?: string): Load | undefined {
  const { trouble, read } = operations.find(({ name }) => name === operation.name) ?? {};
  const isUsable = (visit?: Visit): boolean =>
    visit?.load !== undefined &&
    (visit.profile === undefined || visit.profile === profile) &&
    operation.inputSchema.safeParse(visit.load.input).success;
  const names = operation.shape.fields.map(({ name }) => name);
  const limit = operation.kind === 'list' ? ROWS : undefined;
  const earlier = [trouble, read].find(isUsable)?.load;
  if (earlier) return { ...earlier, fields: earlier.fields.filter((name) => names.includes(name)), limit };

  const [example] = operation.examples;
  const input = example?.input ?? {};
  if (!operation.inputSchema.safeParse(input).success) return undefined;
  return { input, fields: names.filter((name) => mayRead(operation, name)), url: example?.url, limit };
}
