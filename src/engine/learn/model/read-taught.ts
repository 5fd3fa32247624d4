import type { Readings } from '../../../contracts/reading.js';
import type { Rules } from '../../../contracts/rule.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { type ExtractRequest, extractRecord } from '../../agent/extract/index.js';
import { modelAccessOf } from '../../assist/model-access.js';
import { readable } from '../../assist/readable.js';
import { teachingsOf } from '../../knowledge/teachings.js';
import type { Run } from '../../run/run.js';
import { recall, type Topic } from './recall.js';
import { teach } from './teach.js';

export interface TaughtReadings {
  /** By rules that earlier answers taught. */
  recalled: Readings;
  /** By the model, just now. */
  answered: Readings;
  /** The rules that this page has proved. */
  learned?: Rules;
}

/** So many pages of a topic take turns with the model. If it has taught nothing by then, waiting will not help. */
const TURNS = 3;

/** Reads the `wanted` fields of a page, paying the model only for what its earlier answers have not taught. */
export async function readTaught(
  run: Run,
  topic: Topic,
  snapshot: Snapshot,
  { wanted, check }: { wanted: string[]; check?: ExtractRequest['check'] },
): Promise<TaughtReadings> {
  const store = teachingsOf(run.deps);
  const { key, instruction, settings } = topic;
  const openFields = (known: Readings): Topic['fields'] =>
    topic.fields.filter(({ name }) => wanted.includes(name) && !known[name]);

  async function recalledNow(): Promise<Readings> {
    const readings = recall(await store.get(key), topic, snapshot);
    const holds = ([name, reading]: [string, Readings[string]]): boolean => {
      const field = topic.fields.find((each) => each.name === name);
      return !(field && reading.state === 'found' && check?.(field, reading.value));
    };
    return Object.fromEntries(Object.entries(readings).filter(holds));
  }

  async function ask(recalled: Readings, inTurn: boolean): Promise<TaughtReadings> {
    const fields = openFields(recalled);
    if (!fields.length || !run.deps.model || !run.allows('MODEL')) return { recalled, answered: {} };
    const answered = await extractRecord(modelAccessOf(run), {
      snapshot: await readable(snapshot),
      fields,
      instruction,
      settings,
      check,
    });
    if (fields.every(({ inferred }) => inferred)) return { recalled, answered };
    const learn = (): Promise<Rules | undefined> => teach(run, topic, snapshot, { ...recalled, ...answered }, 2);
    const learned = await (inTurn ? learn() : run.deps.locks.hold(`teach/${key}`, learn)).catch(run.deps.report);
    return { recalled, answered, learned: learned ?? undefined };
  }

  const first = await recalledNow();
  if (openFields(first).every(({ inferred }) => inferred) || run.request.learn === false) return ask(first, false);
  // Siblings that arrive together would all go to the model, unless each waits for what the one before has taught.
  const turn = await run.deps.locks.hold(`teach/${key}`, async () => {
    const recalled = await recalledNow();
    const isLearning = openFields(recalled).length > 0 && ((await store.samples(key))?.length ?? 0) < TURNS;
    return { recalled, result: isLearning ? await ask(recalled, true) : undefined };
  });
  return turn.result ?? ask(turn.recalled, false);
}
