import type { ApiCall } from '../../../contracts/api-recipe.js';
import type { Field } from '../../../contracts/field.js';
import { stableJson } from '../../../contracts/json.js';
import { type Rule, without } from '../../../contracts/rule.js';
import { readRules } from '../../read/rules/read-rules.js';
import { induce } from '../induce.js';
import { nameOf } from '../names.js';
import { refuted } from '../verify.js';
import { subjectOf } from '../wanted.js';
import type { Candidate } from './candidates.js';
import { type Schema, withoutShapes } from './read-call.js';

/** A shorter value that is the same on every page could be anywhere in a reply by chance. */
const TELLING = 8;

/** The fewest requests whose replies hold the most of what the pages showed. */
export function recordCalls(candidates: Candidate[], schema: Schema): ApiCall[] {
  const calls: ApiCall[] = [];
  let open = candidates.map((candidate) => callOf(candidate, schema));
  for (;;) {
    const [best] = open.sort((a, b) => namesIn(b).length - namesIn(a).length);
    if (!best || !namesIn(best).length) return calls;
    calls.push(best);
    open = open.map((call) => without(call, namesIn(best)));
  }
}

export function namesIn({ rules }: ApiCall): string[] {
  return Object.keys(rules.fields);
}

function callOf({ request, inputs, formats, replies }: Candidate, { fields, settings }: Schema): ApiCall {
  const examples = replies.map(({ visit, snapshot }) => ({ scope: { snapshot }, values: visit.records[0] ?? {} }));
  const rules = withoutShapes(induce({ fields, examples, settings }).rules);
  const wrong = examples.flatMap(({ scope, values }) =>
    refuted(fields, { url: scope.snapshot.url, records: [readRules(rules, fields, scope, settings)], known: [values] }),
  );
  const isChance = (field: Field): boolean => {
    const values = examples.flatMap(({ values: { [field.name]: value } }) =>
      value === undefined ? [] : stableJson(value),
    );
    const isTelling =
      field.type.kind !== 'boolean' && (new Set(values).size > 1 || (values[0]?.length ?? 0) >= TELLING);
    return !isTelling && !isNamed(rules.fields[field.name], field, { fields, settings });
  };
  return without({ request, inputs, ...(formats && { formats }), rules }, [
    ...wrong,
    ...fields.filter(isChance).map(({ name }) => name),
  ]);
}

function isNamed(rule: Rule | undefined, field: Field, { fields, settings }: Schema): boolean {
  const [best] = rule && 'locators' in rule ? rule.locators : [];
  return best !== undefined && nameOf(best, subjectOf(field, fields, settings)) > 0.5;
}
