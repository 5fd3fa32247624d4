import type { Page } from 'playwright-core';
import type { CallAgent } from '../../../contracts/agent.js';
import type { Question } from '../../../contracts/events.js';
import { SitegraphError } from '../../../contracts/failure.js';
import type { Field, ValueContext } from '../../../contracts/field.js';
import { type JsonObject, mapValues } from '../../../contracts/json.js';
import type { Readings } from '../../../contracts/reading.js';
import { type Selector, type SelectorInput, toSelector } from '../../../contracts/selector.js';
import type { Exchange, Snapshot } from '../../../contracts/snapshot.js';
import type { StageContext } from '../../../contracts/stage.js';
import {
  describeState,
  describeTarget,
  inputsIn,
  type PageState,
  type Step,
  withPlaceholders,
} from '../../../contracts/steps.js';
import type { Tab } from '../../../contracts/tab.js';
import { contextOf } from '../../page/context.js';
import { threadedIfHeavy } from '../../page/threads/pool.js';
import { readSelectors } from '../../read/selectors.js';
import { readSupplied } from '../../read/supplied.js';
import { ask } from '../../run/interaction.js';
import { type Job, nameOf, startWrite } from '../../run/job.js';
import { countUse } from '../../run/selector-use.js';
import { workflowOf } from './cast.js';
import { watchUses } from './uses.js';

export const WORK = {
  read: (snapshot: Snapshot, selectors: Record<string, Selector>, fields: Field[], settings?: ValueContext): Readings =>
    readSelectors(selectors, fields, { snapshot, context: contextOf(snapshot, settings) }),
};
const onPage = threadedIfHeavy('reach/stages/play', WORK, 'selectors');

/** One job's way through its stages: the `ctx` that they share, and what they have achieved. */
export class Play implements StageContext {
  outputs: Record<string, unknown> = {};
  readonly history: string[] = [];
  readonly inputs: JsonObject;
  readonly operation: string;
  readonly site: StageContext['site'];
  readonly signal: AbortSignal;
  readonly agents: StageContext['agents'];
  /** A stage has said that the operation is complete. */
  finished = false;
  /** A step's `requires` did not hold. No other stage may do what it would not. */
  refused = false;
  /** The inputs that its steps have used so far, and the last stage that used one. */
  readonly used: { inputs: string[]; by?: string } = { inputs: [] };
  readonly #job: Job;
  readonly #tab: Tab;
  /** What `read` found, so that those outputs keep their selector and evidence. */
  readonly #read: Readings = {};
  readonly #watched = new WeakSet<Page>();
  #seen?: Snapshot;
  #performing = false;

  constructor(
    job: Job,
    tab: Tab,
    readonly agent: CallAgent,
  ) {
    this.#job = job;
    this.#tab = tab;
    const url = job.url ?? `${job.source.origin}/`;
    const { origin, host } = new URL(url);
    this.site = { name: job.source.name, origin, host, url };
    this.inputs = job.input;
    this.operation = job.operation.name;
    this.signal = job.run.signal;
    const agents = Object.entries(workflowOf(job)?.agents ?? {});
    this.agents = Object.fromEntries(agents.map(([name, agent]) => [name, (input) => this.agent(agent, input)]));
  }

