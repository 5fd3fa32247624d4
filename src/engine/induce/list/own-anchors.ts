import type { JsonObject } from '../../../contracts/json.js';
import type { Locator, Rule, Rules } from '../../../contracts/rule.js';
import { textOf } from '../../page/text.js';
import type { Scope } from '../../read/rules/scope.js';
import type { Problem } from '../induce.js';
import type { RowsFound } from './example-rows.js';

/**
 * A value that one example alone has can be found "after Oak Kite", which holds for no other row and would make all of
 * theirs null. Such locators are taken out, and a field that has no other is not learned.
 */
export function withoutOwnAnchors(
  rules: Rules,
  { examples, others }: RowsFound,
): { rules: Rules; problems: Problem[] } {
  const textIn = ({ nodes = [] }: Scope): string => nodes.map(textOf).join(' ').toLowerCase();
  const texts = others.map(textIn);
  const values = examples.flatMap(({ values }) => textsOf(values));
  const isOwn = (anchor = ''): boolean => {
    const words = anchor.toLowerCase().trim();
    return (
      /\p{L}{3}/u.test(words) &&
      values.some((value) => value.includes(words) || words.includes(value)) &&
      texts.filter((text) => text.includes(words)).length * 4 < texts.length
    );
  };
  const isGeneral = ({ label, after, before }: Locator): boolean => ![label, after, before].some(isOwn);
  const problems: Problem[] = [];
  const fields = Object.entries(rules.fields).flatMap(([field, rule]): [string, Rule][] => {
    if (!('locators' in rule) || rule.locators.every(isGeneral)) return [[field, rule]];
    const locators = rule.locators.filter(isGeneral);
    if (locators.some(({ standby }) => !standby)) return [[field, { ...rule, locators }]];
    const message = `${field}: nothing marks its place in a row, and the examples are too few to tell it.`;
    const hint = `Give one more row that has a ${field}.`;
    const url = examples[0]?.scope.snapshot.url ?? '';
    problems.push({ field, kind: 'contradiction', url, failure: { code: 'NOT_LEARNED', message, hint, field } });
    return [];
  });
  return { rules: { ...rules, fields: Object.fromEntries(fields) }, problems };
}

function textsOf(values: JsonObject): string[] {
  return Object.entries(values).flatMap(([name, value]) =>
    name !== 'url' && typeof value === 'string' && value.length > 2 ? value.toLowerCase() : [],
  );
}
