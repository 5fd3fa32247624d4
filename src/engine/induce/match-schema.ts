import type { Field, ValueContext } from '../../contracts/field.js';
import { isObject, type Json } from '../../contracts/json.js';
import type { Reading, Readings } from '../../contracts/reading.js';
import type { VotedRule } from '../../contracts/rule.js';
import { labelsIn } from '../page/labels.js';
import { escapeKey } from '../read/json-path.js';
import { jsonRoots } from '../read/rules/json-roots.js';
import { readRule } from '../read/rules/read-rules.js';
import { isJson, isRow, rootsOf, type Scope } from '../read/rules/scope.js';
import { locatorOf } from './assemble.js';
import type { Proposal } from './element-ways.js';
import { guessesFor } from './guesses.js';
import { matchObjects } from './match-objects.js';
import { meaningOf, stemmed } from './names.js';
import { type Subject, subjectOf } from './wanted.js';

const WEIGHT = { ownKey: 1.6, akinKey: 0.9 } as const;

/**
 * Reads fields with no examples, from the structured data and the labels that bear their names. A field that nothing
 * vouches for has no entry: that it was not found does not show that the page has no such value.
 */
export function matchSchema(fields: Field[], scope: Scope, settings: ValueContext = {}): Readings {
  const readings = fields.flatMap((field): [string, Reading][] => {
    const reading = field.inferred ? undefined : matchField(subjectOf(field, fields, settings), scope);
    return reading?.state === 'found' ? [[field.name, reading]] : [];
  });
  return Object.fromEntries(readings);
}

function matchField(subject: Subject, scope: Scope): Reading | undefined {
  const { field, type, settings } = subject;
  if (type.kind === 'object') return matchObjects(field, type.fields, scope, settings, matchSchema);
  const proposals = isJson(scope) ? byKey(subject, jsonRoots(scope, undefined)) : onPage(subject, scope);
  return proposals.length ? readRule(votedRule(proposals), field, { scope, settings, intact: false }) : undefined;
}

function votedRule(proposals: Proposal[]): VotedRule {
  return {
    locators: proposals.toSorted((a, b) => b.weight - a.weight).map(({ way, weight }) => locatorOf(way, weight)),
  };
}

/** A word counts as a label only where the markup says that it is one: "Author" in a menu is none. */
function onPage(subject: Subject, scope: Scope): Proposal[] {
  const marked = new Map(
    rootsOf(scope).flatMap((root) => labelsIn(root, true).map((label) => [stemmed(label), label])),
  );
  return guessesFor(subject).flatMap(({ way, weight }) => {
    if (way.label === undefined) return { way, weight };
    const label = marked.get(stemmed(way.label)) ?? (isRow(scope) ? way.label : undefined);
    return label === undefined ? [] : { way: { ...way, label }, weight };
  });
}

function byKey({ field }: Subject, roots: Json[]): Proposal[] {
  const akin = meaningOf(field)?.names.map(stemmed) ?? [];
  return roots
    .flat()
    .filter(isObject)
    .slice(0, 1)
    .flatMap(Object.keys)
    .flatMap((key) => {
      const weight =
        stemmed(key) === stemmed(field.name) ? WEIGHT.ownKey : akin.includes(stemmed(key)) ? WEIGHT.akinKey : 0;
      const named = { way: { json: `${escapeKey(key)}.name` }, weight: weight * 0.9 };
      return weight ? [{ way: { json: escapeKey(key) }, weight }, named] : [];
    });
}
