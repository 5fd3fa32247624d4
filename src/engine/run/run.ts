import { setMaxListeners } from 'node:events';
import { type Announcement, EVENTS_CHANNEL, type EventBody, type RunEvent } from '../../contracts/events.js';
import { type Failure, SitegraphError, type Warning } from '../../contracts/failure.js';
import type { Json } from '../../contracts/json.js';
import {
  addCost,
  type Cost,
  isBackground,
  type Outcome,
  type Policy,
  type RunRecord,
  type RunState,
  type ScrapeRequest,
} from '../../contracts/run.js';
import type { Tab } from '../../contracts/tab.js';
import { costsMore, type Tier } from '../../contracts/tier.js';
import { type Aside, type Http, Unreached, type WebRequest } from '../../contracts/web.js';
import type { FullDeps } from './deps.js';
import type { TimeLimit } from './time-limit.js';

/** Events that come within this time share a transaction. */
const FLUSH_MS = 20;

/** `value` as it may be stored or shown with this request's run. */
export function redactedFor<Value>({ source = '', url }: ScrapeRequest, deps: FullDeps, value: Value): Value {
  return deps.credentials.redact(value, deps.catalog.sources.get(source)?.origin ?? url);
}

/** One execution: its deadline, signal, budget and log. Every part of the engine is handed this. */
export class Run {
  readonly id: string;
  /** Tells the parts of one run apart. */
  readonly partId: string;
  readonly policy: Policy;
  readonly state: RunState;
  openQuestions = 0;
  /** The steps that its agents have taken between them. */
  agentSteps = 0;
  /** A failed page has been kept. A batch can fail a hundred times in the same way, and one picture shows it. */
  hasEvidence = false;
  /** The tabs that it has on loan. */
  readonly tabs = new Set<Tab>();
  lastScreenshot?: { number: number; image: string };
  private readonly createdAt: number;
  /** The fetches that have a place in the budget, and have not gone out. */
  private unsent = 0;
  /** What its source's log has been told of its cost. */
  private logged: Cost;
  private unstored: RunEvent[] = [];
  private storing: Promise<void> = Promise.resolve();
  private timer?: NodeJS.Timeout;
  private effect?: Promise<void>;

  constructor(
    { id, request: _, createdAt, ...state }: RunRecord,
    readonly request: ScrapeRequest,
    readonly deps: FullDeps,
    /** Aborts with a SitegraphError: CANCELLED, or BUDGET at the deadline. */
    readonly signal: AbortSignal,
    private readonly limit: TimeLimit,
    /** Starts another run, for which no reply waits. */
    readonly spawn: (request: ScrapeRequest, signal: AbortSignal) => Promise<unknown>,
    /** Does another request as a part of this run. */
    readonly perform: (request: ScrapeRequest, signal: AbortSignal) => Promise<Outcome>,
    /** A part has its own budget and attempts, but is not stored: it writes to this run's log, under its id. */
    readonly parent?: Run,
    readonly aside: Aside = (waiting) => waiting,
  ) {
    // Every load of a batch listens.
    setMaxListeners(0, signal);
    this.id = parent?.id ?? id;
    this.partId = id;
    this.createdAt = createdAt;
    this.state = state;
    this.logged = { ...state.cost };
    this.policy = request.policy ?? {};
  }

  /** Epoch milliseconds. */
  get deadline(): number {
    return this.limit.deadline;
  }

  get isBackground(): boolean {
    return isBackground((this.parent ?? this).request);
  }

