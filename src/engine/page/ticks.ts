import { all, first } from './css/select.js';
import type { Element } from './dom.js';
import { lineOf } from './text.js';

export const TICK_BOX = 'input[type="checkbox" i], input[type="radio" i]';

export function isTickable({ name, attribs }: Element): boolean {
  return name === 'input' && /^(?:radio|checkbox)$/i.test(attribs.type ?? '');
}

/** The tick box or radio button of which this is the caption. It may stand on either side. */
export function boxCaptioned(label: Element): Element | undefined {
  if (label.name !== 'label') return undefined;
  const id = label.attribs.for;
  const near = lineOf(label).slice(0, 3).at(-1) as Element;
  return id ? all(near, TICK_BOX).find(({ attribs }) => attribs.id === id) : first(label, TICK_BOX);
}
