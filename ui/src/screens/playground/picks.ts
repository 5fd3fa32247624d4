// What a click on the page does to a draft.

import { isRecord } from '../../format.js';
import {
  ADDRESS,
  changeField,
  type Draft,
  type Field,
  listed,
  newField,
  newId,
  type Row,
  type Values,
  withMany,
  withValue,
} from './draft.js';
import { areTwins, distance, isAddress, linkOf, named, twinsOf, valueIn } from './elements.js';
import { rowFinder } from './places.js';
import type { Scene, SeenRow } from './scene.js';
import { rowFor } from './trial.js';

export interface Click {
  element: Element;
  /** All of the element's text, or the part that was dragged over. */
  text: string;
}

/** The cell whose value is being given. A `field` that the draft lacks is added with its first value. */
export interface Target {
  url: string;
  row: Row;
  field: Field;
  /** Within a group, the part that a click gives. With none, a click adds a part. */
  part?: string;
}

/** A click adds a field, or a value to the field that it belongs to. A second click takes it back. */
export function withClick(draft: Draft, scene: Scene, { element, text }: Click): Draft {
  const { url, shape } = scene.page;
  const { name, value } = named(element, text);
  const isHere = (other: Element): boolean =>
    (other.contains(element) || element.contains(other)) && valueIn(other) === valueIn(element);
  const picks = scene.rows.flatMap((row) =>
    row.picked.filter(({ field }) => !field.fields).map((pick) => ({ ...pick, row })),
  );

  const same = picks.find(
    (pick) =>
      isHere(pick.element) &&
      (String(pick.value) === value || text === valueIn(element)) &&
      isAddress(pick.value) === isAddress(value),
  );
  if (same?.row.example) {
    const rest = same.field.many
      ? listed(same.row.example.values[same.field.id]).filter((each) => each !== same.value)
      : [];
    return withValue(draft, url, same.row.example, same.field.id, rest.length ? rest : undefined);
  }

  const held = scene.rows.find(({ holds }) => holds?.(element));
  const isInRow = ({ row, field, element: other }: (typeof picks)[number]): boolean =>
    held
      ? row === held
      : field.many
        ? twinsOf(other).includes(element)
        : row.picked.some((each) => each.field !== field && distance(other, each.element) > distance(other, element));
  const sibling = picks.find((pick) => isInRow(pick) && areTwins(pick.element, element, false));
  if (sibling?.row.example) {
    const { field, row } = sibling;
    if (!field.many) return asArray(draft, scene, field);
    return withValue(draft, url, sibling.row.example, field.id, [...listed(row.example?.values[field.id]), value]);
  }

  const twin =
    shape === 'LIST' ? picks.find((pick) => pick.row !== held && areTwins(pick.element, element, true)) : undefined;
  const seen = held ?? nearestRow(scene, element, twin?.element);
  const row = exampleIn(scene, seen);
  const isOpen = (field: Field): boolean => !(field.id in row.values) && !field.fixed && !field.fields;
  const found = text === valueIn(element) ? seen?.found.find((each) => isHere(each.element))?.field : undefined;
  // On a further page of records, "Price" is the price that the first one had.
  const alike = draft.fields.find(
    (field) => shape === 'RECORD' && field.name === name && !/^(text|name|number)$/.test(name),
  );
  // A row that is no example yet is named by values that were read, and a click on one of those confirms it.
  const confirmed = seen?.example ? undefined : found;
  const known = [twin?.field, found, alike].find((field) => field && (field === confirmed || isOpen(field)));
  if (found?.fixed || found?.fields) return draft;
  const field = known ?? { ...newField(name, draft.fields), many: /^tags?$/.test(name) };
  const whole = field.many ? valuesLike(element, seen) : value;
  return withValue(known ? draft : { ...draft, fields: [...draft.fields, field] }, url, row, field.id, whole);
}

/** Before the rows are known, the example that is nearest. One that has the click's twin already is another row. */
function nearestRow({ rows }: Scene, element: Element, twin?: Element): SeenRow | undefined {
  const far = ({ picked }: SeenRow): number => Math.min(...picked.map((each) => distance(element, each.element)));
  const [row] = rows.filter(({ picked }) => picked.length).sort((a, b) => far(a) - far(b));
  return row && (!twin || far(row) < distance(element, twin)) ? row : undefined;
}

function exampleIn({ page, readRows }: Scene, seen?: SeenRow): Row {
  return seen?.example ?? (seen?.read ? rowFor(page, seen.read, readRows) : { id: newId(), values: {} });
}

/** An example's array must be whole, so one of its values brings in the others. */
function valuesLike(element: Element, row?: Pick<SeenRow, 'holds'>): string[] {
  const twins = twinsOf(element).filter((twin) => twin === element || (row?.holds?.(twin) ?? true));
  return twins.map((twin) => named(twin, valueIn(twin)).value);
}

