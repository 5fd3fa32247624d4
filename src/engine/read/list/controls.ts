import type { Snapshot } from '../../../contracts/snapshot.js';
import { contextOf } from '../../page/context.js';
import { all, documentOf, type Element, first } from '../../page/dom.js';
import { collapse, elementsIn, isFrame, isHidden, lineOf, namesOf, parentOf, rawTextOf } from '../../page/text.js';
import { type Turn, turnOf, withParameter } from './page-numbers.js';
import * as Words from './paging-words.js';

/** Something on a page that may lead to the list's next page. */
export interface Control {
  element: Element;
  /** None for a control that only a script answers. */
  url?: string;
  score: number;
  /** Its address is not plainly this list's, so only a visit can tell. */
  doubtful: boolean;
  /** Its address is this one with the page number one higher. */
  oneOn: boolean;
}

/** What each sign adds. A control counts from ENOUGH. */
const SIGNS = {
  rel: 5,
  says: 4,
  saysMore: 3,
  nextNumber: 3,
  named: 2,
  arrow: 2,
  oneOn: 2,
  inPager: 1,
  onward: 1,
} as const;
const ENOUGH = 3;
const NEAR_LEVELS = 4;
const CONTROLS =
  'a, link[rel~=next], button, [role=button], input[type=submit], input[type=button], li[title], [onclick]';

/** The controls that could turn the page, the likeliest first. */
export function pagingControls(snapshot: Snapshot, rows: Element[]): Control[] {
  const inRows = new Set(rows);
  const near = surroundingsOf(rows);
  return all(documentOf(snapshot), CONTROLS)
    .flatMap((element) => {
      const signs = signsOf(element);
      if (!signs || isDisabled(element)) return [];
      const line = lineOf(element);
      if (line.some((at) => inRows.has(at)) || line.slice(0, 4).some((at) => Words.NOT_A_PAGER.test(plainNames(at))))
        return [];
      const control = weigh(snapshot, element, signs);
      // Any menu or box can have a "more" of its own.
      const isWeak = !control?.url || control.doubtful;
      const isNear =
        (!near || line.includes(near)) && (signs.has('inPager') || !signs.has('saysMore') || !line.some(isFrame));
      return control && (!isWeak || isNear || signs.has('rel')) ? control : [];
    })
    .sort((a, b) => b.score - a.score);
}

/** The part of the page in which the list's own controls would be. */
function surroundingsOf(rows: Element[]): Element | undefined {
  const last = rows.at(-1);
  const boxes = last ? lineOf(last).filter((at) => lineOf(rows[0] as Element).includes(at) && at !== last) : [];
  return boxes
    .filter((at) => at.name === 'body' || elementsIn(at).length > 1)
    .slice(0, NEAR_LEVELS)
    .at(-1);
}

type Sign = keyof typeof SIGNS | 'back';

function plainNames(element: Element): string {
  const { 'data-testid': test = '', 'data-icon': icon = '', href = '' } = element.attribs;
  const names = `${namesOf(element)} ${test} ${icon} ${element.name === 'use' ? href : ''}`;
  return names.replace(/(?<=[a-z])(?=[A-Z])/g, '-').toLowerCase();
}

function signsOf(element: Element): Set<Sign> | undefined {
  const text = collapse(rawTextOf(element));
  if (text.length > 60) return undefined;
  const inner = all(element, '*');
  const said = [
    text,
    ...[element, ...inner].flatMap(({ attribs }) => [attribs['aria-label'], attribs.title, attribs.alt]),
  ];
  if (element.name === 'input') said.push(element.attribs.value);
  const words = said.flatMap((saying) => (saying ? wordsOrNothing(saying) : []));
  const parent = parentOf(element);
  const names = [element, ...inner, ...(parent && all(parent, 'a, button').length === 1 ? [parent] : [])]
    .map(plainNames)
    .join(' ');
  const rel = element.attribs.rel ?? '';
  const found: Record<Sign, boolean> = {
    rel: /\bnext\b/i.test(rel),
    says: words.some((word) => Words.NEXT.test(word)),
    saysMore: words.some((word) => Words.MORE.test(word)) || Words.MORE_NAME.test(plainNames(element)),
    named: Words.NEXT_NAME.test(names),
    arrow: Words.FORWARD_ARROW.test(text),
    nextNumber: followsCurrentPage(element, text),
    back:
      /\b(prev|last|first)/i.test(rel) || words.some((word) => Words.BACK.test(word)) || Words.BACK_NAME.test(names),
    oneOn: false,
    onward: false,
    inPager: false,
  };
  const signs = new Set((Object.keys(found) as Sign[]).filter((sign) => found[sign]));
  if (!signs.size && !/\d/.test(element.attribs.href ?? '')) return undefined;
  const pager = (at: Element): boolean =>
    Words.PAGER_NAME.test(`${plainNames(at)} ${at.attribs['aria-label']?.toLowerCase()}`);
  if (lineOf(element).slice(0, 5).some(pager)) signs.add('inPager');
  return signs;
}