  get page(): Page {
    const { page } = this.#tab;
    if (!this.#watched.has(page)) {
      this.#watched.add(page);
      watchUses(
        page,
        (verb, selector, worked) =>
          this.#performing ||
          countUse(this.#job, { action: verb, selector: withPlaceholders(selector, this.inputs), ok: worked }),
      );
    }
    return page;
  }

  get networkResources(): readonly Exchange[] {
    return this.#tab.traffic;
  }

  /** The stages have set some outputs, and all that are required. */
  get answered(): boolean {
    const { fields } = this.#job.operation.shape;
    const isSet = ({ name }: Field): boolean => this.outputs[name] !== undefined;
    return fields.some(isSet) && fields.every((field) => field.optional || isSet(field));
  }

  // These are fields, since stages take `ctx` apart.

  readonly shows = (state: PageState): Promise<boolean> => this.#tab.shows(state, this.inputs);
  readonly snapshot = async (): Promise<Snapshot> => this.#seen ?? this.#tab.snapshot();
  readonly settle = async (): Promise<void> => void (await this.#tab.settle());
  readonly goto = (url: string): Promise<void> => this.#tab.goto(new URL(url, this.site.origin).href);

  readonly ask = async (prompt: string, kind: Question['kind'] = 'TEXT'): Promise<string> => {
    const answer = await ask(this.#job.run, { kind, prompt });
    if (answer !== undefined) return String(answer);
    throw new SitegraphError('BUDGET', `Nobody answered "${prompt}" in time.`, {
      hint: "Follow the run's events, and reply with the answer mutation.",
    });
  };

  readonly done = (): void => {
    this.finished = true;
  };

  readonly startEffect = async (): Promise<void> => {
    if (this.#job.operation.kind === 'action') return startWrite(this.#job, `The stage "${this.history.at(-1)}"`);
    const message = `The stage "${this.history.at(-1)}" writes, and ${nameOf(this.#job)} is a read.`;
    throw new SitegraphError('FORBIDDEN', message, { hint: 'Name the action that it serves in its `for`.' });
  };

  readonly perform = async (...steps: Step[]): Promise<void> => {
    for (const step of steps) {
      const counted = step.do === 'click' || step.do === 'fill' || step.do === 'select' ? step : undefined;
      const report = (worked: boolean): unknown =>
        counted && countUse(this.#job, { action: counted.do, selector: describeTarget(counted.target), ok: worked });
      const { requires } = step;
      if (requires && !(await this.eventually(() => this.shows(requires)))) {
        this.refused = true;
        const message = `${this.page.url()} may be the wrong record, so the ${step.do} was not done: it requires ${describeState(requires)}.`;
        throw new SitegraphError('DRIFT', message);
      }
      this.#performing = true;
      try {
        const { download } = await this.#tab.perform(step, {
          inputs: this.inputs,
          baseUrl: this.site.origin,
          startEffect: this.startEffect,
        });
        if (download && step.do === 'download' && step.output)
          this.outputs[step.output] = new TextDecoder().decode(download.bytes);
        report(true);
        const inputs = inputsIn(step);
        if (inputs.length)
          Object.assign(this.used, { inputs: [...this.used.inputs, ...inputs], by: this.history.at(-1) });
      } catch (error) {
        if (error instanceof SitegraphError && error.code === 'DRIFT') report(false);
        throw error;
      } finally {
        this.#performing = false;
      }
    }
  };

  readonly expect = async (state: PageState): Promise<void> => {
    if (await this.eventually(() => this.shows(state))) return;
    throw new SitegraphError('DRIFT', `${this.page.url()} does not show ${describeState(state)}.`);
  };

  readonly read = async (written: Record<string, SelectorInput>): Promise<void> => {
    const { operation, source } = this.#job;
    const selectors = mapValues(written, (each) => toSelector(each));
    const stray = Object.keys(selectors).find((name) => !operation.shape.fields.some((field) => field.name === name));
    if (stray) throw new SitegraphError('BAD_INPUT', `${nameOf(this.#job)} has no output "${stray}" to read.`);
    const read = (snapshot: Snapshot): Promise<Readings> =>
      onPage('read', snapshot, selectors, operation.shape.fields, source.values);
    const isThere = async (snapshot: Snapshot): Promise<boolean> =>
      Object.values(await read(snapshot)).every(({ state }) => state === 'found');
    const readings = await read(await this.#tab.settle(isThere));
    for (const [name, reading] of Object.entries(readings)) {
      if (reading.state === 'failed') throw SitegraphError.from(reading.failure);
      this.#read[name] = reading;
      this.outputs[name] = reading.state === 'found' ? reading.value : null;
    }
  };

  /** Whether `holds` is true now, or once the page has done all that it is going to. */
  async eventually(holds: () => boolean | Promise<boolean>): Promise<boolean> {
    if (await holds()) return true;
    await this.#tab.settle();
    if (await holds()) return true;
    await this.#tab.settle(() => false);
    return holds();
  }

  /** While stages are only being matched, they all see this one Snapshot. */
  async looking<Result>(snapshot: Snapshot, look: () => Promise<Result>): Promise<Result> {
    this.#seen = snapshot;
    return look().finally(() => {
      this.#seen = undefined;
    });
  }

  /** The outputs so far, or one row of a list's, parsed by their fields' types. */
  readings(snapshot: Snapshot, record: Record<string, unknown> = this.outputs): Readings {
    const { operation, source } = this.#job;
    const readings = readSupplied(record, operation.shape.fields, contextOf(snapshot, source.values), 'stage');
    const untouched = Object.entries(this.#read).filter(
      ([name, reading]) => record[name] === (reading.state === 'found' ? reading.value : null),
    );
    return { ...readings, ...Object.fromEntries(untouched) };
  }
}
