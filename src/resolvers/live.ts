import { setTimeout as sleep } from 'node:timers/promises';
import { Repeater } from '@repeaterjs/repeater';
import { type DocumentNode, execute, type GraphQLError, type GraphQLResolveInfo, Kind, visit } from 'graphql';
import { FAILURES, type FailureCode, SitegraphError } from '../contracts/failure.js';
import type { Policy } from '../contracts/run.js';
import type { Source } from '../contracts/source.js';
import { type Context, given } from './context.js';
import { openSource, type SourceNode } from './operations.js';
import { Reply, type Result } from './reply.js';
import type { ScopeArgs } from './scope.js';

const LONGEST_INTERVAL_SECONDS = 7 * 86_400;
/** A failure that is no outage, such as DRIFT, is sent once it has lasted this long: silence would pass for "no change". */
const LASTING = { polls: 3, ms: 60_000 };

export interface LiveArgs extends ScopeArgs {
  everySeconds: number;
}

/** A poll executes the subscription's own selection with no result. An event then only hands that poll's result on. */
export interface Tick {
  result?: Result;
}

export function resolveTick(
  { result }: Tick,
  source: Source,
  args: LiveArgs,
  context: Context,
  info: GraphQLResolveInfo,
): SourceNode | null {
  if (result) {
    context.reply.replace(result);
    return null;
  }
  const policy: Policy = given(args.policy ?? {});
  const maxAgeSeconds = Math.min(policy.maxAgeSeconds ?? args.everySeconds, args.everySeconds);
  return openSource(source, { profile: args.profile, policy: { ...policy, maxAgeSeconds } }, context, info);
}

/** The selection at first, and then whenever it changes. Subscribers share their polls through the cache. */
export function watch({ everySeconds }: LiveArgs, context: Context, info: GraphQLResolveInfo): AsyncIterable<Tick> {
  if (everySeconds < 1 || everySeconds > LONGEST_INTERVAL_SECONDS) {
    throw new SitegraphError(
      'BAD_INPUT',
      `everySeconds must be from 1 to ${LONGEST_INTERVAL_SECONDS}, and is ${everySeconds}.`,
    );
  }
  const { schema, operation, fragments, variableValues } = info;
  const document: DocumentNode = { kind: Kind.DOCUMENT, definitions: [operation, ...Object.values(fragments)] };
  const changes = new Changes(comparable(document));

  return new Repeater<Tick>(async (push, stop) => {
    const ended = new AbortController();
    void stop.then(() => ended.abort());
    const signal = AbortSignal.any([ended.signal, context.services.closing]);
    while (!signal.aborted) {
      const contextValue = { ...context, reply: new Reply() };
      const result = contextValue.reply.finish(
        await execute({ schema, document, variableValues, contextValue, rootValue: {} }),
      );
      if (!signal.aborted && changes.isNews(result)) await push({ result });
      await sleep(everySeconds * 1000, undefined, { signal }).catch(() => {});
    }
    stop();
  });
}

type Replacer = (key: string, value: unknown) => unknown;

/** Takes out what is no change: provenance, which differs at every poll, and the zeros that part 64.50 from 64.5. */
function comparable(document: DocumentNode): Replacer {
  const [provenance, amounts] = [keysOf('_provenance', document), keysOf('amount', document)];
  return (key, value) => {
    if (provenance.has(key)) return undefined;
    const isDecimal = amounts.has(key) && typeof value === 'string' && /^-?\d+\.\d+$/.test(value);
    return isDecimal ? value.replace(/\.?0+$/, '') : value;
  };
}

function keysOf(field: string, document: DocumentNode): Set<string> {
  const keys = new Set<string>();
  visit(document, { Field: ({ name, alias }) => void (name.value === field && keys.add((alias ?? name).value)) });
  return keys;
}

type Tree = Record<string | number, unknown>;

/** Decides which polls a subscriber hears of. What could not be read counts as what it was before. */
class Changes {
  private known?: Tree;
  private sentErrors = new Set<string>();
  private failing?: { since: number; polls: number };

  constructor(private readonly comparable: Replacer) {}

  isNews({ data, errors = [] }: Result): boolean {
    const current: Tree = JSON.parse(JSON.stringify({ data }, this.comparable));
    const fresh = errors.filter((error) => !this.sentErrors.has(nameOf(error)));
    const isLasting = this.lasts(fresh);
    if (this.known && !isLasting) {
      for (const { path = [] } of fresh) restore(current, this.known, ['data', ...path]);
      if (JSON.stringify(current) === JSON.stringify(this.known)) return false;
    }
    // An error whose old value was put back stays fresh, or the next poll would see its null as a change.
    this.sentErrors = new Set(errors.filter((error) => isLasting || !this.known || !fresh.includes(error)).map(nameOf));
    this.known = current;
    return true;
  }

  private lasts(errors: GraphQLError[]): boolean {
    const isOutage = ({ extensions }: GraphQLError): boolean => FAILURES[extensions.code as FailureCode]?.retry;
    const { since, polls } = this.failing ?? { since: Date.now(), polls: 0 };
    this.failing = errors.every(isOutage) ? undefined : { since, polls: polls + 1 };
    return this.failing !== undefined && this.failing.polls >= LASTING.polls && Date.now() - since >= LASTING.ms;
  }
}

function nameOf({ path, extensions }: GraphQLError): string {
  return `${extensions.code} ${path?.join('.')}`;
}

/** Puts the old value back at `path`, or higher up where the failure took a parent with it. */
function restore(current: Tree, known: Tree, [step, ...rest]: (string | number)[]): void {
  if (step === undefined || known[step] === undefined) return;
  if (rest.length && current[step] && known[step]) restore(current[step] as Tree, known[step] as Tree, rest);
  else if (!rest.length || !current[step]) current[step] = known[step];
}