/** Makes a field an array, and fills it up on the page in view. */
export function asArray(draft: Draft, scene: Scene | undefined, field: Field): Draft {
  let changed = withMany(draft, field.id, true);
  for (const row of scene && !field.fields ? scene.rows : []) {
    const element = row.picked.find((pick) => pick.field.id === field.id)?.element;
    const values = element ? valuesLike(element, row) : [];
    if (scene && row.example && values.length > 1)
      changed = withValue(changed, scene.page.url, row.example, field.id, values);
  }
  return changed;
}

/** The links behind a field's values on the page in view, if each has one that the draft lacks. */
export function linksBehind({ rows }: Scene, field: Field): { row: Row; link: string }[] {
  const links = rows.flatMap(({ example, picked }) =>
    picked.flatMap((pick) =>
      example && pick.field.id === field.id ? { row: example, link: linkOf(pick.element) ?? '' } : [],
    ),
  );
  const isNew = ({ row, link }: (typeof links)[number]): boolean =>
    link !== '' && !Object.values(row.values).includes(link);
  return !field.many && !field.fields && links.every(isNew) ? links : [];
}

export function withLinks(draft: Draft, scene: Scene, of: Field): Draft {
  const field = newField(`${of.name}Url`, draft.fields);
  return linksBehind(scene, of).reduce(
    (changed, { row, link }) => withValue(changed, scene.page.url, row, field.id, link),
    { ...draft, fields: [...draft.fields, field] },
  );
}

/** What the draft says of the target's cell. Undefined, if nothing yet. */
export function givenFor({ pages }: Draft, { url, row, field }: Target): unknown {
  return pages.find((page) => page.url === url)?.items.find(({ id }) => id === row.id)?.values[field.id];
}

export function withGiven(draft: Draft, { url, row, field }: Target, value: unknown): Draft {
  const isKnown = field.id === ADDRESS || draft.fields.some(({ id }) => id === field.id);
  return withValue(isKnown ? draft : { ...draft, fields: [...draft.fields, field] }, url, row, field.id, value);
}

/** A click while one cell's value is asked for. */
export function withClickFor(draft: Draft, scene: Scene, target: Target, { element, text }: Click): Draft {
  const field = draft.fields.find(({ id }) => id === target.field.id) ?? target.field;
  const seen = scene.rows.find(({ holds }) => holds?.(element));
  if (field.fields) return withPart(draft, scene, { ...target, field }, { element, text }, seen);
  const wantsLink = (field.id === ADDRESS || field.kind === 'url') && !isAddress(text);
  const { name, value } = wantsLink ? { name: 'link', value: linkOf(element) ?? text } : named(element, text);
  if (!draft.fields.includes(field) && field.id !== ADDRESS)
    return withGiven(draft, { ...target, field: { ...field, name: newField(name, draft.fields).name } }, value);
  if (!field.many) return withGiven(draft, target, value);
  const given = listed(givenFor(draft, target));
  if (!given.length) return withGiven(draft, target, text === valueIn(element) ? valuesLike(element, seen) : [value]);
  return withGiven(draft, target, given.includes(value) ? given.filter((each) => each !== value) : [...given, value]);
}

/** One part of a group, for all of its items at once. */
function withPart(draft: Draft, { places }: Scene, target: Target, { element, text }: Click, seen?: SeenRow): Draft {
  const { field } = target;
  const { name, value } = named(element, text);
  const parts = field.fields ?? [];
  const part = parts.find(({ id }) => id === target.part) ?? newField(name, parts);
  const read = (twin: Element): unknown => {
    const own = twin === element ? value : named(twin, valueIn(twin)).value;
    return part.many ? valuesLike(twin) : own;
  };
  const given = listed(givenFor(draft, target)).filter(isRecord);
  const twins = field.many ? twinsOf(element, 'groups').filter((twin) => seen?.holds?.(twin) ?? true) : [element];
  let objects: Values[] = twins.map((twin) => ({ [part.id]: read(twin) }));
  const rest = given.map(({ [part.id]: _, ...others }) => others);
  if (rest.some((others) => Object.keys(others).length)) {
    const itemAt = given.length > 1 ? rowFinder(places.anchors(rest, twinsNear(element, twins))) : () => 0;
    objects = given.map((object, index) => {
      const twin = (given.length > 1 ? twins : [element]).find((each) => itemAt(each) === index);
      return { ...object, [part.id]: twin ? read(twin) : part.many ? [] : null };
    });
  }
  const optional = part.optional || objects.some((object) => object[part.id] === null);
  const fields = (parts.includes(part) ? parts : [...parts, part]).map((each) =>
    each === part ? { ...part, optional } : each,
  );
  return changeField(withGiven(draft, target, field.many ? objects : objects[0]), field.id, { fields });
}

/** The box around all of a group's items, within which its values are sought first. */
function twinsNear(element: Element, twins: Element[]): Element[] {
  let box: Element | null = element;
  while (box && !twins.every((twin) => box?.contains(twin))) box = box.parentElement;
  return box && box !== element ? [box] : [];
}
