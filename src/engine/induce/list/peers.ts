import { all, type Element, first } from '../../page/dom.js';
import { elementsIn, isFrame, isHidden, lineOf, parentOf, textOf } from '../../page/text.js';
import { headingOf, kindsOf, standsApart } from '../../read/list/boxes.js';
import { likeness, makeupOf } from '../../read/list/repeats.js';

/** How alike two elements' insides must be, with and without a class name in common. */
const ALIKE = { named: 0.2, unnamed: 0.45 } as const;
/** Markup that says of itself that it is a row. */
const ROW_TAGS = new Set(['tr', 'li', 'dt', 'article']);
const SIDE = /left|right|middle|\d/g;
/** Whether `other` could be another row of the kind that `row` is. */
export function isLike(row: Element, other: Element): boolean {
  if (row === other) return true;
  if (row.name !== other.name || (!textOf(other) && !first(other, 'img'))) return false;
  if (row.name === 'tr' && !hasSameCells(row, other)) return false;
  const [ours, theirs] = [kindsOf(row), kindsOf(other)];
  const alike = likeness(makeupOf(row), makeupOf(other));
  if (ours.some((name) => theirs.includes(name))) return alike >= ALIKE.named;
  if (ours.length && theirs.length) return alike >= 0.7 && (makeupOf(row).size >= 3 || /^(tr|li)$/.test(row.name));
  return (
    alike >= ALIKE.unnamed ||
    (ROW_TAGS.has(row.name) && !ours.length && (row.name === 'tr' || !theirs.length)) ||
    isPlainerTwin(row, other)
  );
}

function hasSameCells(row: Element, other: Element): boolean {
  const [ours, theirs] = [elementsIn(row), elementsIn(other)];
  const tolerance = ours.length > 3 ? 1 : 0;
  return Math.abs(ours.length - theirs.length) <= tolerance && theirs.some(({ name }) => name === 'td');
}

/** Small rows differ a lot when one has a badge and the other has none. */
function isPlainerTwin(row: Element, other: Element): boolean {
  const [small, large] = [makeupOf(row), makeupOf(other)].sort((a, b) => a.size - b.size) as [
    ReadonlySet<string>,
    ReadonlySet<string>,
  ];
  return (small.size > 0 || row.name !== 'div') && [...small].every((part) => large.has(part));
}

/** The element of `other` that stands where `inner` stands in `row`, or failing that, one that looks like it. */
export function counterpart(row: Element, inner: Element, other: Element): Element | undefined {
  if (row === inner) return other;
  const line = lineOf(inner);
  const steps = line.slice(0, line.indexOf(row)).reverse();
  const reached = steps.reduce((at, step) => at.flatMap(elementsIn).filter(({ name }) => name === step.name), [other]);
  const kinds = kindsOf(inner);
  const sharesKind = (element: Element): boolean => kindsOf(element).some((name) => kinds.includes(name));
  return (
    reached.find(sharesKind) ?? reached[0] ?? all(other, '*').find((at) => at.name === inner.name && sharesKind(at))
  );
}

/**
 * `row` and its like, in document order: its siblings, and its cousins where a grid or a grouped list is split over
 * containers of one kind. `holders` are the elements around each example: what holds one that is still wanted is part of the list
 * whatever it looks like, and so is a container like it.
 */
export function peersOf(row: Element, holders: Set<Element>[] = []): Element[] {
  const line = lineOf(row);
  let peers = [row];
  for (const [depth, at] of line.entries()) {
    const parent = parentOf(at);
    if (!parent || at.name === 'body') break;
    const path = line.slice(0, depth).reverse();
    const own = peers;
    const among = (sibling: Element, shown: Element[]): Element[] => {
      const trusted = shown.includes(sibling);
      if (sibling === at) return own;
      if (depth === 0)
        return [row, ...shown].some((kind) => kind.name === row.name && isLike(kind, sibling)) ? [sibling] : [];
      if (!trusted && ![at, ...shown].some((box) => isTwinContainer(box, sibling))) return [];
      const isOfShownKind = trusted || !isTwinContainer(at, sibling);
      return descend(sibling, path, isOfShownKind).filter(
        (cousin) => isLike(row, cousin) && (trusted || isClose(row, cousin)),
      );
    };
    const alike = elementsIn(parent).flatMap((sibling) => among(sibling, []));
    const wanted = holders.filter((holder) => !alike.some((peer) => holder.has(peer)));
    const shown = elementsIn(parent).filter(
      (sibling) => wanted.some((holder) => holder.has(sibling)) && isFrame(sibling) === isFrame(at),
    );
    peers = shown.length ? elementsIn(parent).flatMap((sibling) => among(sibling, shown)) : alike;
  }
  return peers;
}

function isClose(row: Element, cousin: Element): boolean {
  const kinds = kindsOf(row);
  const named = !kinds.length || kindsOf(cousin).some((name) => kinds.includes(name));
  return named && likeness(makeupOf(row), makeupOf(cousin)) >= ALIKE.unnamed;
}

function descend(from: Element, path: Element[], trusted: boolean): Element[] {
  return path.reduce(
    (at, step, index) =>
      at.flatMap(elementsIn).filter((child) => {
        if (trusted || index === path.length - 1) return child.name === step.name;
        // In a grid the cells are the rows. Where they are plain, another number of them means another table.
        const isGrid = makeupOf(path.at(-1) as Element).size >= 3;
        return isTwinContainer(step, child) && (step.name !== 'tr' || isGrid || hasSameCells(step, child));
      }),
    [from],
  );
}

function isTwinContainer(ours: Element, other: Element): boolean {
  if (ours.name !== other.name) return false;
  // A list may be set in columns. One with a heading of its own is a box beside the list.
  const areColumns = [ours, other].every((box) => !headingOf(box));
  const nameOf = (box: Element): string =>
    kindsOf(box)
      .join(' ')
      .replace(areColumns ? SIDE : /^$/, '');
  if (nameOf(ours) !== nameOf(other)) return false;
  if (
    isFrame(other) !== isFrame(ours) ||
    isHidden(other) !== isHidden(ours) ||
    standsApart(other) !== standsApart(ours)
  )
    return false;
  const [id, otherId] = [ours, other].map(({ attribs }) => attribs.id?.replace(/\d+|[-_]\w$|^\w$/g, ''));
  const areHeadedAlike = headingOf(ours) !== undefined && headingOf(ours)?.name === headingOf(other)?.name;
  // Sections of one list are often named after their headings.
  return (
    id === otherId || (!!id && !!otherId && (ours.name === 'section' || kindsOf(ours).length > 0 || areHeadedAlike))
  );
}
