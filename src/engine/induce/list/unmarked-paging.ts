import type { Paging } from '../../../contracts/list-rule.js';
import { all, documentOf, type Element } from '../../page/dom.js';
import { elementsIn, isFrame, isHidden, lineOf, parentOf, textOf } from '../../page/text.js';
import { addressOf, isDisabled } from '../../read/list/controls.js';
import { PAGE_PARAMETER, turnOf } from '../../read/list/page-numbers.js';
import type { ListPage } from '../../read/list/rows.js';
import { statedMore } from '../../read/list/stated-more.js';

// Ways on that have no word or icon that we know. Each counts only once it has led to other rows.

const NOT_PAGING =
  /sort|order|dir|view|lang|locale|filter|categ|tag|brand|colou?r|size|limit|per|count|^(q|s|id|ref|action|utm_.*)$/i;
const NOT_A_PAGE =
  /sort|order|view|lang|filter|cat|tag|brand|colou?r|size|limit|type|kind|chapter|step|tab|per|show|rating|stars|[?&]id=/i;
const FULL_PAGE = 5;

export function unmarkedLinks(page: ListPage): Paging[] {
  const after = elementsAfterRows(page);
  const selectors = [byParameter(page, after), byNumber(page, after), byMenu(page)];
  return [...new Set(selectors)].flatMap((css) => (css ? { kind: 'link', css } : []));
}

function elementsAfterRows({ snapshot, elements }: ListPage): Element[] {
  const inOrder = all(documentOf(snapshot), '*');
  const rows = new Set(elements);
  return inOrder
    .slice(inOrder.indexOf(elements.at(-1) as Element) + 1)
    .filter((element) => !lineOf(element).some((at) => rows.has(at)));
}

/** The only link that changes just one parameter, to an offset or a token. */
function byParameter({ snapshot, count }: ListPage, after: Element[]): string | undefined {
  const here = new URL(snapshot.url).searchParams;
  const names = after.flatMap((link) => {
    const url = link.name === 'a' ? addressOf(snapshot, link) : undefined;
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
  if (!name || names.some((other) => other !== name) || names.length > 2) return undefined;
  return `a[href*="?${name}="], a[href*="&${name}="]`;
}

/** A link to this address with a 2 added, or the number of its rows. A menu of sections has those too, but with a name for each of several numbers. */
function byNumber({ snapshot, elements, count }: ListPage, after: Element[]): string | undefined {
  const rows = new Set(elements);
  const seconds = [2, ...(count >= FULL_PAGE ? [count, count + 1] : [])].map(String);
  const here = new URL(snapshot.url);
  const stem = here.pathname.replace(/(\/index)?\.\w{2,5}$|\/$/, '');
  const links = all(documentOf(snapshot), 'a[href]').filter(
    (link) => addressOf(snapshot, link) && !lineOf(link).some((at) => rows.has(at)),
  );
  for (const link of links) {
    const there = new URL(addressOf(snapshot, link) as string);
    const added = [...there.searchParams].filter(([name, value]) => here.searchParams.get(name) !== value);
    const isInQuery = there.pathname === here.pathname;
    const [name = '', value] = added[0] ?? [];
    const isSecond = isInQuery
      ? added.length === 1 && seconds.includes(value ?? '') && !here.searchParams.has(name)
      : !added.length &&
        there.pathname.startsWith(stem) &&
        seconds.includes(/^\D*(\d+)\D{0,6}$/.exec(there.pathname.slice(stem.length))?.[1] ?? '');
    const lead = isInQuery ? `${name}=` : /([^\d?#]*)\d+\D*$/.exec(link.attribs.href?.split(/[?#]/)[0] ?? '')?.[1];
    const news = isInQuery ? `?${lead}` : there.pathname.slice(stem.length);
    if (!isSecond || !lead || there.host !== here.host || NOT_A_PAGE.test(news)) continue;
    const family = links.filter(({ attribs: { href = '' } }) => /^\d/.test(href.split(lead)[1] ?? ''));
    const isAlone = family.every((other) => other.attribs.href === link.attribs.href);
    // "Item 2" and a link with a title of its own lead to a thing, not to more of the list.
    const text = textOf(link);
    const isPlaced = after.includes(link) && !lineOf(link).some((at) => at.name !== 'nav' && isFrame(at));
    if (/\p{L}/u.test(text) && (!isAlone || !isPlaced || /\d/.test(text) || text.split(' ').length > 3)) continue;
    return `a[href*=${JSON.stringify(lead)}]`;
  }
  return undefined;
}

/** A drop-down of page numbers. */
function byMenu({ snapshot }: ListPage): string | undefined {
  const menu = all(documentOf(snapshot), 'select').find((select) =>
    all(select, 'option').some((option) => {
      const url = addressOf(snapshot, option, true);
      const turn = url ? turnOf(snapshot.url, url) : undefined;
      return turn?.kind === 'number' && turn.named && turn.by === 1;
    }),
  );
  const name = menu?.attribs.name ?? '';
  return menu && (PAGE_PARAMETER.test(name) ? `select[name=${JSON.stringify(name)}] option` : 'option[value*="="]');
}

/**
 * A button that is safe to try: the second of two bare icons whose first is disabled, as "back" is on a first page,
 * or the only button after the rows of a page that says it has more.
 */
export function unmarkedButton(page: ListPage): Element | undefined {
  if (!page.elements.length) return undefined;
  const buttons = elementsAfterRows(page).filter(
    (element) =>
      element.name === 'button' &&
      !lineOf(element).some((at) => at.name === 'form' || isHidden(at) || (at.name !== 'nav' && isFrame(at))),
  );
  const enabled = buttons.filter((button) => !isDisabled(button));
  const isIcon = (button: Element): boolean => !/[\p{L}\d]/u.test(textOf(button));
  const forward = enabled.find((button) => {
    const [back, second, third] = elementsIn(parentOf(button) as Element).filter((each) => buttons.includes(each));
    return back && second === button && !third && isDisabled(back) && isIcon(back) && isIcon(button);
  });
  return forward ?? (enabled.length === 1 && statedMore(page) ? enabled[0] : undefined);
}
