// What is left over on a page once its rows are found, and may be a row too.

import { entryOf } from '../../../contracts/entry-of.js';
import { stableJson } from '../../../contracts/json.js';
import type { ElementRows } from '../../../contracts/list-rule.js';
import type { Reading, Readings } from '../../../contracts/reading.js';
import { valuesOf } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Features } from '../../judge/forest.js';
import { judge } from '../../judge/judge.js';
import { headedCells } from '../../page/columns.js';
import type { AnyNode, Element } from '../../page/dom.js';
import { all, documentOf, first, isElement, isText, matches } from '../../page/dom.js';
import { classesOf, elementsIn, isFrame, isHidden, isUnseen, lineOf, parentOf, textOf } from '../../page/text.js';
import { placeOn } from '../rules/above.js';
import { mean } from '../rules/shape.js';
import { headingOf, kindsOf, standsApart } from './boxes.js';
import { likeness, makeupOf } from './repeats.js';
import { folderOf, folderOfAddress, isAdvert, isDisowned } from './rows.js';
import { isNoRecord } from './strangers.js';

/** A selector that ends in a condition or in several classes leaves rows out on purpose. */
const NARROWS = /(?:[:[]|\.[\w-]+\.)[^\s>+~]*$|[)\]]$/;
const ROWS_COMPARED = 12;
const MARKS_TRIED = 3;
/** What shares less of its make with any row, and leads elsewhere, is not put to the judge. */
const LEAST_LIKENESS = 0.25;

/** The confidence from which something is taken for a row, and from which it is at least reported. */
export const ROW = { sure: 0.8, possible: 0.3 } as const;

export interface Leftover {
  head: Element;
  features: Features;
}

/** Everything outside the rows that resembles them at all, with what the judge is told of it. */
export function leftoversOf(rows: Element[][], rule: ElementRows, snapshot: Snapshot): Leftover[] {
  const heads = rows.map((nodes) => nodes.find((node) => matches(node, rule.css)) ?? (nodes[0] as Element));
  const beside = new Set(candidatesBeside(heads, rows.flat(), snapshot));
  const marked = new Set(candidatesByMark(heads, rows.flat(), snapshot));
  const holders = new Set(heads.flatMap(lineOf));
  const isRuledOut = (element: Element): boolean =>
    lineOf(element).some(
      (at) =>
        !holders.has(at) &&
        (isDisowned(at, rule) || isAdvert(at, rule.ordinary) || (at.name === 'tfoot' && !folderOf(element))),
    );
  const candidates = [...new Set([...beside, ...marked])]
    .filter((at) => textOf(at) && !isNoRecord(at) && !isRuledOut(at))
    .sort((a, b) => placeOn(snapshot, a) - placeOn(snapshot, b));
  if (!candidates.length) return [];
  const isHead = new Set(heads);
  const step = Math.ceil(heads.length / ROWS_COMPARED);
  const sample = heads.filter((_, index) => index % step === 0);
  const folders = new Set(sample.map(folderOf));
  const makes = new Set(sample.map(textKindsIn));
  const lengths = sample.map((head) => textOf(head).length);
  const addresses = new Set(heads.flatMap(addressesIn));
  const places = [heads[0], heads.at(-1)].map((head) => placeOn(snapshot, head as Element)) as [number, number];
  const fellows = new Map<unknown, Element[]>();
  for (const head of candidates) entryOf(fellows, head.parent, () => []).push(head);
  return candidates.flatMap((head) => {
    const likenesses = sample.map((row) => likeness(makeupOf(row), makeupOf(head)));
    const [alike, folder] = [Math.max(...likenesses), folderOf(head)];
    const leadsAlike = folder !== undefined && folders.has(folder);
    const sameTexts = makes.has(textKindsIn(head));
    if (alike < LEAST_LIKENESS && !leadsAlike && !sameTexts && !marked.has(head)) return [];
    const model = heads.find(({ parent }) => parent === head.parent) ?? (sample[likenesses.indexOf(alike)] as Element);
    const [own, length, place] = [addressesIn(head), textOf(head).length, placeOn(snapshot, head)];
    const features = {
      marked: marked.has(head),
      withinRow: lineOf(head).some((at) => isHead.has(at)),
      onlyMarked: !beside.has(head),
      narrowed: NARROWS.test(rule.css),
      rows: Math.log(heads.length),
      fellows: Math.log(fellows.get(head.parent)?.length ?? 1),
      alike,
      rich: alike * Math.log1p(makeupOf(head).size),
      sameTexts,
      sameFigures: sameTexts && /9.*a/.test(textKindsIn(head)),
      leadsAlike: leadsAlike && Math.log(folder.length + 1),
      leadsElsewhere: !leadsAlike && folders.size === 1 && folder !== undefined,
      leadsNowhere: folder === undefined && !folders.has(undefined),
      repeats: own.length > 0 && own.every((address) => addresses.has(address)),
      shorter: Math.max(0, Math.log((Math.min(...lengths) + 5) / (length + 5))),
      longer: Math.max(0, Math.log((length + 5) / (Math.max(...lengths) + 5))),
      first: place < places[0],
      between: place > places[0] && place < places[1],

      ...kinFeatures(head, model),
    };
    return { head, features };
  });
}

