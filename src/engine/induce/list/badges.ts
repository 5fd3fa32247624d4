import type { Field, ValueContext } from '../../../contracts/field.js';
import type { Rules } from '../../../contracts/rule.js';
import { all, type Element } from '../../page/dom.js';
import { elementsIn, textOf } from '../../page/text.js';
import { readRules } from '../../read/rules/read-rules.js';
import type { Scope } from '../../read/rules/scope.js';
import type { ExampleRow, RowsFound } from './example-rows.js';

const BADGE_NAME = /badge|label|pill|chip|flag|ribbon|\b(new|sale|hot)\b/i;
/** These mark words of the text itself, such as those that a search matched. */
const EMPHASIS = /^(b|strong|em|i|u|mark)$|highlight|match|hit|term/;
const LONGEST_BADGE = 24;

/**
 * Rows that teach what the examples could not: that a badge such as "New", which they lack, is no part of the text
 * beside it.
 */
export function badgedRows(rules: Rules, fields: Field[], found: RowsFound, settings?: ValueContext): ExampleRow[] {
  const texts = fields.filter(({ type }) => type.kind === 'string');
  const read = found.others.map((scope) => ({ scope, readings: readRules(rules, texts, scope, settings) }));
  return texts.flatMap(({ name }) => {
    if (found.examples.some(({ scope, values }) => badgeIn(scope, String(values[name])))) return [];
    const badged = read.flatMap(({ scope, readings: { [name]: reading } }) => {
      const parts = reading?.state === 'found' ? badgeIn(scope, String(reading.value)) : undefined;
      return parts ? { scope, ...parts } : [];
    });
    const plain = badged.find(
      ({ badge }) =>
        BADGE_NAME.test(badge.attribs.class ?? '') ||
        badged.filter((other) => textOf(other.badge) === textOf(badge)).length > 1,
    );
    return plain ? { scope: plain.scope, values: { [name]: plain.rest } } : [];
  });
}

/** A short element at either end of the value, and what is left without it. */
function badgeIn({ nodes = [] }: Scope, value: string): { badge: Element; rest: string } | undefined {
  const holder = nodes.flatMap((node) => [node, ...all(node, '*')]).findLast((element) => textOf(element) === value);
  for (const badge of holder ? elementsIn(holder) : []) {
    const [text, { name, attribs }] = [textOf(badge), badge];
    if (!text || text.length > LONGEST_BADGE || name === 'a') continue;
    if (!BADGE_NAME.test(attribs.class ?? '') && (EMPHASIS.test(name) || EMPHASIS.test(attribs.class ?? ''))) continue;
    if (value.endsWith(text)) return { badge, rest: value.slice(0, -text.length).trim() };
    if (value.startsWith(text)) return { badge, rest: value.slice(text.length).trim() };
  }
  return undefined;
}
