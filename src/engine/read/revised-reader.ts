import { filterEntries } from '../../contracts/json.js';
import type { ListRule } from '../../contracts/list-rule.js';
import type { ListReading, Reading, Readings } from '../../contracts/reading.js';
import { isForStagedPage, type Layer } from '../../contracts/revision.js';
import type { Rules } from '../../contracts/rule.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { Subject } from '../../contracts/source.js';
import { contextOf } from '../page/context.js';
import { all, documentOf } from '../page/dom.js';
import { hasDetail } from './lesson.js';
import { nextPageOf } from './list/next-page.js';
import { describeRows, findRows, readList } from './list/read-list.js';
import type { Reader } from './reader.js';
import { refused } from './rules/answers.js';
import { readRules } from './rules/read-rules.js';
import type { Scope } from './rules/scope.js';
import { isIntact } from './rules/template.js';
import { selectorFields, nextPageOf as writtenNextPage } from './selector-rows.js';
import { readSelectors } from './selectors.js';

type Ruled = Layer & { rules: Rules };

/** A reader with the operation's revisions over it. A site may serve its old design beside the new, so both stay. */
export function revised(subject: Subject, base: Reader, all: Layer[]): Reader {
  const layers = all.filter((layer) => (layer.rules || layer.paging) && !isForStagedPage(layer));
  if (!layers.length) return base;
  const ruled = layers.filter((layer): layer is Ruled => layer.rules !== undefined);
  const namesIn = (some: Ruled[]): string[] => some.flatMap(({ rules }) => Object.keys(rules.fields));
  const [names, statics] = [namesIn(ruled), namesIn(ruled.filter(({ rendered }) => !rendered))];
  const unread = names.filter((name) => !base.fields.includes(name) || base.staticOnly.includes(name));
  const hasRows = base.list || layers.some(({ rows }) => rows);
  return {
    ...base,
    fields: [...new Set([...base.fields, ...names])],
    renderedOnly: [...base.renderedOnly, ...unread].filter((name) => !statics.includes(name)),
    staticOnly: base.staticOnly.filter((name) => !names.includes(name)),
    record: (snapshot) => readRecord(subject, base, applying(ruled, snapshot), snapshot),
    list: hasRows ? (snapshot) => readRows(subject, base, applying(layers, snapshot), snapshot) : undefined,
  };
}

export function applying<Some extends Layer>(layers: Some[], snapshot: Snapshot): Some[] {
  return layers.filter(({ rendered }) => snapshot.rendered || !rendered);
}

/** Each field is read by the newest layer that was made for this design, then as the author wrote, then by any layer. */
function readRecord({ source, operation }: Subject, base: Reader, layers: Ruled[], snapshot: Snapshot): Readings {
  const scope = { snapshot };
  const readings: Readings = {};
  const distrusted = new Set<string>();
  const offer = (offered: Readings): void => {
    for (const [name, reading] of Object.entries(offered)) {
      if (!distrusted.has(name) && isBetter(reading, readings[name])) readings[name] = reading;
    }
  };
  const isOpen = ({ rules }: Ruled): boolean => Object.keys(rules.fields).some((name) => !isAnswer(readings[name]));
  const read = ({ rules }: Ruled): Readings => readRules(rules, operation.shape.fields, scope, source.values);

  const fitting = layers.filter(({ rules }) => isIntact(rules.template, scope));
  for (const layer of fitting) {
    if (isOpen(layer)) offer(read(layer));
    for (const name of layer.overrules ?? []) distrusted.add(name);
  }
  // Rules learned on another design only guess here, which does not outweigh a repair's "there is none".
  const learned = (snapshot.rendered && base.recipe?.rendered) || base.recipe?.rules;
  const none = Object.keys(readings).filter((name) => readings[name]?.state === 'absent' && !(name in operation.read));
  if (none.length && learned && !isIntact(learned.template, scope)) for (const name of none) distrusted.add(name);
  const hasAll = base.fields.every((name) => isAnswer(readings[name]) || distrusted.has(name));
  if (!hasAll) offer(base.record(snapshot));
  // On a page of the author's own design, a layer made for another has nothing to add to "there is none".
  for (const layer of layers.filter((each) => !fitting.includes(each))) {
    const failing = Object.keys(layer.rules.fields).filter((name) => (readings[name]?.state ?? 'failed') === 'failed');
    if (failing.length) offer(filterEntries(read(layer), (_, name) => failing.includes(name)));
  }
  return readings;
}