/** The rows' siblings, and whatever else has their tag and either a class of theirs or their kind of parent. */
function candidatesBeside(heads: Element[], parts: Element[], snapshot: Snapshot): Element[] {
  const boxes = new Set(heads.map(parentOf));
  const [isPart, holders] = [new Set(parts), new Set([...boxes].flatMap((box) => (box ? lineOf(box) : [])))];
  const [tags, kinds] = [new Set(heads.map(({ name }) => name)), new Set(heads.slice(0, 50).flatMap(kindsOf))];
  const boxTags = new Set([...boxes].map((box) => box?.name));
  const outer = new Set([...boxes].map((box) => box?.parent));
  const isKin = (at: Element, box: Element): boolean =>
    at.name === 'div' && kinds.size
      ? outer.has(box.parent) || kindsOf(at).some((kind) => kinds.has(kind))
      : boxTags.has(box.name);
  const found: Element[] = [];
  const visit = (box: Element): void => {
    for (const child of box.children) {
      if (!isElement(child) || isPart.has(child) || isUnseen(child)) continue;
      if (!holders.has(child) && (boxes.has(box) || (tags.has(child.name) && isKin(child, box)))) found.push(child);
      visit(child);
    }
  };
  for (const root of elementsIn(documentOf(snapshot))) visit(root);
  return found;
}

/** What each row has once: a class, or a link of one kind. */
function marksOf(heads: Element[]): ((element: Element) => boolean)[] {
  const insides = heads.slice(0, ROWS_COMPARED).map((head) => [head, ...all(head, '*')]);
  const kindOfLink = ({ name, attribs: { href } }: Element): string | undefined =>
    name === 'a' ? (/\.(?:pdf|docx?)\b/i.exec(href ?? '')?.[0] ?? folderOfAddress(href)) : undefined;
  const [own = []] = insides;
  const links = [...new Set(own.map(kindOfLink))].filter((kind) => kind && kind.length > 1);
  const marks = [
    ...links.map((kind) => (element: Element) => kindOfLink(element) === kind),
    ...[...new Set(own.slice(1).flatMap(kindsOf))].map(
      (kind) => (element: Element) => classesOf(element).includes(kind),
    ),
  ];
  return marks.filter((mark) => insides.every((inside) => inside.some(mark))).slice(0, MARKS_TRIED);
}

/** Each further thing that has a mark of theirs, with whatever wraps it alone. */
function candidatesByMark(heads: Element[], parts: Element[], snapshot: Snapshot): Element[] {
  const marks = heads.length > 1 ? marksOf(heads) : [];
  if (!marks.length) return [];
  const [inRows, holders] = [
    new Set(parts.flatMap((part) => [part, ...all(part, '*')])),
    new Set(heads.flatMap(lineOf)),
  ];
  const outside = all(documentOf(snapshot), 'body *').filter(
    (element) => !inRows.has(element) && !holders.has(element),
  );
  const longest = Math.max(...heads.slice(0, ROWS_COMPARED).map((head) => textOf(head).length)) * 2;
  return marks.flatMap((mark) => {
    const found = outside.filter(mark);
    const counts = new Map<Element, number>();
    for (const at of found.flatMap(lineOf)) counts.set(at, (counts.get(at) ?? 0) + 1);
    const wrapsAlone = (at: Element): boolean =>
      counts.get(at) === 1 && !holders.has(at) && textOf(at).length <= longest;
    const wrapped = found.map((element) => {
      const wrappers = lineOf(element).filter(wrapsAlone);
      return wrappers.find(({ name }) => name === heads[0]?.name && name !== 'div') ?? wrappers.at(-1) ?? element;
    });
    return [...wrapped, ...crowdedIn(heads, mark)];
  });
}

/** Where most rows have a mark once, its further bearers in a row that has it three times or more. */
function crowdedIn(heads: Element[], mark: (element: Element) => boolean): Element[] {
  const outermost = (box: Element): Element[] =>
    elementsIn(box).flatMap((child) => (mark(child) ? child : outermost(child)));
  const bearers = heads.map(outermost);
  const isUsual = bearers.filter(({ length }) => length === 1).length * 2 > heads.length;
  return isUsual ? bearers.flatMap((own) => (own.length > 2 ? own.slice(1) : [])) : [];
}

