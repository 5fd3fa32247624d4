// What learning a record asks of a page beside its rules, in another thread where the page is heavy.
import { type Field, itemType, type ValueContext } from '../../../contracts/field.js';
import type { JsonObject } from '../../../contracts/json.js';
import type { Readings } from '../../../contracts/reading.js';
import type { Recipe } from '../../../contracts/recipe.js';
import type { Rules } from '../../../contracts/rule.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { findValue } from '../../induce/find.js';
import { threadedIfHeavy } from '../../page/threads/pool.js';
import { readRecipe } from '../../read/recipe.js';
import { isSameKind, readRules } from '../../read/rules/read-rules.js';
import { leadsInLinks } from './leads.js';

interface Lesson {
  fields: Field[];
  settings?: ValueContext;
}

export const WORK = {
  hasAny: (snapshot: Snapshot, values: JsonObject, { fields, settings }: Lesson): boolean =>
    fields.some((field) => {
      const value = values[field.name] ?? null;
      if (value === null) return false;
      const { elements, json } = findValue({ snapshot }, field, value, settings);
      return elements.length + json.length > 0 || itemType(field.type).kind === 'object';
    }),
  showsAll: (snapshot: Snapshot, values: JsonObject, { fields, settings }: Lesson): boolean =>
    fields.every((field) =>
      [values[field.name] ?? []]
        .flat()
        .every((value) => findValue({ snapshot }, field, value, settings).elements.length > 0),
    ),
  isWhole: (snapshot: Snapshot, rules: Rules, { fields, settings }: Lesson): boolean =>
    Object.values(readRules(rules, fields, { snapshot }, settings)).every(({ state }) => state === 'found'),
  isSameKind: (snapshot: Snapshot, rules: Rules, { fields, settings }: Lesson): boolean =>
    isSameKind(rules, fields, { snapshot }, settings),
  read: (
    snapshot: Snapshot,
    recipe: Pick<Recipe, 'reach' | 'rules' | 'rendered'>,
    { fields, settings }: Lesson,
  ): Readings => readRecipe(recipe, fields, snapshot, settings),
  leadsInLinks,
};

export const tryOn = threadedIfHeavy('learn/examples/record-trials', WORK, 'recipe');
