import { LRUCache } from 'lru-cache';
import { pino } from 'pino';
import { type Announcement, EVENTS_CHANNEL } from '../contracts/events.js';
import { failureOf } from '../contracts/failure.js';
import { Settings } from '../contracts/settings.js';
import { learnInThreads } from '../engine/page/threads/weight.js';
import type { Gateway, GatewayOptions } from '../gateway.js';
import type { Invocation } from './command.js';

/** A site that is down fails thousands of runs alike. Above level info, one line in this time says so. */
const SAME_FAILURE_MS = 10_000;

/** Opens the gateway of a process that stays up, with its log as JSON Lines on standard error. */
export async function openLogged(
  { settings, open }: Pick<Invocation<object>, 'settings' | 'open'>,
  overrides?: GatewayOptions,
): Promise<Gateway> {
  const log = pino(
    {
      level: Settings.parse(settings).logLevel,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
    },
    process.stderr,
  );
  let redact = <Value>(value: Value): Value => value;
  function report(error: unknown): void {
    const { message, code, hint } = redact(failureOf(error));
    log.error({ code, hint }, message);
  }
  learnInThreads();
  const gateway = await open({ ...overrides, report, recover: true });
  redact = gateway.deps.credentials.redact;

  const lately = new LRUCache<string, true>({ max: 1000, ttl: SAME_FAILURE_MS });
  gateway.deps.bus.subscribe(EVENTS_CHANNEL, (message) => {
    const { runId, source, profile, tag, events, ended } = message as unknown as Announcement;
    for (const event of events) {
      if (event.type === 'RecipeRepaired' || event.type === 'RevisionProposed')
        log.warn({ runId, source, revisionId: event.revisionId }, event.type);
      if (event.type !== 'RunFinished') log.debug(event, event.type);
      else {
        const kind = event.failure && `${source} ${event.failure.code}`;
        const isNews = kind !== undefined && !lately.has(kind);
        if (isNews) lately.set(kind, true);
        log[isNews ? 'warn' : 'info'](
          { runId, source, profile, tag, status: event.status, failure: event.failure, ...ended },
          event.type,
        );
      }
    }
  });
  return gateway;
}
