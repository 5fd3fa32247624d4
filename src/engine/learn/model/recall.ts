import { isDeepStrictEqual } from 'node:util';
import type { Field, ValueContext } from '../../../contracts/field.js';
import type { JsonObject } from '../../../contracts/json.js';
import type { ListRule } from '../../../contracts/list-rule.js';
import { hasState, type ListReading, type Readings } from '../../../contracts/reading.js';
import { isByModel, isForStagedPage, type Layer } from '../../../contracts/revision.js';
import type { Rules } from '../../../contracts/rule.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { fieldsToRead } from '../../assist/question.js';
import { type View, viewOf } from '../../knowledge/saved-page.js';
import { markupOf } from '../../page/markup.js';
import { threadedIfHeavy } from '../../page/threads/pool.js';
import type { Plan } from '../../reach/plan.js';
import { readList } from '../../read/list/read-list.js';
import { readRules } from '../../read/rules/read-rules.js';
import { heldToSchema } from '../../read/schema.js';
import type { Job } from '../../run/job.js';
import { withOwnRowOnly } from './own-row.js';

export const WORK = {
  /** `ofOthers` names the values that differ where the page shows only the row of this `input`. */
  record(
    snapshot: Snapshot,
    rules: Rules,
    fields: Field[],
    settings?: ValueContext,
    input?: JsonObject,
  ): { found: Readings; ofOthers: string[] } {
    const found = readRules(rules, fields, { snapshot }, settings);
    const narrowed = input && snapshot.kind === 'html' ? withOwnRowOnly(snapshot, input) : undefined;
    const own = narrowed && readRules(rules, fields, { snapshot: narrowed }, settings);
    // Rules that were learned on a search with one hit take the first of several, which may be another record.
    const isOthers = ({ name, type }: Field): boolean => {
      const [here, there] = [found[name], own?.[name]];
      return (
        type.kind !== 'array' &&
        here?.state === 'found' &&
        there?.state === 'found' &&
        !isDeepStrictEqual(here.value, there.value)
      );
    };
    return { found, ofOthers: fields.filter(isOthers).map(({ name }) => name) };
  },
  list: (snapshot: Snapshot, rule: ListRule, fields: Field[], settings?: ValueContext): ListReading =>
    readList(rule, fields, snapshot, { settings }),
  markup: markupOf,
};
const onPage = threadedIfHeavy('learn/model/recall', WORK, 'learnedRows');

/** The layers that a model's answers taught for this view of the page, newest first. */
export function taughtLayers(layers: Layer[], view: View): Layer[] {
  const fits = (layer: Layer): boolean =>
    isForStagedPage(layer) ? view === 'staged' : view === 'rendered' || (view === 'static' && !layer.rendered);
  return layers.filter((layer) => isByModel(layer) && fits(layer));
}

/** What a model's earlier answers are enough to read off this page. A field that they cannot vouch for has no entry. */
export async function recall(
  { job, layers, notes }: Plan,
  snapshot: Snapshot,
  view = viewOf(snapshot),
): Promise<Readings> {
  const fields = fieldsToRead(job);
  const readings: Readings = {};
  const input = view === 'staged' ? job.input : undefined;
  for (const { rules, rows } of taughtLayers(layers, view)) {
    const open = fields.filter(({ name }) => !readings[name] && Object.hasOwn(rules?.fields ?? {}, name));
    if (!rules || rows || !open.length) continue;
    const { found, ofOthers } = await onPage('record', snapshot, rules, fields, job.source.values, input);
    const read = heldToSchema(job.operation.shape, found, snapshot.url);
    if (!hasState(read, 'found')) continue;
    for (const { name } of open)
      if (read[name] && read[name].state !== 'failed' && !ofOthers.includes(name)) readings[name] = read[name];
  }
  const neverSeen = notes.neverSeen[view] ?? {};
  const unseen = fields.filter(({ name }) => !readings[name] && Object.hasOwn(neverSeen, name));
  if (!unseen.length || !Object.keys(readings).length || snapshot.kind !== 'html') return readings;
  // A page with no markup or label beyond those of the pages that lacked a value has nowhere to show one.
  const marks = await onPage('markup', snapshot);
  for (const { name, optional } of unseen) {
    const known = new Set(neverSeen[name]);
    if (marks.every((mark) => known.has(mark)))
      readings[name] = optional ? { state: 'absent', unmatched: true } : { state: 'found', value: [] };
  }
  return readings;
}

export function readByRule(job: Job, rule: ListRule, snapshot: Snapshot): Promise<ListReading> {
  return onPage('list', snapshot, rule, fieldsToRead(job), job.source.values);
}

export function stagedRecordRules(layers: Layer[]): Rules[] {
  return taughtLayers(layers, 'staged').flatMap(({ rules, rows }) => (rules && !rows ? rules : []));
}

export function stagedListRule(layers: Layer[]): ListRule | undefined {
  return taughtLayers(layers, 'staged').find((layer): layer is Layer & ListRule => Boolean(layer.rows && layer.rules));
}
