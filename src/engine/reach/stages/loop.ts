import { type Failure, failureOf, SitegraphError } from '../../../contracts/failure.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Tab } from '../../../contracts/tab.js';
import type { LoadedStage } from '../../../sources/load-stages.js';
import type { Job } from '../../run/job.js';
import { takeScreenshot } from '../evidence.js';
import { checkPage } from '../visit.js';
import { castFor, workflowOf } from './cast.js';
import { blaming, manyStages, noProgress, noStage } from './failures.js';
import type { Play } from './play.js';
import { Progress, stateOf } from './progress.js';

const MOST_STAGES = 500;

/** Where the stages could not go on. */
export interface Stuck {
  failure: Failure;
  tab: Tab;
  snapshot: Snapshot;
  /** Those that matched together, or the one that failed or made no progress. */
  stages: LoadedStage[];
  /** All that name the operation, and those of them that ran to their end. */
  named: LoadedStage[];
  ran: LoadedStage[];
}

export interface LoopOptions {
  /** What the operation still needs, with the page as it is. It is complete when that is nothing. */
  lacks(snapshot: Snapshot): string[] | Promise<string[]>;
  /** The page is open already, and this is what it shows. */
  from?: Snapshot;
  /** Further stages of the site's own, such as learned ones. */
  extra?: LoadedStage[];
  /** Takes over before any effect. It finishes the work, names the stage to run, or gives up. */
  onStuck?(stuck: Stuck, play: Play): Promise<'done' | { run: LoadedStage } | undefined>;
}

/** Runs whichever stage matches until the operation is complete. Resolves with the last page. */
export class StageLoop {
  readonly #job: Job;
  readonly #tab: Tab;
  readonly #play: Play;
  readonly #options: LoopOptions;
  readonly #progress = new Progress();
  /** Default stages, each with a page that it has run on. */
  readonly #cleared = new Set<string>();
  readonly #named = new Set<LoadedStage>();
  readonly #ran = new Set<LoadedStage>();
  /** Stages that may have written, and so never run again. */
  readonly #spent = new Set<LoadedStage>();
  /** The stage that has just added to a list among the outputs and turned the page. */
  #gathering?: LoadedStage;
  /** Stages below this variant are out, since one of them has failed. */
  #lowestVariant = 0;
  /** The last stage's own `success` held. */
  confirmed = false;
  /** The page that was left for the sake of some fields, and those fields. */
  detour?: { from: Snapshot; fields: readonly string[] };

  constructor(job: Job, tab: Tab, play: Play, options: LoopOptions) {
    this.#job = job;
    this.#tab = tab;
    this.#play = play;
    this.#options = options;
  }

  get acted(): boolean {
    return this.#ran.size > 0;
  }

