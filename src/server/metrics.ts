import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import { type Announcement, EVENTS_CHANNEL } from '../contracts/events.js';
import { OPEN_STATUSES } from '../contracts/run.js';
import type { Gateway } from '../gateway.js';

const registries = new WeakMap<Gateway, Registry>();
let ofProcess: Registry | undefined;

/** Counts from the gateway's events, from now on. With Redis those are all the machines' events. */
export function startMetrics(gateway: Gateway): void {
  if (registries.has(gateway)) return;
  const registers = [new Registry()] as [Registry];
  registries.set(gateway, registers[0]);
  const counter = (name: string, help: string, ...labels: string[]): Counter =>
    new Counter({ name: `sitegraph_${name}_total`, help, labelNames: ['source', ...labels], registers });

  const runs = counter('runs', 'Runs that ended, by the costliest tier that gave a value.', 'status', 'tier');
  const failures = counter('failures', 'Runs that ended with a failure.', 'code');
  const fetches = counter('fetches', 'Requests that were answered, and pages that were rendered.', 'tier');
  const drift = counter('drift', 'Runs that met a changed page, by what came of it.', 'outcome');
  const tokens = counter('model_tokens', 'Tokens of model calls. Cached ones are among the input too.', 'kind');
  const buckets = [0.01, 0.05, 0.25, 1, 2.5, 10, 30, 120];
  const seconds = new Histogram({
    name: 'sitegraph_run_seconds',
    help: 'From accepted to ended.',
    labelNames: ['source'],
    buckets,
    registers,
  });
  const lookups = counter('cache_lookups', "Records and list pages asked of this process's cache.", 'result');
  Object.assign(lookups, {
    collect() {
      lookups.reset();
      for (const [source, { hits, misses }] of gateway.services.lookups) {
        lookups.inc({ source, result: 'hit' }, hits);
        lookups.inc({ source, result: 'miss' }, misses);
      }
    },
  });
  const queue: Gauge = new Gauge({
    name: 'sitegraph_queue_runs',
    help: 'Runs that have not ended.',
    labelNames: ['status'],
    registers,
    async collect() {
      for (const status of OPEN_STATUSES) queue.set({ status }, await gateway.deps.store.runs.count(status));
    },
  });

  gateway.deps.bus.subscribe(EVENTS_CHANNEL, (message) => {
    const { source: named = '', events, ended } = message as unknown as Announcement;
    // A caller can name any source, and each name would be a new series.
    const source = gateway.services.catalog.sources.has(named) ? named : '';
    for (const event of events) {
      if (event.type === 'Fetched') fetches.inc({ source, tier: event.tier });
      if (event.type === 'RecipeRepaired') drift.inc({ source, outcome: 'repaired' });
      if (event.type === 'RevisionProposed') drift.inc({ source, outcome: 'proposed' });
      if (event.type === 'ModelCalled') {
        for (const kind of ['input', 'output', 'cached'] as const) tokens.inc({ source, kind }, event[`${kind}Tokens`]);
      }
      if (event.type !== 'RunFinished') continue;
      runs.inc({ source, status: event.status, tier: ended?.tier ?? '' });
      seconds.observe({ source }, (ended?.ms ?? 0) / 1000);
      if (event.failure) failures.inc({ source, code: event.failure.code });
      if (event.failure?.code === 'DRIFT') drift.inc({ source, outcome: 'failed' });
    }
  });
}

/** In Prometheus's text format. The process's own figures are gathered only once someone has asked. */
export async function metricsOf(gateway: Gateway): Promise<string> {
  if (!ofProcess) {
    ofProcess = new Registry();
    collectDefaultMetrics({ register: ofProcess });
  }
  return (await Promise.all([registries.get(gateway)?.metrics(), ofProcess.metrics()])).join('\n');
}
