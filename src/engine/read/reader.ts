import type { Failure } from '../../contracts/failure.js';
import type { ListReading, Reading, Readings } from '../../contracts/reading.js';
import type { Recipe } from '../../contracts/recipe.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { Operation, Source } from '../../contracts/source.js';
import { contextOf } from '../page/context.js';
import { all, documentOf } from '../page/dom.js';
import { findsOwnPaging, hasDetail } from './lesson.js';
import { nextPageOf as unlearnedNextPage } from './list/next-page.js';
import { readList } from './list/read-list.js';
import { readRecipe } from './recipe.js';
import { nextPageOf, readSelectorRows, selectorFields } from './selector-rows.js';
import { readSelectors } from './selectors.js';

/** How an operation's pages are read, static or rendered. Reading is pure, and may be called many times. */
export interface Reader {
  /** The fields that it has a way to, or a reason to give for having none. */
  fields: string[];
  /** Those of them that were learned on the rendered page alone, and those on which a browser would be wasted. */
  renderedOnly: string[];
  staticOnly: string[];
  /** What it learned from the operation's examples. */
  recipe?: Recipe;
  record(snapshot: Snapshot): Readings;
  /** Missing when it has no way to the rows. */
  list?(snapshot: Snapshot): ListReading;
}

/** Reads with the author's selectors, and with the recipe where there are none. */
export function readerOf(source: Source, operation: Operation, recipe?: Recipe): Reader {
  const { read, shape } = operation;
  const fields = selectorFields(operation);
  const written = (snapshot: Snapshot): Readings =>
    readSelectors(read, fields, { snapshot, context: contextOf(snapshot, source.values) });
  const list = listReaderOf(source, operation, recipe);
  if (!recipe) return { fields: Object.keys(read), renderedOnly: [], staticOnly: [], record: written, list };

  const unlearned = (recipe.unlearned ?? []).flatMap(({ field }) => field ?? []);
  const learned = Object.keys({ ...recipe.rules.fields, ...recipe.rendered?.fields });
  const isStatic = recipe.reach.tier === 'HTML';
  return {
    fields: [...Object.keys(read), ...learned, ...unlearned],
    renderedOnly: isStatic ? learned.filter((name) => !(name in recipe.rules.fields)) : [...learned, ...unlearned],
    staticOnly: isStatic ? unlearned : [],
    recipe,
    record: (snapshot) => ({ ...readRecipe(recipe, shape.fields, snapshot, source.values), ...written(snapshot) }),
    list,
  };
}

function listReaderOf(source: Source, operation: Operation, recipe?: Recipe): Reader['list'] {
  const { read, rows, next, shape } = operation;
  const fields = selectorFields(operation);
  if (!recipe?.rows) {
    if (rows) {
      return (snapshot) => {
        const reading = readSelectorRows({ rows, read, next }, fields, snapshot, contextOf(snapshot, source.values));
        if (reading.state === 'failed' || next || !findsOwnPaging(operation)) return reading;
        const elements = all(documentOf(snapshot), rows);
        return { ...reading, next: unlearnedNextPage({ snapshot, elements, count: elements.length }) };
      };
    }
    return operation.kind === 'list' && recipe ? () => ({ state: 'failed', failure: whyNoRows(recipe) }) : undefined;
  }
  const rule = { rows: recipe.rows, rules: recipe.rules, paging: recipe.paging };
  const unlearned = (recipe.unlearned ?? []).map((failure): [string, Reading] => [
    failure.field ?? '',
    { state: 'failed', failure },
  ]);
  const options = { settings: source.values, hasDetail: hasDetail(source, operation), isWritten: rows !== undefined };
  return (snapshot) => {
    const context = contextOf(snapshot, source.values);
    const reading = readList(rule, shape.fields, snapshot, {
      ...options,
      amend: (learned, { nodes }) => ({
        ...Object.fromEntries(unlearned),
        ...learned,
        ...(nodes?.[0] && readSelectors(read, fields, { snapshot, context, row: nodes[0] })),
      }),
    });
    return next && reading.state === 'found' ? { ...reading, next: nextPageOf(next, snapshot, context) } : reading;
  };
}

function whyNoRows({ unlearned }: Recipe): Failure {
  const hint = 'Give two rows of the list, with the values that they show.';
  return unlearned?.[0] ?? { code: 'NOT_LEARNED', message: 'its examples are not rows of its page.', hint };
}
