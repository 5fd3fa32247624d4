import type { Paging } from '../../../contracts/list-rule.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { all, documentOf, type Element, matches } from '../../page/dom.js';
import { classesOf, collapse, elementsIn, lineOf, namesOf, parentOf, rawTextOf, textOf } from '../../page/text.js';
import { addressOf } from '../../read/list/controls.js';
import { countsDown } from '../../read/list/count-down.js';
import { turnOf } from '../../read/list/page-numbers.js';
import { CHANCE, type Control, pagingControls } from '../../read/list/pager/judged.js';
import type { ListPage } from '../../read/list/rows.js';
import { hooksOf } from '../hooks.js';
import { jsonGuesses, type PagingGuess } from './json-guesses.js';

const SCROLLS =
  /infinite[-_ ]?(scroll|load)|endless|IntersectionObserver|onscroll|["'`]scroll["'`]|sentinel|load[-_]?more|revealed/i;
const LOADER = /load(er|ing)|spinner|\bmore\b|data-(next|cursor)/i;
const GUESSES = 3;

/** How the list may go on from this page, the likeliest way first. */
export function guessPaging(page: ListPage): PagingGuess[] {
  const { snapshot, json } = page;
  if (snapshot.kind === 'json') return jsonGuesses(page);
  const controls = pagingControls(snapshot, page.elements);
  // A link needs no browser, so a sure one comes before any button.
  const shown = controls
    .filter(({ by }) => by !== 'attribute')
    .toSorted((a, b) => Number(isSureLink(b)) - Number(isSureLink(a)))
    .slice(0, GUESSES);
  const isKept = controls.some(({ by }) => by === 'attribute');
  const scrolling: PagingGuess[] = mayScroll(page) ? [{ paging: { kind: 'scroll' }, sure: false }] : [];
  return [
    ...(countsDown(page) ? [{ paging: { kind: 'countdown' }, sure: false } as const] : []),
    ...shown.flatMap((control) => controlGuesses(snapshot, control)),
    ...(json === undefined ? [] : jsonGuesses(page)),
    ...(isKept ? [{ paging: { kind: 'attribute' }, sure: false } as const] : []),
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

function isSureLink({ by, chance }: Control): boolean {
  return by === 'link' && chance >= CHANCE.sure;
}

function controlGuesses(snapshot: Snapshot, control: Control): PagingGuess[] {
  const element = control.elements[0] as Element;
  const css = controlSelector(snapshot, element);
  // A form that posts its page number often takes it by GET too, which needs no browser.
  const kinds = control.url ? ['link'] : addressOf(snapshot, element, true) ? ['link', 'click'] : ['click'];
  const [sure, isLongShot] = [isSureLink(control), control.chance < CHANCE.doubt];
  return kinds.map((kind) => ({ paging: { kind, css } as Paging, sure, isLongShot }));
}

/** A selector for the control that holds on later pages, where the pager has other links. A browser can use it too. */
function controlSelector(snapshot: Snapshot, control: Element): string {
  const document = documentOf(snapshot);
  const { name } = control;
  const menu = name === 'option' && lineOf(control).find((at) => at.name === 'select');
  if (menu) return `${menu.attribs.name ? `select[name=${JSON.stringify(menu.attribs.name)}]` : pathTo(menu)} option`;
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
  const afterCurrent = ['[aria-current]', '.current', '.active', ...marksOfPrevious(control)].flatMap((now) => [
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
  const [best] = candidates.filter(fits).sort((a, b) => saysNext(b) - saysNext(a));
  return (best && saysNext(best) ? best : undefined) ?? byAddress(snapshot, control) ?? best ?? pathTo(control);
}

/** The links whose addresses are like this one's up to its number or token. A reader takes the one that goes on by the least. */
function byAddress(snapshot: Snapshot, link: Element): string | undefined {
  const url = link.name === 'a' ? addressOf(snapshot, link) : undefined;
  if (!url || turnOf(snapshot.url, url).kind !== 'number') return undefined;
  const here = new URL(snapshot.url).searchParams;
  const changed = [...new URL(url).searchParams].filter(([name, value]) => here.get(name) !== value);
  if (changed.length > 1) return undefined;
  const [name] = changed[0] ?? [];
  const lead = name ? `${name}=` : /([^\d?#]*)\d+\D*$/.exec(link.attribs.href?.split(/[?#]/)[0] ?? '')?.[1];
  const css = `a[href*=${JSON.stringify(lead)}]`;
  return lead && matches(link, css) ? css : undefined;
}

/** What tells the number of the current page, which stands before the control, from the other numbers. */
function marksOfPrevious(control: Element): string[] {
  return [control, parentOf(control) as Element].flatMap((item) => {
    const siblings = item.parent ? elementsIn(item.parent) : [];
    const previous = siblings[siblings.indexOf(item) - 1];
    if (!previous) return [];
    const inner = elementsIn(previous).map(({ name }) => `${previous.name}:has(> ${name})`);
    const classes = classesOf(previous).flatMap((name) => (/^[a-z][\w-]*$/i.test(name) ? `.${name}` : []));
    return [...classes, '[disabled]', previous.name, ...inner].filter(
      (css) => matches(previous, css) && !matches(item, css),
    );
  });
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
