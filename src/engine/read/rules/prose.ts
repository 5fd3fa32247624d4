import { type Element, isElement, isText, type ParentNode } from '../html.js';
import { isFrame, isHidden, lineOf, namesOf, parentOf } from '../list/regions.js';
import { all } from '../select.js';
import { textOf } from '../text.js';
import { entryOf, remembered } from './scope.js';

const BESIDE_TAGS = new Set(['figure', 'figcaption', 'footer', 'aside', 'nav', 'button']);
const BESIDE_NAME =
  /(?:^|[\s_-])(?:comments?|related|recommended|teaser|promo|newsletter|caption|cookies?|consent|share|social|advert\w*|bio)(?:$|[\s_-])/i;
/** A paragraph counts for no more than this, so that one long notice does not outweigh an article. */
const LONGEST = 600;

/** Where a paragraph stands, in terms that its fellows in other blocks of the same text share. */
function placeOf(paragraph: Element): string {
  const line = lineOf(paragraph);
  const parent = line[1];
  return `${line.length} ${parent?.name} ${parent?.attribs.class?.replace(/\d+/g, '').split(/\s+/)[0] ?? ''}`;
}

function linkedLength(node: ParentNode): number {
  return node.children.reduce((sum, child) => {
    if (!isElement(child)) return sum;
    return sum + (child.name === 'a' ? textOf(child).length : linkedLength(child));
  }, 0);
}

function isBeside(element: Element): boolean {
  if (/^(html|body|main|article)$/.test(element.name)) return false;
  return BESIDE_TAGS.has(element.name) || BESIDE_NAME.test(namesOf(element));
}

function massOf(paragraph: Element): number {
  const line = lineOf(paragraph);
  const plain = Math.min(LONGEST, textOf(paragraph).length - linkedLength(paragraph));
  const isAside = line.some((element) => isHidden(element) || isFrame(element) || isBeside(element));
  return Math.max(0, plain - 30) * (isAside ? 0.15 : 1) * (parentOf(paragraph)?.name === 'li' ? 0.5 : 1);
}

/** The densest group of paragraphs: the text of an article, wherever a template puts it. */
export const proseIn = remembered((root: ParentNode): Element[] => {
  const groups = new Map<string, Element[]>();
  for (const paragraph of all(root, 'p')) entryOf(groups, placeOf(paragraph), () => []).push(paragraph);
  let best: Element[] = [];
  let most = 0;
  for (const group of groups.values()) {
    const mass = group.reduce((sum, paragraph) => sum + massOf(paragraph), 0);
    if (mass > most) [best, most] = [group, mass];
  }
  return withoutStrays(best).filter((paragraph) => paragraph.children.some((node) => isText(node) || isElement(node)));
});

/** Drops what only looks like a part of the text: paragraphs far from the rest, or styled unlike them. */
function withoutStrays(group: Element[]): Element[] {
  const total = group.reduce((sum, paragraph) => sum + massOf(paragraph), 0);
  const masses = new Map<Element | string, number>();
  for (const paragraph of group) {
    for (const key of [...lineOf(paragraph).slice(1), styleOf(paragraph)]) {
      masses.set(key, (masses.get(key) ?? 0) + massOf(paragraph));
    }
  }
  const holdsMost = (key: Element | string): boolean => (masses.get(key) ?? 0) >= total * 0.85;
  const holder = group.flatMap(lineOf).find(holdsMost);
  const style = group.map(styleOf).find(holdsMost);
  return group.filter(
    (paragraph) =>
      (!holder || lineOf(paragraph).includes(holder)) &&
      !isBeside(paragraph) &&
      (style === undefined || styleOf(paragraph) === style || massOf(paragraph) > 150),
  );
}

function styleOf(paragraph: Element): string {
  return paragraph.attribs.class?.trim().split(/\s+/)[0] ?? '';
}
