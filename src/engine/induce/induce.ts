import { branchOf, type Field, refersUp, type ValueContext } from '../../contracts/field.js';
import { byName, type Json, type JsonObject } from '../../contracts/json.js';
import type { Rule, Rules, Way } from '../../contracts/rule.js';
import { Locator } from '../../contracts/rule.js';
import { isPositional } from '../read/rules/ballots.js';
import { rowsAt } from '../read/rules/read-rules.js';
import type { Scope } from '../read/rules/scope.js';
import { induceField, type Learned } from './induce-field.js';
import { templateOf } from './landmarks.js';
import { objectsIn, rowWays } from './nested.js';
import { contradiction, invalid, neverShown, type Problem } from './problems.js';
import { treeWays } from './tree.js';
import { type Lesson, type Subject, subjectOf, wantedIn } from './wanted.js';

export type { Problem } from './problems.js';

/** Values that are known to be in a scope: parsed or as it writes them, and null where it has none. */
export interface Example {
  scope: Scope;
  values: JsonObject;
}

export interface Induction {
  fields: Field[];
  examples: Example[];
  /** More pages or rows of the same kind, whose values are not known. They show which locators hold. */
  siblings?: Scope[];
  settings?: ValueContext;
}

export interface Induced {
  rules: Rules;
  problems: Problem[];
}

/** Learns a rule for each field that the examples give. Every rule gives back the examples' own values. */
export function induce(induction: Induction): Induced {
  const { fields, problems } = induceFields(induction);
  const scopes = induction.examples.map(({ scope }) => scope);
  const template = templateOf(Object.values(fields), scopes, induction.siblings ?? []);
  return { rules: { fields, ...(template && { template }) }, problems };
}

function induceFields({ fields, examples, siblings = [], settings = {} }: Induction): {
  fields: Record<string, Rule>;
  problems: Problem[];
} {
  const learned = fields.flatMap((field) => {
    const given = givenFor(field, examples);
    if (!given.length || field.inferred) return [];
    const subject = subjectOf(field, fields, settings);
    const induceOne = subject.type.kind === 'object' ? induceObjects : induceValues;
    return { name: field.name, ...induceOne(given, siblings, subject) };
  });
  return {
    fields: Object.fromEntries(learned.flatMap(({ name, rule }) => (rule ? [[name, rule]] : []))),
    problems: learned.flatMap(({ problem }) => problem ?? []),
  };
}

interface Given {
  scope: Scope;
  value: Json;
  others: string[];
}

export function givenFor({ name }: Field, examples: Example[]): Given[] {
  return examples.flatMap(({ scope, values }) => {
    const value = Object.hasOwn(values, name) ? values[name] : undefined;
    const others = Object.entries(values).flatMap(([other, each]) => (other === name ? [] : each));
    return value === undefined ? [] : { scope, value, others: others.filter((other) => typeof other === 'string') };
  });
}

function induceValues(given: Given[], siblings: Scope[], subject: Subject): Learned {
  const lessons: Lesson[] = [];
  for (const { scope, value, others } of given) {
    const items = wantedIn(value, subject, scope);
    if (typeof items === 'string') return { problem: invalid(subject.field.name, items, scope) };
    lessons.push({ scope, items, others });
  }
  if (lessons.every(({ items }) => !items.length)) return { problem: neverShown(subject.field.name) };
  return induceField(lessons, siblings, subject);
}

/** An object's fields are learned as a record's are: in the same scope, or for an array in the rows that hold them. */
function induceObjects(given: Given[], siblings: Scope[], subject: Subject): Learned {
  const { field, type, isArray, settings } = subject;
  const all = type.kind === 'object' ? type.fields : [];
  const branch = branchOf(all);
  const fields = all.filter((each) => each !== branch);
  const examples = given.map(({ scope, value }) => ({ scope, objects: objectsIn(value) }));
  const first = examples.find(({ objects }) => objects.length);
  const misfit = given.find(({ value }) => [value ?? []].flat().length !== objectsIn(value).length);
  if (misfit) return { problem: invalid(field.name, 'It must hold objects.', misfit.scope) };
  if (!first) return { problem: neverShown(field.name) };
  const learn = (inner: Example[], others: Scope[]): Learned => {
    const induced = induceFields({ fields, examples: inner, siblings: others, settings });
    const unshown = fields.find(({ name }) => !Object.hasOwn(induced.fields, name));
    if (!unshown) return { rule: { fields: induced.fields } };
    const { failure, ...problem } =
      induced.problems.find((each) => each.field === unshown.name) ?? neverShown(unshown.name);
    return {
      problem: {
        ...problem,
        field: field.name,
        failure: { ...failure, field: field.name, message: `${field.name}.${failure.message}` },
      },
    };
  };
  const none = byName(fields, () => null);
  if (fields.some((each) => refersUp(each.type, 1)) || (branch && !(isArray && branch.type.kind === 'array'))) {
    const why = 'A tree is learned only as an array of objects that each hold one array of their own type.';
    return { problem: invalid(field.name, why, first.scope) };
  }
  if (!isArray)
    return learn(
      examples.map(({ scope, objects }) => ({ scope, values: objects[0] ?? none })),
      siblings,
    );
  let problem: Problem | undefined;
  // Rows that are seen to stand within rows are read without them, or each would have its answers' values too.
  for (const { way, nesting, rows } of treeWays(examples, subject).slice(0, 4)) {
    const learned = learn(rows.slice(0, 12), []);
    if (learned.rule) return { rule: { each: [Locator.parse(way)], nesting, ...learned.rule } };
    problem ??= learned.problem;
  }
  if (
    branch &&
    !examples.some(({ objects }) => objects.some((object) => objectsIn(object[branch.name] ?? null).length))
  )
    return { problem: invalid(field.name, `Give an example in which an object has ${branch.name}.`, first.scope) };
  const ways = branch ? [] : rowWays(examples, fields, subject);
  for (const best of ways.slice(0, 4)) {
    const rows = examples.flatMap(({ scope, objects }) =>
      rowsAt(best, scope).map((row, index) => ({ scope: row, values: objects[index] as JsonObject })),
    );
    const learned = learn(rows.slice(0, 12), []);
    const startOf = (way: Way): unknown => rowsAt(way, first.scope).map(({ nodes, item }) => nodes?.[0] ?? item)[0];
    const spares = ways.filter((other) => other !== best && !isPositional(other) && startOf(other) === startOf(best));
    if (learned.rule)
      return { rule: { each: [best, ...spares].slice(0, 3).map((way) => Locator.parse(way)), ...learned.rule } };
    problem ??= learned.problem;
  }
  const items = first.objects.map((value) => ({ value, keys: [], written: JSON.stringify(value) }));
  return { problem: problem ?? contradiction(field.name, { scope: first.scope, items }, undefined, true) };
}
