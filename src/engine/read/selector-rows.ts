import type { Field, ValueContext } from '../../contracts/field.js';
import type { ListReading, NextPage } from '../../contracts/reading.js';
import type { Selector } from '../../contracts/selector.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { Operation } from '../../contracts/source.js';
import { all, documentOf, type Element, first } from '../page/dom.js';
import { looksEmpty } from './list/empty.js';
import { matchesOf, textIn } from './matches.js';
import { readSelectors } from './selectors.js';

export interface RowSelectors {
  rows: string;
  read: Record<string, Selector>;
  next?: Selector;
}

/** Reads a list with hand-written selectors. Rows that have vanished are a failure, not an empty list. */
export function readSelectorRows(
  selectors: RowSelectors,
  fields: Field[],
  snapshot: Snapshot,
  context: ValueContext,
): ListReading {
  const elements = all(documentOf(snapshot), selectors.rows);
  if (!elements.length && !looksEmpty(snapshot, selectors.rows)) {
    const message = `${selectors.rows} matches no row on ${snapshot.url}, and the page does not say that the list is empty.`;
    return { state: 'failed', failure: { code: 'DRIFT', message, hint: 'Correct rows in the source.' } };
  }
  const rows = elements.map((row) => readSelectors(selectors.read, fields, { snapshot, context, row }));
  return {
    state: 'found',
    rows,
    next: selectors.next && nextPageOf(selectors.next, snapshot, context),
    rowsCss: selectors.rows,
  };
}

export function nextPageOf(selector: Selector, snapshot: Snapshot, context: ValueContext): NextPage | undefined {
  const { css, attr, json, pattern } = selector;
  const toUrl = (href: string | undefined): NextPage | undefined => {
    const url = href && !/^\s*(#?$|javascript:)/i.test(href) && URL.parse(href, context.baseUrl)?.href;
    return url ? { kind: 'url', url } : undefined;
  };
  if (css === undefined || attr !== undefined || json !== undefined || pattern !== undefined) {
    const [match] = matchesOf(selector, snapshot).filter((each) => !('json' in each) || each.json);
    return match && toUrl(textIn(match));
  }
  const control = all(documentOf(snapshot), css).find((element) => !isDisabled(element));
  if (!control) return undefined;
  const link = toUrl((control.attribs.href === undefined ? first(control, 'a[href]') : control)?.attribs.href);
  // A last page often keeps its "next" as plain text, or as an anchor with no address.
  return link ?? (isClickable(control) ? { kind: 'click', css } : undefined);
}

function isDisabled({ attribs }: Element): boolean {
  return (
    'disabled' in attribs ||
    'hidden' in attribs ||
    attribs['aria-disabled'] === 'true' ||
    /(^|[\s_-])disabled($|\s)/.test(attribs.class ?? '')
  );
}

function isClickable({ name, attribs }: Element): boolean {
  return (
    !['a', 'span', 'li'].includes(name) ||
    ['href', 'role', 'onclick', 'tabindex'].some((attribute) => attribute in attribs)
  );
}

/** A key that is read from an `href` is read as a link to its own entity, which takes it out of the address. */
export function selectorFields({ shape, read }: Operation): Field[] {
  const { name: entity, key, template } = shape;
  return shape.fields.map((field) => {
    const selector = read[field.name];
    const fromAddress = field.name === key && template && selector?.attr === 'href' && !selector.pattern;
    return fromAddress ? { ...field, type: { kind: 'link', entity, key, template } } : field;
  });
}
