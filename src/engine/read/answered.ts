import type { Recipe } from '../../contracts/recipe.js';
import { isForStagedPage, type Layer } from '../../contracts/revision.js';
import { without } from '../../contracts/rule.js';

interface Ways {
  recipe?: Recipe;
  /** Newest first. */
  layers: Layer[];
}

/** The newest layer that answers taught. It was learned from all that the older ones were. */
export function answerLayerIn(layers: Layer[]): Layer | undefined {
  return layers.find(({ cause }) => cause === 'answer');
}

/**
 * Takes away what the answers have shown to be wrong. After a repair the old rules stay as a fallback, but these would
 * give the wrong value again. An API goes too, since it was found by the values that they read.
 */
export function answered({ recipe, layers }: Ways): Ways {
  const answer = answerLayerIn(layers);
  if (!answer?.rules) return { recipe, layers };
  const { rows, rules, ...rest } = answer;
  const names = Object.keys(rules.fields);
  const newer = layers.slice(0, layers.indexOf(answer));
  const older = layers.slice(newer.length + 1).filter(({ cause, api }) => cause !== 'answer' && !api);
  const unlearned = recipe?.unlearned?.filter(({ field = '' }) => !names.includes(field));
  if (!rows) {
    const stripped = older.map((layer) => (layer.rules ? without({ ...layer, rules: layer.rules }, names) : layer));
    const rendered = recipe?.rendered && without({ rules: recipe.rendered }, names).rules;
    return {
      recipe: recipe && { ...without(recipe, names), rendered, unlearned },
      layers: [...newer, answer, ...stripped],
    };
  }
  // A list is read by one set of rules, so the answers' take the recipe's place. The way to the next page stays.
  const paging = older.find((layer) => layer.rows && layer.paging)?.paging ?? recipe?.paging;
  const others = older.filter((layer) => !layer.rows || isForStagedPage(layer));
  if (!recipe) return { layers: [...newer, { ...answer, paging }, ...others] };
  const reach = { tier: answer.rendered ? 'BROWSER' : 'HTML' } as const;
  return { recipe: { ...recipe, reach, rows, rules, paging, unlearned }, layers: [...newer, rest, ...others] };
}
