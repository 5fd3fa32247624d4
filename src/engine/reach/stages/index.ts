import type { CallAgent } from '../../../contracts/agent.js';
import type { Field } from '../../../contracts/field.js';
import { isObject } from '../../../contracts/json.js';
import type { Readings } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Tab } from '../../../contracts/tab.js';
import { loadContext } from '../../page/threads/facts.js';
import type { Job } from '../../run/job.js';
import { loadUses } from '../../run/selector-use.js';
import { type LoopOptions, StageLoop } from './loop.js';
import { Play } from './play.js';

/** What the stages have come to on one page. */
export interface Played {
  snapshot: Snapshot;
  /** What the stages set, over what the operation's own reader finds. */
  readings: Readings;
  /** The rows in `ctx.outputs.items`, for a list whose stages gather them. */
  rows?: Readings[];
  /** Whether any of the site's own stages has run. */
  acted: boolean;
  /** The files of those that name the operation and never ran. */
  passedOver: string[];
  /** A stage has said that it worked: in so many words, or by setting all of the outputs. */
  confirmed: { outright: boolean; byOutputs: boolean };
}

/** What an agent adds: the stages that it has learned, and its taking over where they end. */
export type Help = Pick<LoopOptions, 'extra' | 'onStuck'>;

export interface PlayOptions extends Help {
  /** The stages' `ctx.agent`. */
  agent: CallAgent;
  read?(snapshot: Snapshot): Promise<Readings>;
  /** What the operation still needs. */
  lacks(played: Played): string[] | Promise<string[]>;
  /** The page is open already, and this is what it shows. Having no stage for it is then no failure. */
  from?: Snapshot;
}

/** Takes a job through its site's stages. Throws NO_STAGE, MANY_STAGES, DRIFT for a stage that failed, or what the page calls for. */
export async function playStages(job: Job, tab: Tab, { read, lacks, agent, ...options }: PlayOptions): Promise<Played> {
  await loadUses(job);
  const play = new Play(job, tab, agent);
  const loop = new StageLoop(job, tab, play, {
    ...options,
    lacks: async (snapshot) => lacks(await playedOn(snapshot)),
  });

  async function leftBehind(): Promise<Readings> {
    const { detour } = loop;
    const readings = Object.entries((detour && (await read?.(detour.from))) ?? {});
    return Object.fromEntries(readings.filter(([name]) => !detour?.fields.includes(name)));
  }

  async function playedOn(snapshot: Snapshot): Promise<Played> {
    await loadContext(snapshot);
    const { items } = play.outputs;
    const isList = job.operation.kind === 'list';
    const outputs = isList ? {} : play.readings(snapshot);
    return {
      snapshot,
      readings: { ...(await read?.(snapshot)), ...(await leftBehind()), ...outputs },
      rows:
        isList && Array.isArray(items)
          ? items.map((item) => play.readings(snapshot, isObject(item) ? item : {}))
          : undefined,
      acted: loop.acted,
      passedOver: loop.passedOver.map(({ file }) => file),
      confirmed: { outright: play.finished || (loop.confirmed && !loop.passedOver.length), byOutputs: play.answered },
    };
  }

  const started = performance.now();
  const snapshot = await loop.run();
  if (!options.from) job.run.logVisit(snapshot, 'BROWSER', started);
  return playedOn(snapshot);
}

/** The names of the required fields that have no value yet. */
export function unread(fields: Field[], readings: Readings): string[] {
  return fields
    .filter(({ name, optional }) => !optional && (readings[name]?.state ?? 'failed') === 'failed')
    .map(({ name }) => name);
}