  /** The site's stages that name this operation, and whose turn never came. */
  get passedOver(): LoadedStage[] {
    return [...this.#named].filter((stage) => !this.#ran.has(stage) && stage.variant === undefined);
  }

  async run(): Promise<Snapshot> {
    let snapshot = this.#options.from ?? (await this.#open());
    while (!this.#play.finished) {
      const after = await this.#step(snapshot);
      if (!after) break;
      snapshot = after;
    }
    return snapshot;
  }

  async #open(): Promise<Snapshot> {
    const play = this.#play;
    const workflow = workflowOf(this.#job);
    if (workflow?.setup) await blaming(`The setup of ${workflow.file}`, () => workflow.setup?.(play));
    const { main } = await castFor(this.#job, play.site.url);
    if (main && (await this.#matches(main))) await this.#runStage(main, false);
    // A site's own main stage may leave the opening to us.
    if (this.#tab.windows()[0] === 'about:blank') await play.goto(play.site.url);
    return this.#tab.settle();
  }

  /** Runs one stage, and gives the page after it. Nothing when the operation is complete. */
  async #step(seen: Snapshot): Promise<Snapshot | undefined> {
    let snapshot = seen;
    // A write that has its answer touches nothing more.
    if (this.#job.run.state.effectStarted && this.#play.answered) return undefined;
    let { clearing, matching } = await this.#candidates(snapshot);
    let lacking = await this.#options.lacks(snapshot);
    if (!clearing && !matching.length && lacking.length && !this.#options.from) {
      // The state that a stage is waiting for may be slow to come.
      snapshot = await this.#tab.settle(() => false);
      ({ clearing, matching } = await this.#candidates(snapshot));
      lacking = await this.#options.lacks(snapshot);
    }
    if (clearing) return this.#runStage(clearing, false).then(() => this.#tab.settle());

    if (!lacking.length) {
      matching = matching.filter((stage) => !this.#ran.has(stage) || stage === this.#gathering);
      if (!matching.length) return undefined;
    }
    const [stage] = matching;
    if (!stage && this.#options.from) return undefined;
    await this.#checkPage(snapshot, stage);
    if (!stage) return this.#stuck(noStage(this.#job, snapshot, this.#play, lacking), snapshot, []);
    if (matching.length > 1) return this.#stuck(manyStages(snapshot, matching), snapshot, matching);
    const progresses =
      this.#play.history.length < MOST_STAGES && (await this.#progress.isNew(stage, snapshot, this.#play));
    if (!progresses) return this.#stuck(noProgress(stage, snapshot), snapshot, matching);
    return this.#runOwn(stage, snapshot);
  }

  async #candidates(snapshot: Snapshot): Promise<{ clearing?: LoadedStage; matching: LoadedStage[] }> {
    const url = snapshot.url.startsWith('http') ? snapshot.url : this.#play.site.url;
    const { defaults, own } = await castFor(this.#job, url);
    const atHome = new URL(url).host === this.#play.site.host;
    return this.#play.looking(snapshot, async () => {
      for (const stage of defaults) {
        // Once a page: a banner that will not go is no reason to give up.
        const key = `${stage.file} ${snapshot.url}`;
        if (this.#cleared.has(key) || this.#spent.has(stage) || !(await this.#matches(stage))) continue;
        this.#cleared.add(key);
        return { clearing: stage, matching: [] };
      }
      const stages = [...own, ...((atHome && this.#options.extra) || [])].filter((stage) => !this.#spent.has(stage));
      for (const stage of stages) if (stage.for !== undefined) this.#named.add(stage);
      const open = stages.filter(({ variant = 0 }) => variant >= this.#lowestVariant);
      const fits = await Promise.all(open.map((stage) => this.#matches(stage)));
      const matching = open.filter((_, index) => fits[index]);
      const lowest = Math.min(...matching.map(({ variant = 0 }) => variant));
      return { matching: matching.filter(({ variant = 0 }) => variant === lowest) };
    });
  }

  async #matches(stage: LoadedStage): Promise<boolean> {
    return Boolean(await blaming(`The match of ${stage.file}`, () => stage.match(this.#play)));
  }

  async #runOwn(stage: LoadedStage, before: Snapshot): Promise<Snapshot | undefined> {
    const size = (): number => Object.values(this.#play.outputs).filter(Array.isArray).flat().length;
    const sizeBefore = size();
    if (stage.leadsTo)
      this.detour = { from: this.detour?.from ?? before, fields: [...(this.detour?.fields ?? []), ...stage.leadsTo] };
    try {
      await this.#runStage(stage, true);
    } catch (error) {
      if (failureOf(error).code !== 'DRIFT') throw error;
      const snapshot = await this.#tab.snapshot();
      return this.#stuck(failureOf(error), snapshot, [stage]);
    }
    const after = await this.#tab.settle();
    await takeScreenshot(this.#job.run, this.#tab);
    this.#gathering = size() > sizeBefore && (await stateOf(after)) !== (await stateOf(before)) ? stage : undefined;
    return after;
  }

  async #runStage(stage: LoadedStage, own: boolean): Promise<void> {
    const { run, operation } = this.#job;
    const play = this.#play;
    run.signal.throwIfAborted();
    play.history.push(stage.title);
    run.emit({ type: 'StageStarted', title: stage.title, file: stage.file });
    // Nobody can tell what code will do, so in a write all of a site's own code counts as the write.
    if (stage.writes ?? (own && operation.kind === 'action')) await play.startEffect();
    const { success } = stage;
    await blaming(`The stage ${stage.file}`, async () => {
      await stage.run(play);
      if (typeof success === 'function' && !(await play.eventually(() => success(play))))
        throw new Error('its `success` stayed false');
    });
    if (success === true) play.done();
    if (!own) return;
    this.#ran.add(stage);
    this.confirmed = typeof success === 'function';
    if (run.state.effectStarted && stage.writes !== false) this.#spent.add(stage);
  }

  /** A wall or an outage is no state for a stage or an agent to deal with. A login form can be, with a stage for it. */
  async #checkPage(snapshot: Snapshot, stage?: LoadedStage): Promise<void> {
    try {
      if (!(stage && this.#job.run.state.effectStarted)) await checkPage(this.#job, snapshot);
    } catch (error) {
      if (!stage || this.#job.operation.auth || failureOf(error).code !== 'LOGIN_REQUIRED') throw error;
    }
  }

  async #stuck(failure: Failure, snapshot: Snapshot, stages: LoadedStage[]): Promise<Snapshot | undefined> {
    const mayTakeOver = !this.#job.run.state.effectStarted && this.#play.history.length < MOST_STAGES;
    const [failed, another] = stages;
    if (mayTakeOver && failed && !another && !this.#play.refused) {
      this.#lowestVariant = (failed.variant ?? 0) + 1;
      if ((await this.#candidates(snapshot)).matching.length) return snapshot;
    }
    const stuck = { failure, tab: this.#tab, snapshot, stages, named: [...this.#named], ran: [...this.#ran] };
    const help = mayTakeOver ? await this.#options.onStuck?.(stuck, this.#play) : undefined;
    if (!help) throw SitegraphError.from(failure);
    if (help !== 'done') return this.#runOwn(help.run, snapshot);
    this.#play.done();
    return this.#tab.settle();
  }
}