/** How an element and its boxes compare with a row and its boxes, as far up as they differ. */
function kinFeatures(head: Element, row: Element): Features {
  const [line, rowLine] = [lineOf(head), lineOf(row)];
  const [ours, theirs] = [line.filter((at) => !rowLine.includes(at)), rowLine.filter((at) => !line.includes(at))];
  const nameOf = (at: Element | undefined): string => `${at?.name} ${at && kindsOf(at).join(' ')}`;
  const shareAlike = (describe: (at: Element | undefined) => unknown): number =>
    mean(ours.map((at, level) => Number(describe(at) === describe(theirs[level]))));
  const only = (test: (at: Element) => boolean): boolean => ours.some(test) && !theirs.some(test);
  const [kinds, rowKinds] = [kindsOf(head), kindsOf(row)];
  const [heading, rowHeading] = [ours, theirs].map((boxes) => boxes.slice(1).map(headingOf).find(Boolean));
  const [headers, rowHeaders] = [head, row].map((at) =>
    headedCells(at)
      .map(({ header }) => textOf(header))
      .join('|'),
  );
  return {
    sibling: ours.length === 1 && theirs.length === 1,
    distance: Math.log(Math.max(ours.length, theirs.length)),
    otherDepth: Math.log1p(Math.abs(ours.length - theirs.length)),
    sameTag: head.name === row.name,
    sameName: nameOf(head) === nameOf(row),
    sharesClass: kinds.some((kind) => rowKinds.includes(kind)),
    otherClass: kinds.length > 0 && !kinds.some((kind) => rowKinds.includes(kind)),
    sameTags: shareAlike((at) => at?.name),
    sameBoxes: shareAlike(nameOf),
    sameChildren:
      elementsIn(head)
        .map(({ name }) => name)
        .join() ===
      elementsIn(row)
        .map(({ name }) => name)
        .join(),
    isHeader: head.name === 'tr' && !first(head, 'td'),
    spans: first(head, '[colspan]') !== undefined && !first(row, '[colspan]'),
    sameHeaders: headers !== '' && headers === rowHeaders,
    otherHeaders: headers !== rowHeaders,
    headedAlike: heading !== undefined && heading.name === rowHeading?.name,
    headedOtherwise: heading?.name !== rowHeading?.name,
    inFrame: only(isFrame),
    hidden: only(isHidden),
    apart: only(standsApart),
  };
}

/** What the judge is also told where the list's rules have been tried on it. */
export function readFeatures(readings: Readings, known: ReadonlySet<string>): Features {
  const all = Object.values(readings);
  const shareOf = (state: Reading['state']): number => mean(all.map((reading) => Number(reading.state === state)));
  const typed = all.filter(
    (reading) => reading.state === 'found' && (typeof reading.value !== 'string' || /^\d{4}-\d\d-/.test(reading.value)),
  );
  return {
    read: true,
    found: shareOf('found'),
    failed: shareOf('failed'),
    whole: !shareOf('failed') && Math.log1p(all.length),
    typedValues: Math.log1p(typed.length),
    confidence: mean(all.map(({ confidence = 0 }) => confidence)),
    known: known.has(stableJson(valuesOf(readings))),
  };
}

/** Those that may be rows, in the page's order. Of two that hold one another, only the likelier is. */
export function possibleRows<Some extends Leftover>(leftovers: Some[]): (Some & { confidence: number })[] {
  const possible = leftovers
    .map((each) => ({ ...each, confidence: judge('row', each.features) }))
    .filter(({ confidence }) => confidence >= ROW.possible);
  const [kept, holders] = [new Set<Element>(), new Set<Element>()];
  for (const { head } of possible.toSorted((a, b) => b.confidence - a.confidence)) {
    const line = lineOf(head);
    if (holders.has(head) || line.some((at) => kept.has(at))) continue;
    kept.add(head);
    for (const at of line) holders.add(at);
  }
  return possible.filter(({ head }) => kept.has(head));
}

function addressesIn(row: Element): string[] {
  return [row, ...all(row, 'a[href]')].flatMap(({ attribs }) => attribs.href ?? []);
}

/** A sign for each text, in no order: `9` for one that is mostly a figure, `a` for words. */
function textKindsIn(row: Element): string {
  const kindsIn = (node: AnyNode): string[] => {
    if (isElement(node)) return isUnseen(node) ? [] : node.children.flatMap(kindsIn);
    const text = isText(node) ? node.data : '';
    return /\p{L}{4}/u.test(text) ? ['a'] : /\d/.test(text) ? ['9'] : /\p{L}/u.test(text) ? ['a'] : [];
  };
  return kindsIn(row).sort().join('');
}
