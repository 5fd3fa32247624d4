import type { Snapshot } from '../../../contracts/snapshot.js';
import { siblingOf } from '../css/query.js';
import { all, documentOf, type Element, first, isText, memoize } from '../dom.js';
import { mayRenderMore } from '../shell.js';
import { collapse, elementsOf, isFrame, isHidden, lineOf, namesOf, rawTextOf, textOf, UNSEEN } from '../text.js';
import { saysLoading } from '../values/placeholders.js';
import { flowIn, mainBlocksIn } from './blocks.js';
import { Tally } from './main/tally.js';
import { imageAddressOf } from './media.js';

const SPINNER =
  /(?:^|[\s_-])(?:spinner|skeleton|shimmer|loader|loading|placeholder-(?:glow|wave)|animate-(?:spin|pulse)|fa-spin|lds)(?:$|[\s_-])/i;
/** Each of those names has one of these, which are far quicker to look for. */
const SPINNER_PART = /spin|skeleton|shimmer|load|placeholder|pulse|lds/i;
const SPINNER_FILE = /(?:loader|loading|spinner)[\w-]{0,12}\.(?:gif|svg)$/i;
const MOVES = /replaceWith|replaceChild|\$R[CS]/;
/** What loads in these is a picture, an advert, a form's answer, or more of what is there already. */
const BESIDE = /^(?:a|button|form|label|figure|picture|video|iframe|svg|select|pre|code|dialog)$/;
const BESIDE_NAME =
  /lazy|image|img|photo|thumb|gallery|slide|carousel|video|player|(?:^|[\s_-])ads?(?:$|[\s_-])|advert|comment|disqus|related|recommend|shar(?:e|ing)|social|like|newsletter|subscri|search(?![_-]?results)|cart|more|infinite|pagina|overlay|modal|popup|preload|ajax|review|rating|embed|tweet/i;

/** What stands in the main content for a part that the page's scripts have yet to fill: a word, a spinner or a skeleton. */
export const latePartOf = memoize((snapshot: Snapshot): string | undefined => {
  if (!(snapshot.rendered ? snapshot.kind === 'html' : mayRenderMore(snapshot))) return undefined;
  if (!snapshot.rendered && hasPartToMove(snapshot)) return 'a placeholder';
  // Without style sheets, a spinner that a script has hidden looks like one that still turns.
  const seesShapes = !snapshot.rendered || snapshot.saysLoading === true;
  const signs = elementsOf(snapshot).flatMap((element) => {
    const sign = wordIn(element) ?? (seesShapes ? shapeOf(element) : undefined);
    return sign ? { element, sign } : [];
  });
  // A masked address is in a link or in code as a rule, and an icon that turns is an `svg`.
  const around = ({ element, sign }: (typeof signs)[number]): Element[] =>
    lineOf(element).filter(
      (each) =>
        !(each === element && each.name === 'svg') && !(/protected/.test(sign) && /^(?:a|pre|code)$/.test(each.name)),
    );
  const shown = signs.slice(0, 200).filter((each) => !around(each).some(isAside));
  if (!shown.length) return undefined;
  const holders = mainHolders(snapshot);
  return shown.find(({ element }) => lineOf(element).some((each) => holders.has(each)))?.sign;
});

/** A server that streams sends a late part hidden, at the end, and after it a script that moves it into its place. */
function hasPartToMove(snapshot: Snapshot): boolean {
  return all(documentOf(snapshot), 'body > :is([hidden], template)[id] + script').some((script) => {
    const [code, part] = [rawTextOf(script), siblingOf(script, 'prev') as Element];
    return MOVES.test(code) && code.includes(part.attribs.id as string) && rawTextOf(part).trim() !== '';
  });
}

function wordIn(element: Element): string | undefined {
  const { name, children } = element;
  const data = UNSEEN.has(name)
    ? undefined
    : children.find((child) => isText(child) && child.data.length < 200 && child.data.trim());
  const text = data && isText(data) ? collapse(data.data) : '';
  if (!text || !saysLoading(text)) return undefined;
  // A heading, or one cell among others, may well be the word "Loading".
  const mayBeOwn = /^[\p{L} ]+$/u.test(text) && !/^(?:div|p|span)$/.test(name);
  return !mayBeOwn || isOnlyCell(element) ? `"${text}"` : undefined;
}

function isOnlyCell(cell: Element): boolean {
  const table = cell.name === 'td' && lineOf(cell).find(({ name }) => name === 'table');
  return table ? all(table, 'td').every((other) => other === cell || !textOf(other)) : false;
}

function shapeOf(element: Element): string | undefined {
  const { name, attribs } = element;
  if (name === 'table')
    return first(element, 'th') && !first(element, 'td') && first(element, 'tbody:empty, tbody[id]')
      ? 'an empty table'
      : undefined;
  const isEndless =
    (name === 'progress' && !attribs.value) || (attribs.role === 'progressbar' && !attribs['aria-valuenow']);
  if (name === 'img') {
    // A lazy image keeps its real address in another attribute.
    const isSpinner =
      SPINNER_FILE.test(attribs.src ?? '') && [undefined, attribs.src].includes(imageAddressOf(element));
    return isSpinner && !Object.keys(attribs).some((key) => key.startsWith('data-')) ? 'a spinner' : undefined;
  }
  const isNamed = namesSpinner(attribs.class) || namesSpinner(attribs.id);
  if (!isEndless && !isNamed && attribs['aria-busy'] !== 'true') return undefined;
  return textOf(element).length < 20 && !first(element, 'img[alt]:not([alt=""]), picture')
    ? 'a spinner or a skeleton'
    : undefined;
}

function namesSpinner(names: string | undefined): boolean {
  return names !== undefined && SPINNER_PART.test(names) && SPINNER.test(names.replace(/(?<=[a-z])(?=[A-Z])/g, '-'));
}

function isAside(element: Element): boolean {
  const { name } = element;
  if (name === 'body' || name === 'html' || name === 'main' || name === 'article')
    return isHidden(element) && name === 'article';
  // Some frameworks put the whole page in one form.
  if (name === 'form' && first(element, 'h1')) return false;
  return (
    BESIDE.test(name) || UNSEEN.has(name) || isHidden(element) || isFrame(element) || BESIDE_NAME.test(namesOf(element))
  );
}

/** The innermost element that holds most of the main content, and the `article` or `main` around it. */
function mainHolders(snapshot: Snapshot): Set<Element> {
  const kept = new Set(mainBlocksIn(snapshot));
  const { blocks, boxes } = flowIn(snapshot);
  const lengths = new Tally(blocks.map((block) => (kept.has(block) ? block.text.length : 0)));
  const whole = lengths.between(0, blocks.length);
  const holder = boxes.findLast((box) => box.end - box.start > 1 && lengths.within(box) >= 0.8 * whole)?.element;
  const line = holder ? lineOf(holder) : all(documentOf(snapshot), 'body');
  return new Set(line.filter(({ name }, at) => at === 0 || name === 'article' || name === 'main'));
}
