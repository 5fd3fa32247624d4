import type { Paging } from '../../../contracts/list-rule.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { documentOf, type Element } from '../../read/html.js';
import { addressOf, type Control, pagingControls } from '../../read/list/controls.js';
import { type Member, membersOf } from '../../read/list/json-paging.js';
import type { ListPage } from '../../read/list/next-page.js';
import { OFFSET_PARAMETER, PAGE_PARAMETER, turnOf } from '../../read/list/page-numbers.js';
import { lineOf, namesOf } from '../../read/list/regions.js';
import { all } from '../../read/select.js';
import { collapse, rawTextOf, textOf } from '../../read/text.js';
import { hooksOf } from '../hooks.js';

/** A way in which a list may go on. One that is not `sure` counts only once it has led to more rows. */
export interface PagingGuess {
  paging: Paging;
  sure: boolean;
}

const NEXT_MEMBER = /next|cursor|after$|continu|scrollid/;
const NOT_NEXT_MEMBER = /prev|before|start|current|has|count|total/;
const SCROLLS =
  /infinite[-_ ]?(scroll|load)|endless|IntersectionObserver|onscroll|["'`]scroll["'`]|sentinel|load[-_]?more|revealed/i;
const NOT_PAGING =
  /sort|order|dir|view|lang|locale|filter|categ|tag|brand|colou?r|size|limit|per|count|^(q|s|id|ref|action|utm_.*)$/i;
const LOADER = /load(er|ing)|spinner|\bmore\b|data-(next|cursor)/i;
const GUESSES = 3;
/** A reply with this many rows may be one page of more, though nothing in it says so. */
const FULL_PAGE = 5;

/** How the list may go on from this page, the likeliest way first. */
export function guessPaging(page: ListPage): PagingGuess[] {
  const { snapshot, json } = page;
  if (snapshot.kind === 'json') return [...cursorGuesses(snapshot, membersOf(json ?? null)), ...countGuesses(page)];
  const controls = pagingControls(snapshot, page.elements)
    .toSorted((a, b) => Number(a.doubtful) - Number(b.doubtful) || Number(!a.url) - Number(!b.url))
    .slice(0, GUESSES);
  const embedded =
    json === undefined ? [] : [...cursorGuesses(snapshot, membersOf(json)).map(unsure), ...countGuesses(page)];
  const scrolling: PagingGuess[] = mayScroll(page) ? [{ paging: { kind: 'scroll' }, sure: false }] : [];
  return [
    ...controls.flatMap((control) => controlGuesses(snapshot, control)),
    ...(controls.length ? [] : unmarkedGuesses(page)),
    ...embedded,
    ...scrolling,
  ];
}

/** Trying takes a browser, so a static page must give some sign: a script that watches, a spinner, or a greater total. */
function mayScroll({ snapshot, elements, count }: ListPage): boolean {
  if (snapshot.rendered || SCROLLS.test(snapshot.body)) return true;
  const last = elements.at(-1);
  const following = last
    ? lineOf(last)
        .slice(0, 3)
        .flatMap((at) => all(at, ':scope ~ *'))
    : [];
  if (following.some((element) => LOADER.test(`${namesOf(element)} ${Object.keys(element.attribs).join(' ')}`)))
    return true;
  const total = new RegExp(`\\b${count} (?:of|von|sur|de|di|van|/) (\\d+)`).exec(textOf(documentOf(snapshot)))?.[1];
  return Number(total) > count;
}

/** A link with no word or icon that we know: the only one after the rows that changes just one parameter, to an offset or a token. */
function unmarkedGuesses({ snapshot, elements, count }: ListPage): PagingGuess[] {
  const inOrder = all(documentOf(snapshot), '*');
  const rows = new Set(elements);
  const after = inOrder.slice(inOrder.indexOf(elements.at(-1) as Element) + 1);
  const here = new URL(snapshot.url).searchParams;
  const names = after.flatMap((link) => {
    const url = link.name === 'a' && !lineOf(link).some((at) => rows.has(at)) ? addressOf(snapshot, link) : undefined;
    if (!url || !['number', 'query'].includes(turnOf(snapshot.url, url).kind)) return [];
    const [[name = '', value = ''] = [], other] = [...new URL(url).searchParams].filter(
      ([key, given]) => here.get(key) !== given,
    );
    const isStep =
      Number(value) - Number(here.get(name) ?? 0) === count ||
      /cursor|after|token|next|since|before|until/i.test(name) ||
      /^(?=.*(\d|[a-z][A-Z])).{6,}$/.test(value);
    return !other && isStep && /^[\w[\]-]+$/.test(name) && !NOT_PAGING.test(name) ? [name] : [];
  });
  const [name] = names;
  if (!name || names.some((other) => other !== name) || names.length > 2) return [];
  return [{ paging: { kind: 'link', css: `a[href*="?${name}="], a[href*="&${name}="]` }, sure: false }];
}

function unsure({ paging }: PagingGuess): PagingGuess {
  return { paging, sure: false };
}

function controlGuesses(snapshot: Snapshot, { element, url, doubtful }: Control): PagingGuess[] {
  const css = controlSelector(snapshot, element);
  if (url) return [{ paging: { kind: 'link', css }, sure: !doubtful }];
  // A form that posts its page number often takes it by GET too, which needs no browser.
  const byForm: PagingGuess[] = addressOf(snapshot, element, true)
    ? [{ paging: { kind: 'link', css }, sure: false }]
    : [];
  return [...byForm, { paging: { kind: 'click', css }, sure: false }];
}

/** A selector for the control that holds on later pages, where the pager has other links. A browser can use it too. */
function controlSelector(snapshot: Snapshot, control: Element): string {
  const document = documentOf(snapshot);
  const { name } = control;
  const quoted = (attribute: string): string[] => {
    const value = control.attribs[attribute];
    return value && !/\d/.test(value) ? [`${name}[${attribute}=${JSON.stringify(value)}]`] : [];
  };
  const hooks = (element: Element): string[] =>
    hooksOf(element)
      .map(({ css }) => css)
      .filter((css) => /[.#[]/.test(css));
  const inner = all(control, '*')
    .flatMap(hooks)
    .map((css) => `${name}:has(${css})`);
  const own = [...['rel', 'aria-label', 'title'].flatMap(quoted), ...hooks(control), ...inner, name];
  const around = lineOf(control)
    .slice(1, 5)
    .filter((at) => at.name !== 'body')
    .flatMap(hooks);
  const last = [`${name}:last-child`, `:last-child > ${name}`];
  const afterCurrent = ['[aria-current]', '.current', '.active'].flatMap((now) => [
    `${now} + ${name}`,
    `${now} + * > ${name}`,
  ]);
  const isNumber = /\d/.test(collapse(rawTextOf(control)));
  const tails = isNumber ? [...afterCurrent, ...own] : [...own, ...last];
  const candidates = [
    ...tails.filter((css) => css !== name),
    ...around.flatMap((outer) => tails.map((css) => `${outer} ${css}`)),
  ];
  const address = addressOf(snapshot, control, true);
  // A pager above the rows and another below them are one control.
  const isTwin = (other: Element): boolean =>
    other === control ||
    (address
      ? addressOf(snapshot, other, true) === address
      : rawTextOf(other) === rawTextOf(control) && other.attribs.class === control.attribs.class);
  const fits = (css: string): boolean => {
    const found = all(document, css);
    return found.includes(control) && found.every(isTwin);
  };
  const saysNext = (css: string): number => Number(/next|more|right|older/i.test(css));
  return candidates.filter(fits).sort((a, b) => saysNext(b) - saysNext(a))[0] ?? pathTo(control);
}

/** Counted from the end, as rows are added above a control and page numbers before it. */
function pathTo(control: Element): string {
  const steps = lineOf(control)
    .slice(0, -2)
    .reverse()
    .map((element) => {
      const twins = element.parent?.children.filter((child) => 'name' in child && child.name === element.name) ?? [];
      return twins.length > 1
        ? `${element.name}:nth-last-of-type(${twins.length - twins.indexOf(element)})`
        : element.name;
    });
  return ['body', ...steps].join(' > ');
}

function cursorGuesses(snapshot: Snapshot, members: Member[]): PagingGuess[] {
  return members
    .filter(
      ({ name, value }) =>
        NEXT_MEMBER.test(name) && !NOT_NEXT_MEMBER.test(name) && ['string', 'number'].includes(typeof value),
    )
    .slice(0, GUESSES)
    .flatMap(({ path, value }): PagingGuess[] => {
      if (/^(https?:\/\/|[/?])/.test(String(value))) return [{ paging: { kind: 'cursor', path }, sure: true }];
      return parametersFor(path, value, snapshot.url).map((parameter) => ({
        paging: { kind: 'cursor', path, parameter },
        sure: false,
      }));
    });
}

/** `next_cursor` is sent back as `cursor`, `nextPageToken` as `pageToken`, `endCursor` as `after`. */
function parametersFor(path: string[], value: unknown, url: string): string[] {
  const key = path.at(-1) ?? '';
  const bare = key.replace(/^(next|end)[-_]?/i, '').replace(/^[A-Z]/, (letter) => letter.toLowerCase());
  const known = [...new URL(url).searchParams.keys()].filter((name) => /cursor|after|token|continu/i.test(name));
  const usual = typeof value === 'number' ? ['page', 'offset', 'cursor'] : ['cursor', 'after'];
  return [...new Set([...known, bare, ...usual, key])].filter(Boolean).slice(0, 4);
}

function countGuesses({ snapshot, count }: ListPage): PagingGuess[] {
  const parameters = [...new URL(snapshot.url).searchParams].filter(([, value]) => /^\d+$/.test(value));
  const known = parameters.flatMap(([parameter, value]): Paging[] => {
    if (PAGE_PARAMETER.test(parameter)) return [{ kind: 'page', parameter, first: Math.min(1, Number(value)) }];
    return OFFSET_PARAMETER.test(parameter) ? [{ kind: 'offset', parameter }] : [];
  });
  if (known.length) return known.map((paging) => ({ paging, sure: false }));
  // A reply that states its page or offset names the parameter.
  const stated =
    snapshot.kind === 'json'
      ? /"(page|pageNumber|page_number|offset|skip|start)"\s*:\s*([01])\b/.exec(snapshot.body)
      : null;
  const [, parameter, value] = stated ?? [];
  if (!parameter) {
    const firsts =
      snapshot.kind === 'json' && count >= FULL_PAGE && !/\brel="?next/.test(snapshot.headers.link ?? '') ? [1, 0] : [];
    return firsts.map((first) => ({ paging: { kind: 'page', parameter: 'page', first }, sure: false }));
  }
  return [
    {
      paging: /page/.test(parameter)
        ? { kind: 'page', parameter, first: Number(value) }
        : { kind: 'offset', parameter },
      sure: false,
    },
  ];
}