function isAnswer(reading: Reading | undefined): boolean {
  return reading?.state === 'found' || (reading?.state === 'absent' && !reading.unmatched);
}

/** That an older way matches nothing does not outweigh a newer one's failure. */
function isBetter(reading: Reading, earlier: Reading | undefined): boolean {
  return !earlier || (!isAnswer(earlier) && isAnswer(reading));
}

/** All rows come from one layer: the newest that reads them whole, or else the one that reads most. */
function readRows(subject: Subject, base: Reader, layers: Layer[], snapshot: Snapshot): ListReading {
  const readings: ListReading[] = [];
  const overruled: string[] = [];
  for (const layer of layers.filter(({ rows, rules }) => rows && rules)) {
    const reading = readLayerRows(subject, base, layer as Layer & ListRule, snapshot);
    readings.push(failing(reading, overruled, 'its old place shows another value'));
    if (shareRead(reading, layer.lost) === 1)
      return paged(subject, base, readings.at(-1) as ListReading, layers, snapshot);
    if (shareRead(reading) > 0) overruled.push(...(layer.overrules ?? []));
  }
  if (base.list) readings.push(failing(base.list(snapshot), overruled, 'its old place shows another value'));
  const [best] = readings.toSorted((a, b) => shareRead(b) - shareRead(a));
  const unrendered = {
    code: 'DRIFT',
    message: `Its rows are known only on ${snapshot.url} as it is rendered.`,
  } as const;
  return best ? paged(subject, base, best, layers, snapshot) : { state: 'failed', failure: unrendered };
}

/** Within the rows that the author's selectors were written for, those that no repair has replaced still apply. */
function readLayerRows(
  { source, operation }: Subject,
  { recipe }: Reader,
  layer: Layer & ListRule,
  snapshot: Snapshot,
): ListReading {
  const isSameRows = describeRows(layer.rows) === (recipe?.rows ? describeRows(recipe.rows) : operation.rows);
  const written = isSameRows ? selectorFields(operation).filter(({ name }) => !(name in layer.rules.fields)) : [];
  const context = contextOf(snapshot, source.values);
  const amend = (learned: Readings, { nodes }: Scope): Readings => ({
    ...(nodes?.[0] && readSelectors(operation.read, written, { snapshot, context, row: nodes[0] })),
    ...learned,
  });
  const options = { settings: source.values, hasDetail: hasDetail(source, operation), amend };
  const reading = readList(layer, operation.shape.fields, snapshot, options);
  return failing(reading, layer.lost ?? [], 'the list has changed, and it was not found again');
}

/** The share of its values that were read. Failing to find rows counts for less than finding that there are none. */
function shareRead(reading: ListReading, except: string[] = []): number {
  if (reading.state === 'failed') return -1;
  const values = reading.rows.flatMap((row) => Object.entries(row).filter(([name]) => !except.includes(name)));
  return values.filter(([, { state }]) => state !== 'failed').length / (values.length || 1);
}

function failing(reading: ListReading, names: string[], cause: string): ListReading {
  if (reading.state === 'failed' || !names.length) return reading;
  const failures = Object.fromEntries(names.map((name) => [name, refused(name, cause)]));
  return { ...reading, rows: reading.rows.map((row) => ({ ...row, ...failures })) };
}

/** The author's way on comes first, then any that a repair found. */
function paged(
  { source, operation }: Subject,
  { recipe }: Reader,
  reading: ListReading,
  layers: Layer[],
  snapshot: Snapshot,
): ListReading {
  if (reading.state === 'failed' || !reading.rows.length) return reading;
  let next =
    (operation.next && writtenNextPage(operation.next, snapshot, contextOf(snapshot, source.values))) ?? reading.next;
  for (const { paging, rows } of layers) {
    if (next || !paging || rows) continue;
    const elements = reading.rowsCss ? all(documentOf(snapshot), reading.rowsCss) : [];
    const inJson = recipe?.rows && 'path' in recipe.rows ? findRows(recipe.rows, snapshot) : undefined;
    next = nextPageOf(inJson?.count ? inJson : { snapshot, count: reading.rows.length, elements }, paging);
  }
  return { ...reading, next };
}
