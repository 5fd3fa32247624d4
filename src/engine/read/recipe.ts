import type { Field, ValueContext } from '../../contracts/field.js';
import type { Readings } from '../../contracts/reading.js';
import type { Recipe } from '../../contracts/recipe.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import { readRules } from './rules/read-rules.js';

/**
 * What a recipe reads of one record. A field that was learned on the rendered page has no entry on the static one,
 * where its place may hold a placeholder.
 */
export function readRecipe(
  recipe: Pick<Recipe, 'reach' | 'rules' | 'rendered' | 'unlearned'>,
  fields: Field[],
  snapshot: Snapshot,
  settings?: ValueContext,
): Readings {
  const rules = (snapshot.rendered && recipe.rendered) || recipe.rules;
  const readings =
    recipe.reach.tier === 'BROWSER' && !snapshot.rendered ? {} : readRules(rules, fields, { snapshot }, settings);
  for (const failure of recipe.unlearned ?? []) {
    if (fields.some(({ name }) => name === failure.field))
      readings[failure.field as string] ??= { state: 'failed', failure };
  }
  return readings;
}