function wordsOrNothing(text: string): string[] {
  const words = Words.lettersAndSpaces(text);
  return words ? [words] : [];
}

/** In "1 [2] 3 4", whether this is the 3. */
function followsCurrentPage(element: Element, text: string): boolean {
  const number = pageNumberIn(text);
  if (number === undefined || number < 2) return false;
  const pager = lineOf(element)
    .slice(1, 4)
    .find((at) => /\d\D+\d/.test(spacedText(at)));
  if (!pager || spacedText(pager).length > 400) return false;
  const shows = (at: Element): boolean => pageNumberIn(collapse(rawTextOf(at))) === number - 1;
  const previous = all(pager, '*').filter(shows);
  if (previous.some((at) => at.attribs['aria-current'] || /current|active|selected/.test(plainNames(at)))) return true;
  if (previous.some((at) => isSetApart(at, element, pager))) return true;
  const isPlainText =
    previous.length > 0 || new RegExp(`(^|\\D)${number - 1}\\D+${number}(\\D|$)`).test(spacedText(pager));
  return (
    isPlainText && !previous.some((at) => at.attribs.href !== undefined || (at.name === 'button' && !isDisabled(at)))
  );
}

/** In a row of numbered buttons, the current one may differ only in its classes. */
function isSetApart(current: Element, next: Element, pager: Element): boolean {
  const others = all(pager, next.name).filter(
    (at) => at !== current && pageNumberIn(collapse(rawTextOf(at))) !== undefined,
  );
  return (
    current.name === next.name &&
    others.length > 1 &&
    others.every(({ attribs }) => attribs.class === next.attribs.class && attribs.class !== current.attribs.class)
  );
}

