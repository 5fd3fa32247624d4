import type { FieldReport, OperationReport } from '../../../contracts/learning.js';
import type { Paging } from '../../../contracts/list-rule.js';
import { type Readings, valuesOf } from '../../../contracts/reading.js';
import type { Recipe } from '../../../contracts/recipe.js';
import { describeRule } from '../../../contracts/rule.js';
import { describeSelector } from '../../../contracts/selector.js';
import type { Operation, Source } from '../../../contracts/source.js';
import type { PlaybookPatch } from '../../induce/playbook.js';
import type { Plan } from '../../reach/plan.js';
import { answerLayerIn } from '../../read/answered.js';
import { describeRows } from '../../read/list/read-list.js';
import { isInDoubt } from '../answers/doubts-on.js';

const SAMPLES = 3;

/** `rows` are what the plan reads on the pages that the recipe was learned and verified on. */
export function fieldReports({ job, reader: { recipe }, layers }: Plan, rows: Readings[]): FieldReport[] {
  const { shape, read } = job.operation;
  const answered = answerLayerIn(layers);
  return shape.fields.flatMap(({ name }) => {
    const rule = answered?.rules?.fields[name] ?? recipe?.rules.fields[name] ?? recipe?.rendered?.fields[name];
    const selector = read[name];
    if (!rule && !selector && !recipe?.unlearned?.some(({ field }) => field === name)) return [];
    const readings = rule || selector ? rows.flatMap((row) => row[name] ?? []) : [];
    const chances = readings.flatMap(({ state, confidence }) => confidence ?? (state === 'failed' ? 0 : []));
    const values = rows.map((row) => valuesOf(row)[name]).filter((value) => value !== undefined);
    const unsure = readings.filter((each) => (each.state === 'failed' ? each.failure.doubt : isInDoubt(each))).length;
    return {
      name,
      locator: selector ? describeSelector(selector) : rule && describeRule(rule).locator,
      confidence: selector || !chances.length ? undefined : chances.reduce((sum, each) => sum + each) / chances.length,
      read: readings.length,
      unsure,
      verified: unsure || answered?.overrules?.includes(name) ? 0 : (recipe?.verified.fields[name] ?? 0),
      samples: [...new Map(values.map((value) => [JSON.stringify(value), value])).values()].slice(0, SAMPLES),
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

export function describePaging(paging: Paging): string {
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
        ...(unverified.length ? [`${name}: nothing else on the site has verified ${names(unverified)}.`] : []),
      ],
    },
  };
}