  /** `Locks.hold`, with no worker held while another run has the lock: that one may be waiting for a slow host. */
  holding<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
    let taken = (): void => {};
    void this.aside(
      new Promise<void>((resolve) => {
        taken = resolve;
      }),
    );
    return this.deps.locks
      .hold(name, () => {
        taken();
        return work();
      })
      .finally(taken);
  }

  /** Stops our own time limit while a person is waited for, and returns the way to go on. A caller's `maxMs` runs on. */
  pauseClock(): () => void {
    return this.limit.pause();
  }

  allows(tier: Tier): boolean {
    return !costsMore(tier, this.policy.maxTier ?? (this.deps.model ? 'AGENT' : 'BROWSER'));
  }

  /** Counts a browser page that is about to be opened. Throws BUDGET if there is none left. */
  spend(kind: 'browserPages'): void {
    this.checkBudget();
    this.state.cost[kind] += 1;
  }

  /**
   * One fetch. It takes its place in the budget at once, and is a cost only when it is sent: robots.txt, a
   * cancellation or a closed port may come first.
   */
  async send<Way extends 'fetch' | 'snapshot'>(way: Way, request: WebRequest): Promise<Awaited<ReturnType<Http[Way]>>> {
    this.checkBudget();
    const { cost } = this.state;
    const count = (change: 1 | -1): void => {
      cost.fetches += change;
      this.unsent -= change;
    };
    let hops = 0;
    async function beforeSend(): Promise<void> {
      await request.beforeSend?.();
      if (!hops++) count(1);
    }
    this.unsent += 1;
    if (!this.deps.web.isPaced && !hops++) count(1);
    try {
      return (await this.deps.web[way]({ ...request, beforeSend })) as Awaited<ReturnType<Http[Way]>>;
    } catch (error) {
      if (hops === 1 && error instanceof Unreached) count(-1);
      throw error;
    }
  }

  private checkBudget(): void {
    this.signal.throwIfAborted();
    const { fetches, browserPages } = this.state.cost;
    if (fetches + browserPages + this.unsent < (this.policy.maxFetches ?? Number.POSITIVE_INFINITY)) return;
    throw new SitegraphError('BUDGET', 'The budget of fetches is spent.', { hint: "Raise the policy's maxFetches." });
  }

  warn(warning: Warning): void {
    const { warnings } = this.state;
    if (!warnings.some(({ code, message }) => code === warning.code && message === warning.message))
      warnings.push(warning);
  }

  /** Logs a request or a browser page that began at `started`, by `performance.now()`. */
  logVisit({ url, status }: { url: string; status: number }, tier: Tier, started: number): void {
    this.emit({ type: 'Fetched', url, httpStatus: status, tier, ms: Math.round(performance.now() - started) });
  }

  /** Throws BUDGET unless the policy allows the tier. `needer` is the subject of the message. */
  require(tier: Tier, needer: string): void {
    if (!this.allows(tier)) throw SitegraphError.from(this.ruledOut(tier, needer));
  }

  ruledOut(tier: Tier, needer: string): Failure {
    const message = `${needer} needs the tier ${tier}, and the policy stops at ${this.policy.maxTier}.`;
    return { code: 'BUDGET', message, hint: 'Raise maxTier.' };
  }

  /** Logs an event. It is stored first and announced second, a moment later; `flush` waits for that. */
  emit(body: EventBody): void {
    // Work that outlives its run, such as an adapter that ignores the signal, has no log to write to.
    if (this.state.finishedAt !== undefined && body.type !== 'RunFinished') return;
    const { state, deps, parent } = this;
    if (parent) {
      if (body.type !== 'RunStarted' && body.type !== 'RunFinished') parent.emit(body);
      return;
    }
    state.lastSeq += 1;
    this.unstored.push({
      ...redactedFor(this.request, deps, body),
      runId: this.id,
      seq: state.lastSeq,
      attempt: state.attempts,
      at: deps.clock(),
    });
    this.timer ??= setTimeout(() => this.flush().catch(deps.report), FLUSH_MS);
  }

  /** Stores the events so far, with the state. If it rejects, the next flush tries them again. */
  flush(): Promise<void> {
    if (this.parent) return this.parent.flush();
    clearTimeout(this.timer);
    this.timer = undefined;
    this.storing = this.storing.catch(() => {}).then(() => this.store());
    return this.storing;
  }

  /** Call this, and wait, before the first step that could change something. After it nothing is tried again. */
  async startEffect(description: string): Promise<void> {
    this.signal.throwIfAborted();
    if (this.state.finishedAt !== undefined) throw new SitegraphError('CANCELLED', 'The run has already ended.');
    this.effect ??= this.storeEffect(description);
    await this.effect;
  }

  private async storeEffect(description: string): Promise<void> {
    this.state.effectStarted = true;
    this.emit({ type: 'EffectStarted', description });
    try {
      await this.flush();
    } catch (error) {
      // Every step of this run now fails before it is taken, so nothing has been changed.
      this.state.effectStarted = false;
      throw error;
    }
  }

  /** A part's cost is its parent's too, but is logged for its own source: a sync may read several. */
  chargeParent(): void {
    if (!this.parent) return;
    this.logCost();
    for (const total of [this.parent.state.cost, this.parent.logged]) addCost(total, this.state.cost);
  }

  /** As it is spent, since a sync can last for hours. */
  private logCost(): void {
    const { source, profile } = this.request;
    const [now, more] = [this.state.cost, { ...this.state.cost }];
    for (const kind of Object.keys(now) as (keyof Cost)[]) more[kind] -= this.logged[kind];
    this.logged = { ...now };
    if (source !== undefined && Object.values(more).some(Boolean))
      this.deps.sourceLogs.spend(source, profile, more, this.deps.clock());
  }

  private async store(): Promise<void> {
    const { store, bus, onEvent } = this.deps;
    const events = [...this.unstored];
    this.logCost();
    await store.runs.append(this.id, events, redactedFor(this.request, this.deps, this.state));
    this.unstored = this.unstored.slice(events.length);
    if (!events.length) return;
    const { source, operation, profile } = this.request;
    const { tier, cost, finishedAt } = this.state;
    const ended = finishedAt === undefined ? undefined : { operation, tier, cost, ms: finishedAt - this.createdAt };
    const announcement: Announcement = { runId: this.id, source, profile, tag: this.policy.tag, events, ended };
    bus.publish(EVENTS_CHANNEL, announcement as unknown as Json);
    if (onEvent) for (const event of events) onEvent(event);
  }
}
