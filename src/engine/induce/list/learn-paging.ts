import type { Paging } from '../../../contracts/list-rule.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { all, documentOf, type Element, matches } from '../../page/dom.js';
import { classesOf, collapse, elementsIn, lineOf, namesOf, parentOf, rawTextOf, textOf } from '../../page/text.js';
import { addressOf, type Control, pagingControls } from '../../read/list/controls.js';
import { countsDown } from '../../read/list/count-down.js';
import type { ListPage } from '../../read/list/rows.js';
import { scriptedLink } from '../../read/list/scripted-link.js';
import { hooksOf } from '../hooks.js';
import { jsonGuesses, type PagingGuess } from './json-guesses.js';
import { unmarkedButton, unmarkedLinks } from './unmarked-paging.js';

const SCROLLS =
  /infinite[-_ ]?(scroll|load)|endless|IntersectionObserver|onscroll|["'`]scroll["'`]|sentinel|load[-_]?more|revealed/i;
const LOADER = /load(er|ing)|spinner|\bmore\b|data-(next|cursor)/i;
const GUESSES = 3;

/** How the list may go on from this page, the likeliest way first. */
export function guessPaging(page: ListPage): PagingGuess[] {
  const { snapshot, json } = page;
  if (snapshot.kind === 'json') return jsonGuesses(page);
  const controls = pagingControls(snapshot, page.elements)
    .toSorted((a, b) => Number(a.doubtful) - Number(b.doubtful) || Number(!a.url) - Number(!b.url))
    .slice(0, GUESSES);
  const scrolling: PagingGuess[] = mayScroll(page) ? [{ paging: { kind: 'scroll' }, sure: false }] : [];
  return [
    ...(countsDown(page) ? [{ paging: { kind: 'countdown' }, sure: false } as const] : []),
    ...controls.flatMap((control) => controlGuesses(snapshot, control)),
    ...(controls.some(({ doubtful }) => !doubtful) ? [] : unmarkedGuesses(page)),
    ...(json === undefined ? [] : jsonGuesses(page)),
    ...(scriptedLink(page) ? [{ paging: { kind: 'attribute' }, sure: false } as const] : []),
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

function unmarkedGuesses(page: ListPage): PagingGuess[] {
  const button = unmarkedButton(page);
  const clicks: Paging[] = button ? [{ kind: 'click', css: controlSelector(page.snapshot, button) }] : [];
  return [...unmarkedLinks(page), ...clicks].map((paging) => ({ paging, sure: false }));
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
  return candidates.filter(fits).sort((a, b) => saysNext(b) - saysNext(a))[0] ?? pathTo(control);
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
