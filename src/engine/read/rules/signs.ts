import type { Way } from '../../../contracts/rule.js';
import { first } from '../../page/css/select.js';
import { type Element, isElement } from '../../page/dom.js';
import { boxCaptioned, isTickable, TICK_BOX } from '../../page/ticks.js';
import { readBoolean } from '../../page/values/choice.js';
import { shownText } from './shown.js';

const ICON = /^(?:i|svg|use|img|span|em|b)$|-/;
const NAMING = ['alt', 'aria-label', 'title'];
const PICTURING = ['class', 'data-icon', 'href', 'xlink:href', 'src'];
const YES = /(?<![a-z])(?:check(?:mark|ed)?|tick|yes|true|done|ok)(?![a-z])/i;
const NO = /(?<![a-z])(?:times|cross|xmark|(?<=-)x|close|no|not|false|unchecked|minus|ban|cancel|remove)(?![a-z])/i;
const BLANK = /^[\s–—-]*$/;

function iconsIn(element: Element): string[] {
  const { name, attribs, children } = element;
  if (name === 'input') return isTickable(element) ? ['checked' in attribs ? 'checked' : 'unchecked'] : [];
  if (name === 'path') return [`path ${attribs.d?.slice(0, 24)}`];
  const said = NAMING.map((attr) => attribs[attr]).find((text) => text && readBoolean(text).state === 'found');
  if (said) return [said];
  const own = ICON.test(name) ? PICTURING.flatMap((attr) => attribs[attr]?.replace(/^.*\/|\?.*/g, '') || []) : [];
  return [...own, ...children.filter(isElement).flatMap(iconsIn)];
}

/** What a place for a yes or a no shows: its text, or else its icons in angle brackets. Empty when it is blank. */
export function signOf(element: Element): string {
  // The words beside a tick box are there whether it is ticked or not.
  const box = boxCaptioned(element) ?? first(element, TICK_BOX);
  if (box) return signOf(box);
  const text = shownText(element);
  const icons = BLANK.test(text) ? iconsIn(element).join(' ').slice(0, 200) : undefined;
  return icons === undefined ? text : icons && `<${icons}>`;
}

/** What a sign says to anyone, if it does. */
export function plainSense(sign: string): boolean | undefined {
  if (sign.startsWith('<') && YES.test(sign) !== NO.test(sign)) return YES.test(sign);
  const read = readBoolean(sign.replace(/^<|>$/g, ''));
  return read.state === 'found' ? read.value : undefined;
}

/** A sign as the examples meant it, or else as anyone would. One that says neither is left as it is. */
export function senseOf(sign: string, { yes, no }: Way): boolean | string {
  return sign === yes ? true : sign === no ? false : (plainSense(sign) ?? sign);
}
