import type { Scope } from '../contracts/cache.js';
import { parseInput } from '../contracts/failure.js';
import { addCost, noCost, type Outcome, Policy, type ScrapeRequest } from '../contracts/run.js';
import { type Context, given } from './context.js';
import type { Path } from './reply.js';

export interface ScopeArgs {
  profile?: string | null;
  policy?: object | null;
}

/** A Scope, with the operation that it is part of. It travels down in parent values, since one query can name two profiles. */
export interface Branch extends Scope {
  readonly context: Context;
  /** The same budget and policy, under no profile. */
  anonymous(): Branch;
  /** Lets go of all that it has loaded. Its budget goes on. */
  forget(): void;
}

/** Opens the branch under a root field. Its budget is shared by all the runs below it. */
export function openBranch(context: Context, args: ScopeArgs, path?: Path): Branch {
  const asked = parseInput(Policy, given(args.policy ?? {}), 'The policy');
  const policy = context.whole?.policy?.(asked) ?? asked;
  const startedAt = Date.now();
  const spent = noCost();
  const runs = new Set<string>();
  const rationed = policy.maxFetches !== undefined || policy.maxTokens !== undefined;
  let turn: Promise<unknown> = Promise.resolve();

  function count(outcome: Outcome): void {
    if (runs.has(outcome.id)) return;
    runs.add(outcome.id);
    addCost(spent, outcome.cost);
    context.reply.count(outcome, path);
  }

  async function run(request: ScrapeRequest): Promise<Outcome> {
    const left = (limit: number | undefined, used: number): number | undefined => limit && Math.max(0, limit - used);
    const outcome = await context.services.runs.submit({
      ...request,
      since: startedAt,
      policy: {
        ...policy,
        maxFetches: left(policy.maxFetches, spent.fetches + spent.browserPages),
        maxTokens: left(policy.maxTokens, spent.modelTokens),
        maxMs: left(policy.maxMs, Date.now() - startedAt),
      },
    });
    count(outcome);
    return outcome;
  }

  function under(profile: string | undefined): Branch {
    const values = new Map<string, unknown>();
    const branch: Branch = {
      context,
      profile,
      policy,
      startedAt,
      lane: context.whole?.lane,
      isScan: context.whole !== undefined,
      basis: context.reply.basis,
      count,
      waitedFor: (runId) => runs.has(runId),
      anonymous: () => (profile === undefined ? branch : branch.once('anonymous', () => under(undefined))),
      forget() {
        for (const name of values.keys()) if (name !== 'source') values.delete(name);
        const { entries, hits, keyspaces } = branch.basis;
        entries.clear();
        hits.length = keyspaces.length = 0;
      },
      submit(request) {
        if (!rationed) return run({ ...request, profile });
        // Two runs at once could each spend all that is left.
        const outcome = turn.then(() => run({ ...request, profile }));
        turn = outcome.catch(() => {});
        return outcome;
      },
      once<Value>(name: string, make: () => Value) {
        if (!values.has(name)) values.set(name, make());
        return values.get(name) as Value;
      },
    };
    return branch;
  }

  return under(args.profile ?? undefined);
}
