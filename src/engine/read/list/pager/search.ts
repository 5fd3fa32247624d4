// The controls that show any sign of turning a list's page.
import type { Snapshot } from '../../../../contracts/snapshot.js';
import { all, documentOf, type Element } from '../../../page/dom.js';
import { lineOf } from '../../../page/text.js';
import { addressOf, canBeClicked, isDisabled, KEEPING_ATTRIBUTES, keptAddressOf } from '../controls.js';
import { goesOn, pageNamedIn, type Turn, turnOf } from '../page-numbers.js';
import { ACTION } from '../paging-words.js';
import { isPageNumber, numbersAround } from './numbers.js';
import { isInPager, isJustAfter } from './place.js';
import { isIcon, type Wording, wordingOf } from './wording.js';

export interface Found {
  /** By its address, by an address that is kept for a script, or by a click. */
  by: 'link' | 'attribute' | 'click';
  element: Element;
  url?: string;
  turn?: Turn;
  wording: Wording;
}

const CONTROLS =
  'a, link[rel~=next], button, [role=button], input[type=submit], input[type=button], li[title], [onclick], option';
const HOLDERS = KEEPING_ATTRIBUTES.map((name) => `[${name}]`).join(', ');
const LONGEST_TEXT = 60;

/** Learning tries what is found here, so a button that might do anything else, such as "Delete", is left out. */
export function searchControls(snapshot: Snapshot, rows: Element[], statesMore: () => boolean): Found[] {
  const document = documentOf(snapshot);
  // A selector of rows may take in the pager too, as the first or last of them.
  const [inner, edges] = [new Set(rows.slice(1, -1)), [rows[0], rows.at(-1)]];
  const open = (css: string): Element[] =>
    all(document, css).filter((element) => !lineOf(element).some((at) => inner.has(at)) && !isDisabled(element));
  const controls = open(CONTROLS);
  const [button, another] = controls.filter((each) => each.name === 'button' && isJustAfter(snapshot, each, edges[1]));

  const hasSign = ({ by, element, url, turn, wording }: Found): boolean => {
    const { text, onward } = wording;
    if (text.length > LONGEST_TEXT && by !== 'attribute' && !onward.relNext) return false;
    if (onward.saysNext || onward.relNext || (isPageNumber(text) && numbersAround(element))) return true;
    const line = lineOf(element);
    if (element.name === 'option' || (by !== 'attribute' && line.some((at) => edges.includes(at)))) return false;
    if (Object.values(onward).includes(true)) return true;
    if (!url || !turn) {
      if (line.some(({ name }) => name === 'form')) return false;
      return (isIcon(wording) && followsDisabled(element)) || (element === button && !another && statesMore());
    }
    const there = new URL(url);
    const mayTurn = turn.kind !== 'elsewhere' || pageNamedIn(there) !== undefined || isInPager(element);
    return mayTurn && !ACTION.test(there.pathname + there.search);
  };
  const propose = (element: Element, by: Found['by'], url?: string): Found[] => {
    const turn = url ? turnOf(snapshot.url, url) : undefined;
    return turn && !goesOn(turn) ? [] : [{ by, element, url, turn, wording: wordingOf(element) }].filter(hasSign);
  };
  return [
    ...controls.flatMap((element) => {
      const url = addressOf(snapshot, element);
      return url || canBeClicked(snapshot, element) ? propose(element, url ? 'link' : 'click', url) : [];
    }),
    ...open(HOLDERS).flatMap((element) => {
      const url = keptAddressOf(snapshot, element);
      return url ? propose(element, 'attribute', url) : [];
    }),
  ];
}

/** As "forward" follows "back" on a first page. */
export function followsDisabled(element: Element): boolean {
  let before = element.prev;
  while (before && !('attribs' in before)) before = before.prev;
  return !!before && before.name === element.name && isDisabled(before);
}
