import type { Json, JsonObject } from '../../../contracts/json.js';
import type { FieldReport, OperationReport } from '../../../contracts/learning.js';
import type { Paging } from '../../../contracts/list-rule.js';
import type { Recipe } from '../../../contracts/recipe.js';
import { describeRule } from '../../../contracts/rule.js';
import { describeSelector } from '../../../contracts/selector.js';
import type { Operation, Source } from '../../../contracts/source.js';
import type { PlaybookPatch } from '../../induce/playbook.js';
import { describeRows } from '../../read/list/read-list.js';

const SAMPLES = 3;

export function fieldReports(
  { shape, read }: Operation,
  recipe: Recipe | undefined,
  records: JsonObject[],
): FieldReport[] {
  return shape.fields.flatMap(({ name }) => {
    const rule = recipe?.rules.fields[name] ?? recipe?.rendered?.fields[name];
    const learned = rule && describeRule(rule);
    const selector = read[name];
    if (!learned && !selector && !recipe?.unlearned?.some(({ field }) => field === name)) return [];
    const values = new Map(
      records.flatMap((record): [string, Json][] =>
        record[name] === undefined ? [] : [[JSON.stringify(record[name]), record[name]]],
      ),
    );
    return {
      name,
      locator: selector ? describeSelector(selector) : learned?.locator,
      witnesses: selector ? 0 : (learned?.witnesses.length ?? 0),
      verified: recipe?.verified.fields[name] ?? 0,
      samples: [...values.values()].slice(0, SAMPLES),
    };
  });
}

export function summaryOf({ kind, rows }: Operation, recipe: Recipe | undefined): string {
  if (!recipe) return `its own selectors${rows ? `; rows ${rows}` : ''}`;
  const reach =
    recipe.reach.tier === 'BROWSER'
      ? 'in the browser'
      : recipe.rendered
        ? 'by plain HTTP, and some fields in the browser'
        : 'by plain HTTP';
  if (kind !== 'list' || !recipe.rows) return reach;
  const checked = recipe.verified.paging ? '' : ' (unverified)';
  return `${reach}; rows ${describeRows(recipe.rows)}${recipe.paging ? `; next page by ${describePaging(recipe.paging)}${checked}` : ''}`;
}

function describePaging(paging: Paging): string {
  if (paging.kind === 'link') return `the link ${paging.css}`;
  if (paging.kind === 'click') return `a click on ${paging.css}`;
  if (paging.kind === 'countdown') return 'links that count down';
  if (paging.kind === 'attribute') return 'an address kept for a script';
  if (paging.kind === 'cursor') return `the cursor ${paging.path.join('.')}`;
  return paging.kind === 'scroll' ? 'scrolling' : `the parameter ${paging.parameter}`;
}

/** What learning has to say about one operation in the site's playbook. */
export function playbookPatch(
  source: Source,
  operation: Operation,
  { summary, fields, failures, doubts }: OperationReport,
): PlaybookPatch {
  const { name, kind, shape, objective, description, url, examples, auth } = operation;
  const address = (url ?? examples[0]?.url)?.replace(source.origin, '');
  const entry = url || !address ? (address ?? 'the address that a list or a caller gives') : `pages like ${address}`;
  const learned = fields.filter(({ locator }) => locator);
  const lacking = fields.filter(({ samples }) => samples.includes(null)).map((field) => field.name);
  const unverified = operation.examples.length
    ? learned.filter((field) => !field.verified && !(field.name in operation.read))
    : [];
  const names = (list: FieldReport[]): string => list.map((field) => field.name).join(', ');
  return {
    title: source.name,
    author: `learn ${name}`,
    lines: {
      Objective: [
        `${name}: ${objective ?? description ?? `read ${kind === 'list' ? 'every' : 'one'} ${shape.name} (${names(learned)}).`}`,
      ],
      'Entry points': [`${name}: ${entry}${auth ? ', signed in' : ''}`],
      'Flow states': [`${name}: read ${summary.startsWith('its') ? 'by ' : ''}${summary}`],
      Variants: lacking.length ? [`${name}: some have no ${lacking.join(', or no ')}.`] : [],
      'Known risks': [
        ...[...failures, ...doubts].map(({ message }) => `${name}: ${message}`),
        ...(unverified.length ? [`${name}: no other page has verified ${names(unverified)}.`] : []),
      ],
    },
  };
}
