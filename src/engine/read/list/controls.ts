// What a link, button or option does when it is used.
import type { Snapshot } from '../../../contracts/snapshot.js';
import { contextOf } from '../../page/context.js';
import { all, type Element, first } from '../../page/dom.js';
import { collapse, isHidden, lineOf, rawTextOf } from '../../page/text.js';
import { withParameter } from './page-numbers.js';

/** Where a page keeps an address for a script to GET. */
export const KEEPING_ATTRIBUTES =
  'data-next data-next-url data-next-page data-next-href hx-get data-hx-get data-url data-href'.split(' ');

/** The address on the page's own site that an element keeps for a script. */
export function keptAddressOf(snapshot: Snapshot, { attribs }: Element): string | undefined {
  const name = KEEPING_ATTRIBUTES.find((each) => each in attribs);
  const value = attribs[name ?? '']?.trim() ?? '';
  if (name === 'data-next-page' && /^\d+$/.test(value)) return withParameter(snapshot.url, 'page', value);
  const { baseUrl } = contextOf(snapshot);
  const url = /[/?]/.test(value) && URL.canParse(value, baseUrl) ? new URL(value, baseUrl) : undefined;
  return url?.origin === new URL(snapshot.url).origin ? url.href : undefined;
}

export function canBeClicked(snapshot: Snapshot, element: Element): boolean {
  const { name, attribs } = element;
  if (name === 'link' || name === 'option') return false;
  if (lineOf(element).some((at) => isHidden(at) && (snapshot.rendered || at !== element))) return false;
  // On a page from a server, a next link that has lost its address is the last page's.
  const scripted = attribs.href !== undefined || Object.keys(attribs).some((key) => /^(on|data-|role)/.test(key));
  return name !== 'a' || snapshot.rendered || scripted;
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
