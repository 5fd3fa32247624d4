import type { ApiRecipe } from '../../contracts/api-recipe.js';
import { mapValues } from '../../contracts/json.js';
import type { Paging } from '../../contracts/list-rule.js';
import type { Recipe } from '../../contracts/recipe.js';
import type { Difference, Layer } from '../../contracts/revision.js';
import { describeLocator, describeRule } from '../../contracts/rule.js';
import { describeSelector } from '../../contracts/selector.js';
import type { Operation } from '../../contracts/source.js';
import { memoize } from '../page/dom.js';
import { describeRows } from '../read/list/read-list.js';

type Parts = Record<string, string | undefined>;

/** What a change does to the way an operation is read. `layers` are those below it, newest first. */
export function diffOf(change: Layer, operation: Operation, layers: Layer[], recipe?: Recipe): Difference[] {
  const before = waysOf(operation, layers, recipe);
  const after: Parts = {
    ...Object.fromEntries((change.lost ?? []).map((name) => [name, undefined])),
    ...partsOf(change),
  };
  return Object.keys(after)
    .filter((part) => before[part] !== after[part])
    .map((part) => ({ part, before: before[part], after: after[part] }));
}

/** How each part of an operation is read now. */
export function waysOf(operation: Operation, layers: Layer[], recipe?: Recipe): Parts {
  return Object.assign({}, recipe && recipeParts(recipe), writtenParts(operation), ...layers.map(layerParts).reverse());
}

// Every page that is read asks for these.
const recipeParts = memoize(
  (recipe: Recipe): Parts => ({ ...partsOf({ rules: recipe.rendered }), ...partsOf(recipe) }),
);
const layerParts = memoize((layer: Layer): Parts => partsOf(layer));

/** Each part of a change, as a person reads it. */
export function partsOf({ cause, rules, rows, paging, api, stages }: Partial<Omit<Layer, 'rendered'>>): Parts {
  return {
    ...(rows && { rows: describeRows(rows) }),
    ...mapValues(rules?.fields ?? {}, (rule) => describeRule(rule).locator),
    ...(paging && { paging: describePaging(paging) }),
    ...(api && { api: describeApi(api) }),
    ...(cause === 'audit' && !api && { reach: 'the browser' }),
    ...(stages && { stages: stages.map(({ title }) => title).join(', ') }),
  };
}

/** Whether two changes read a field from one place. Several locators lead there, and either may have put another first. */
export function readAlike(field: string, ...changes: [Layer, Layer]): boolean {
  const [ours = [], theirs = []] = changes.map(({ rules }) => {
    const rule = rules?.fields[field];
    return rule && 'locators' in rule ? rule.locators.filter(({ standby }) => !standby).map(describeLocator) : [];
  });
  return ours.includes(theirs[0] as string) || theirs.includes(ours[0] as string);
}

function describePaging({ kind, ...rest }: Paging): string {
  return [kind, ...Object.values(rest).map((part) => [part].flat().join('.'))].join(' ');
}

function describeApi({ calls }: ApiRecipe): string {
  if (!calls.length) return 'none';
  return calls
    .map(({ request, rules }) => {
      const fields = Object.entries(rules.fields).map(([name, rule]) => `${name}: ${describeRule(rule).locator}`);
      return `${request.method} ${request.path} (${fields.join(', ')})`;
    })
    .join('; ');
}

const writtenParts = memoize(({ read, rows, next }: Operation): Parts => {
  return {
    ...mapValues(read, (selector) => describeSelector(selector)),
    ...(rows && { rows }),
    ...(next && { paging: describeSelector(next) }),
  };
});
