import type { Field } from '../../../contracts/field.js';
import { filterEntries, type Json } from '../../../contracts/json.js';
import type { Readings } from '../../../contracts/reading.js';
import { all } from '../../page/dom.js';
import { textOf } from '../../page/text.js';
import type { Scope } from '../rules/scope.js';

const ELLIPSIS = /\s*[[(]?(…|\.{3}|⋯)[\])]?\s*((read|show|see|continue) ?(more|reading|on)?.{0,80}|more)?$/iu;
const AND_MORE = /^(\+ ?\d+( \p{L}+)?|(and|und|et|y|e) \d+ \p{L}+|\d+ (more|others)|…|\.{3})$/iu;

/** What is left of a text without the mark that says it goes on; nothing for a text with no such mark. */
export function stemOf(text: string): string | undefined {
  const tail = text.slice(-120);
  const mark = ELLIPSIS.exec(tail);
  return mark ? text.slice(0, text.length - mark[0].length) : undefined;
}

/** Leaves out the values that the row only begins, so that the row's own page is asked for them. */
export function withoutCutValues(readings: Readings, fields: Field[], scope: Scope): Readings {
  const cut = fields.filter(({ name, type }) => {
    const reading = readings[name];
    if (reading?.state !== 'found') return false;
    if (type.kind === 'array') return isCut(reading.value) || saysThereAreMore(scope);
    return type.kind === 'string' && isCut(reading.value);
  });
  if (!cut.length) return readings;
  return filterEntries(readings, (_, name) => !cut.some((field) => field.name === name));
}

/** With no page to supply the rest, a value that the row only begins is given with a warning. */
export function withCutsMarked(readings: Readings): Readings {
  for (const [field, reading] of Object.entries(readings)) {
    if (reading.state !== 'found' || reading.warning || !isCut(reading.value)) continue;
    const message = `The list seems to cut its ${field} short. Give the entity an example of a row's own page.`;
    readings[field] = { ...reading, warning: { code: 'TRUNCATED', field, message } };
  }
  return readings;
}

function isCut(value: Json): boolean {
  if (Array.isArray(value)) return value.some((item) => isCut(item) || AND_MORE.test(String(item)));
  return typeof value === 'string' && stemOf(value) !== undefined;
}

function saysThereAreMore({ nodes = [] }: Scope): boolean {
  return nodes.some((node) =>
    all(node, 'span, a, li, small').some((part) => part.children.length === 1 && AND_MORE.test(textOf(part))),
  );
}