function pageNumberIn(text: string): number | undefined {
  const digits = /^(?:\p{L}+ ?)?\[?(\d{1,5})\]?$/u.exec(text)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

function spacedText(element: Element): string {
  return collapse(element.children.map(rawTextOf).join(' '));
}

function weigh(snapshot: Snapshot, element: Element, signs: Set<Sign>): Control | undefined {
  const url = addressOf(snapshot, element);
  const turn: Turn | undefined = url ? turnOf(snapshot.url, url) : undefined;
  if (turn?.kind === 'same' || (!url && !canBeClicked(snapshot, element))) return undefined;
  if (turn?.kind === 'number') {
    // Where pages count from 0, the second is number 1.
    const fromZero = turn.by === 0 && (signs.has('nextNumber') || signs.has('rel') || signs.has('says'));
    if (turn.by < 0 ? turn.named : turn.by === 0 && !fromZero) return undefined;
    if (turn.by === 1 && turn.named) signs.add('oneOn');
    if (turn.by > 0) signs.add('onward');
    // "Previous entries" of a journal are on page 2; an arrow that skips pages goes to the last.
    if (signs.has('oneOn')) signs.delete('back');
    else if (turn.by > 1 && signs.has('arrow') && hasLaterTwin(element)) return undefined;
  }
  if (signs.has('back') && !signs.has('says') && !signs.has('rel')) return undefined;
  const score = [...signs].reduce((sum, sign) => sum + (sign === 'back' ? 0 : SIGNS[sign]), 0);
  if (score < ENOUGH) return undefined;
  const bareNumber = !url && signs.size === 1 && signs.has('nextNumber');
  const unnamed = turn?.kind === 'number' && !turn.named && !signs.has('inPager') && !signs.has('nextNumber');
  const filter =
    turn?.kind === 'query' && !keepsQuery(snapshot.url, url as string) && !signs.has('says') && !signs.has('rel');
  const maybeSame = turn?.kind === 'number' && turn.by === 0 && isPageOf(snapshot, turn.to);
  // Comments and reviews have page numbers too.
  const oneOn = signs.has('oneOn');
  const unmarked = oneOn && signs.size === 2;
  return {
    element,
    url,
    score,
    oneOn,
    doubtful: turn?.kind === 'elsewhere' || unnamed || filter || unmarked || bareNumber || maybeSame,
  };
}

/** Unless a pager shows that its pages count from 0, a link to this number may lead nowhere new. */
function isPageOf(snapshot: Snapshot, number: number): boolean {
  return !all(documentOf(snapshot), 'a[href]').some((link) => {
    const url = pageNumberIn(collapse(rawTextOf(link))) === number + 1 && addressOf(snapshot, link);
    const turn = url ? turnOf(snapshot.url, url) : undefined;
    return turn?.kind === 'number' && turn.to === number;
  });
}

/** In "› »" the second arrow is the last page. */
function hasLaterTwin(element: Element): boolean {
  const pager = lineOf(element)[2] ?? element;
  const arrows = all(pager, 'a').filter((link) => Words.FORWARD_ARROW.test(collapse(rawTextOf(link))));
  return arrows.indexOf(element) > 0;
}

function keepsQuery(from: string, to: string): boolean {
  const kept = new URL(to).searchParams;
  return [...new URL(from).searchParams.keys()].every((name) => kept.has(name));
}

function canBeClicked(snapshot: Snapshot, element: Element): boolean {
  if (element.name === 'link' || lineOf(element).some((at) => isHidden(at) && (snapshot.rendered || at !== element)))
    return false;
  // On a page from a server, a next link that has lost its address is the last page's.
  const scripted =
    element.attribs.href !== undefined || Object.keys(element.attribs).some((name) => /^(on|data-|role)/.test(name));
  return element.name !== 'a' || snapshot.rendered || scripted;
}

/** On a last page, the link that a selector finds may be the one to the page before. */
export function saysBack(element: Element): boolean {
  const signs = signsOf(element);
  return !!signs?.has('back') && !signs.has('says') && !signs.has('rel');
}

export function isDisabled(element: Element): boolean {
  return lineOf(element)
    .slice(0, 2)
    .some(
      ({ attribs }) =>
        attribs.disabled !== undefined ||
        attribs['aria-disabled'] === 'true' ||
        /(^|[\s_-])(disabled|inactive)(\s|$)/i.test(attribs.class ?? ''),
    );
}

/** Where a link leads, or what a form's button would ask for with GET. */
export function addressOf(snapshot: Snapshot, element: Element, anyMethod = false): string | undefined {
  const base = contextOf(snapshot).baseUrl;
  const href = element.attribs.href?.trim();
  if (element.name === 'option') return optionAddress(snapshot, element);
  if (href === undefined) return formAddress(snapshot, element, anyMethod);
  if (/^(#(?![!/])[^=]*)?$/.test(href) || !URL.canParse(href, base)) return undefined;
  const url = new URL(href, base);
  return /^https?:$/.test(url.protocol) ? url.href : undefined;
}

/** An option of a drop-down holds an address, or the value of its parameter. */
function optionAddress({ url }: Snapshot, option: Element): string | undefined {
  const value = option.attribs.value ?? collapse(rawTextOf(option));
  if (/[/?]/.test(value)) return URL.canParse(value, url) ? new URL(value, url).href : undefined;
  const name = lineOf(option).find((at) => at.name === 'select')?.attribs.name;
  return name && withParameter(url, name, value);
}

function formAddress(snapshot: Snapshot, button: Element, anyMethod: boolean): string | undefined {
  const form = lineOf(button).find(({ name }) => name === 'form');
  if (!form || !/^(button|input)$/.test(button.name) || button.attribs.type === 'button') return undefined;
  if ((!anyMethod && /post/i.test(form.attribs.method ?? '')) || first(form, 'input[type=password]')) return undefined;
  const action = form.attribs.action || snapshot.url;
  if (!URL.canParse(action, snapshot.url)) return undefined;
  const url = new URL(action, contextOf(snapshot).baseUrl);
  url.search = '';
  url.hash = '';
  for (const { attribs } of [
    ...all(form, 'input[name]:not([type=submit], [type=checkbox], [type=radio]), input[name][checked]'),
    button,
  ]) {
    if (attribs.name) url.searchParams.append(attribs.name, attribs.value ?? '');
  }
  return /^https?:$/.test(url.protocol) ? url.href : undefined;
}
