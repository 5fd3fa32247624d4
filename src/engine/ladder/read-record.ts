import { FAILURES, type Failure, named } from '../../contracts/failure.js';
import { parseFormAddress } from '../../contracts/form.js';
import type { LoadOutcome, RecordData } from '../../contracts/load.js';
import { type FieldResult, type FieldResults, failuresIn, hasState } from '../../contracts/reading.js';
import type { Tier } from '../../contracts/tier.js';
import { noteRoute } from '../learn/route.js';
import { type Job, nameOf, ownPageIfAny } from '../run/job.js';
import { completeIdentity, failedField, type ReadAt, toResults } from './accept.js';
import { climb, type Goal, noWay } from './climb.js';
import type { Attempt, Ladder, Seen } from './rungs/rung.js';

/** Reads one record. Fallback is per field: a rung is tried only for the selected fields that are still unknown. */
export async function readRecord(job: Job, ladder?: Ladder): Promise<LoadOutcome<RecordData>> {
  const goal = new RecordGoal(job);
  const plan = await climb(goal, ladder);
  const outcome = goal.outcome();
  if (outcome.state === 'loaded' && !ladder) noteRoute(plan, Object.entries(outcome.fields).flatMap(tierOf));
  return outcome;
}

/** An empty array may mean only that nothing matched. */
function tierOf([name, result]: [string, FieldResult]): [string, Tier][] {
  return result.state === 'found' && result.from.locator && String(result.value) !== ''
    ? [[name, result.from.tier]]
    : [];
}

class RecordGoal implements Goal {
  private readonly results: FieldResults = {};
  private readonly doubtful = new Set<string>();
  /** Set when the site has answered for the whole record. */
  private verdict?: LoadOutcome<RecordData>;
  /** The last attempt that read anything. */
  private origin?: ReadAt;
  private validators?: RecordData['validators'];
  private failure?: Failure;

  /** The address of the last page that was read. */
  private pageUrl?: string;
  /** Why a model's answer was no good, which says more than an agent's failing after it. */
  private rejection = '';

  constructor(public job: Job) {}

  wanted(): string[] | undefined {
    if (this.verdict) return undefined;
    const asked = this.job.load.fields.filter((name) => !this.isGiven(name));
    if (asked.length) {
      const open = asked.filter((name) => this.isOpen(name));
      return open.length ? open : undefined;
    }
    // Asked for its key alone, the record must still be seen to exist: any value of it will do.
    if (hasState(this.results, 'found')) return undefined;
    return this.job.operation.shape.fields.map(({ name }) => name);
  }

  accept(attempt: Attempt, tier: Tier, fields: string[]): boolean {
    if (attempt.state === 'read') this.take(attempt, tier);
    // A page that gave no value was only where the agent's search began.
    else if (!this.origin || (attempt.evidence && !hasState(this.results, 'found'))) this.verdict = attempt;
    else {
      const message = `${this.job.url} was not found, though the record exists.`;
      this.fail({ code: 'DRIFT', message, hint: "Check the entity's url." }, fields);
    }
    return attempt.state === 'read';
  }

  fail(given: Failure, fields: string[], tier?: Tier): void {
    const isAfterModel = tier === 'AGENT' && this.rejection && !this.job.run.signal.aborted;
    const failure = isAfterModel ? { ...given, message: `${this.rejection} ${given.message}` } : given;
    this.failure = failure;
    for (const name of fields) {
      if (this.results[name]?.state !== 'found') this.results[name] = failedField(this.job, name, failure);
      this.doubtful.delete(name);
    }
  }

  outcome(): LoadOutcome<RecordData> {
    const { job, results, origin } = this;
    if (this.verdict) return this.verdict;
    const asked = job.load.fields.filter((name) => !this.isGiven(name));
    if (!origin || (!asked.length && this.wanted())) {
      const failure =
        this.failure ?? Object.values(results).find((result) => result.state === 'failed')?.failure ?? noWay(job);
      return { state: 'failed', failure: named(nameOf(job), failure) };
    }
    // A doubt that nobody climbed to settle must not reach the cache.
    for (const name of this.doubtful) if (!asked.includes(name)) delete results[name];
    this.addIdentity(origin);
    for (const name of asked) Object.assign(results, results[name] ? {} : this.unsupplied(name, origin));

    return { state: 'loaded', fields: results, fetchedAt: origin.fetchedAt, validators: this.validators };
  }

  /** The lookup itself gives the key, and with a template the address. */
  private isGiven(name: string): boolean {
    const { byKey, shape } = this.job.operation;
    return byKey && (name === shape.key || (name === 'url' && shape.template !== undefined && !shape.schemas.url));
  }

  private isOpen(name: string): boolean {
    const result = this.results[name];
    return !result || this.doubtful.has(name) || (result.state === 'failed' && !this.isSettled(result.failure));
  }

  /** A field that failed by itself, as an ambiguous date does, would fail on any rung. */
  private isSettled(failure: Failure): boolean {
    return !FAILURES[failure.code].climb && failure.code !== this.failure?.code;
  }

  private take({ rows: [readings = {}], doubtful = [], url, fetchedAt, validators, snapshot }: Seen, tier: Tier): void {
    const { job } = this;
    this.pageUrl = snapshot?.url ?? this.pageUrl;
    if (tier === 'MODEL')
      this.rejection = failuresIn(Object.values(readings))
        .map(({ message }) => message)
        .join(' ');
    this.origin = { tier, url, fetchedAt };
    this.validators ??= validators;
    for (const [name, result] of Object.entries(toResults(job, readings, this.origin))) {
      const old = this.results[name];
      if (old && old.state !== 'failed' && !this.doubtful.has(name)) continue;
      this.results[name] = result;
      if (doubtful.includes(name)) this.doubtful.add(name);
      else this.doubtful.delete(name);
    }
    const address = this.results.url;
    const found = address?.state === 'found' && job.operation.shape.key ? String(address.value) : undefined;
    // From here on, "not modified" would leave no room for what has just been read.
    this.job = {
      ...job,
      url: job.url ?? (found && ownPageIfAny(found, job.source)),
      load: { ...job.load, validators: undefined },
    };
  }

  private addIdentity(origin: ReadAt): void {
    const { job, results } = this;
    const { byKey, shape } = job.operation;
    const give = (name: string, value: string | number): void =>
      void Object.assign(results, toResults(job, { [name]: { state: 'found', value } }, origin));
    if (!shape.key) return;
    const given = job.input[shape.key];
    if ((byKey && shape.key === 'url') || (results[shape.key]?.state !== 'found' && given !== undefined))
      give(shape.key, given as string);
    const page = this.pageUrl ?? job.url;
    if (!results.url && page && !shape.schemas.url && !(byKey && shape.template))
      give('url', parseFormAddress(page).address);
    completeIdentity(job, results);
  }

  /** No rung spoke of this field. An API that leaves out an optional one says that there is none. */
  private unsupplied(name: string, origin: ReadAt): FieldResults {
    const { job } = this;
    const byApi =
      job.load.pastApi ||
      Object.values(this.results).some((result) => result.state !== 'failed' && result.from.tier === 'API');
    const field = job.operation.shape.fields.find((each) => each.name === name);
    if (byApi && field?.optional) return toResults(job, { [name]: { state: 'absent' } }, origin);
    const lacking: Failure = {
      code: 'DRIFT',
      message: 'the api did not give it.',
      hint: 'Return it, read it from the page, or make it optional.',
    };
    return { [name]: failedField(job, name, byApi ? lacking : noWay(job)) };
  }
}
