import { isDeepStrictEqual } from 'node:util';
import type { ListRule } from '../../../contracts/list-rule.js';
import { hasState, type ListReading, type Readings } from '../../../contracts/reading.js';
import { isByModel, isForStagedPage, type Layer } from '../../../contracts/revision.js';
import type { Rules } from '../../../contracts/rule.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { fieldsToRead } from '../../assist/question.js';
import { type View, viewOf } from '../../knowledge/saved-page.js';
import { markupOf } from '../../page/markup.js';
import type { Plan } from '../../reach/plan.js';
import { readList } from '../../read/list/read-list.js';
import { readRules } from '../../read/rules/read-rules.js';
import { heldToSchema } from '../../read/schema.js';
import type { Job } from '../../run/job.js';
import { withOwnRowOnly } from './own-row.js';

/** The layers that a model's answers taught for this view of the page, newest first. */
export function taughtLayers(layers: Layer[], view: View): Layer[] {
  const fits = (layer: Layer): boolean =>
    isForStagedPage(layer) ? view === 'staged' : view === 'rendered' || (view === 'static' && !layer.rendered);
  return layers.filter((layer) => isByModel(layer) && fits(layer));
}

/** What a model's earlier answers are enough to read off this page. A field that they cannot vouch for has no entry. */
export function recall({ job, layers, notes }: Plan, snapshot: Snapshot, view = viewOf(snapshot)): Readings {
  const fields = fieldsToRead(job);
  const readings: Readings = {};
  const narrowed = view === 'staged' && snapshot.kind === 'html' ? withOwnRowOnly(snapshot, job.input) : undefined;
  for (const { rules, rows } of taughtLayers(layers, view)) {
    const open = fields.filter(({ name }) => !readings[name] && Object.hasOwn(rules?.fields ?? {}, name));
    if (!rules || rows || !open.length) continue;
    const found = readRules(rules, fields, { snapshot }, job.source.values);
    const read = heldToSchema(job.operation.shape, found, snapshot.url);
    if (!hasState(read, 'found')) continue;
    const own = narrowed && readRules(rules, fields, { snapshot: narrowed }, job.source.values);
    for (const { name, type } of open) {
      const [here, there] = [found[name], own?.[name]];
      // Rules that were learned on a search with one hit take the first of several, which may be another record.
      const isOthers =
        type.kind !== 'array' &&
        here?.state === 'found' &&
        there?.state === 'found' &&
        !isDeepStrictEqual(here.value, there.value);
      if (read[name] && read[name].state !== 'failed' && !isOthers) readings[name] = read[name];
    }
  }
  const neverSeen = notes.neverSeen[view] ?? {};
  const unseen = fields.filter(({ name }) => !readings[name] && Object.hasOwn(neverSeen, name));
  if (!unseen.length || !Object.keys(readings).length || snapshot.kind !== 'html') return readings;
  // A page with no markup or label beyond those of the pages that lacked a value has nowhere to show one.
  const marks = markupOf(snapshot);
  for (const { name, optional } of unseen) {
    const known = new Set(neverSeen[name]);
    if (marks.every((mark) => known.has(mark)))
      readings[name] = optional ? { state: 'absent', unmatched: true } : { state: 'found', value: [] };
  }
  return readings;
}

export function readByRule(job: Job, rule: ListRule, snapshot: Snapshot): ListReading {
  return readList(rule, fieldsToRead(job), snapshot, { settings: job.source.values });
}

export function stagedRecordRules(layers: Layer[]): Rules[] {
  return taughtLayers(layers, 'staged').flatMap(({ rules, rows }) => (rules && !rows ? rules : []));
}

export function stagedListRule(layers: Layer[]): ListRule | undefined {
  return taughtLayers(layers, 'staged').find((layer): layer is Layer & ListRule => Boolean(layer.rows && layer.rules));
}
