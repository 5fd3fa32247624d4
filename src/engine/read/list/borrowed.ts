import type { Field } from '../../../contracts/field.js';
import type { Readings } from '../../../contracts/reading.js';
import type { Locator, Rules } from '../../../contracts/rule.js';
import { textOf } from '../../page/text.js';
import { refused } from '../rules/answers.js';
import { isPositional } from '../rules/ballots.js';
import type { ReadRow } from './strangers.js';

/** Where a row lacks an optional text, the required one after it moves into its place. Shown once, it is not both. */
export function withoutBorrowed(rows: ReadRow[], fields: Field[], rules: Rules): ReadRow[] {
  const texts = fields.filter(({ type }) => type.kind === 'string');
  const textIn = ({ readings }: ReadRow, name: string): string | undefined =>
    readings[name]?.state === 'found' ? String(readings[name].value) : undefined;
  for (const { name } of texts.filter(({ optional }) => optional)) {
    const having = rows.filter((row) => textIn(row, name));
    for (const required of texts.filter(({ optional }) => !optional)) {
      // With one text for two counted places, which of them is empty cannot be told.
      const areCounted = isCounted(rules, name) && isCounted(rules, required.name);
      for (const { readings } of areCounted ? having : []) {
        if (readings[required.name]?.state === 'failed')
          readings[name] = refused(name, `it may be the ${required.name}`);
      }
      const doubled = having.filter((row) => textIn(row, name) && textIn(row, name) === textIn(row, required.name));
      for (const row of doubled.length < having.length ? doubled : []) {
        const isShownOnce =
          row.scope.nodes
            ?.map(textOf)
            .join(' ')
            .split(textIn(row, name) as string).length === 2;
        const isInAttribute = [name, required.name].some((each) => /@/.test(locatorOf(row.readings, each)));
        if (isShownOnce && !isInAttribute) row.readings[name] = { state: 'absent' };
      }
    }
  }
  return rows;
}

function isCounted({ fields }: Rules, name: string): boolean {
  const rule = fields[name];
  return !!rule && 'locators' in rule && isPositional(rule.locators[0] as Locator);
}

function locatorOf(readings: Readings, name: string): string {
  return (readings[name]?.state === 'found' && readings[name].locator) || '';
}
