import type { Field, ValueContext } from '../../contracts/field.js';
import { isObject, type Json } from '../../contracts/json.js';
import type { Reading, Readings } from '../../contracts/reading.js';
import type { VotedRule, Way } from '../../contracts/rule.js';
import { labelsIn } from '../page/labels.js';
import { escapeKey } from '../read/json-path.js';
import { jsonRoots } from '../read/rules/json-roots.js';
import { readRule } from '../read/rules/read-rules.js';
import { isJson, isRow, rootsOf, type Scope } from '../read/rules/scope.js';
import { guessesFor } from './guesses.js';
import { matchObjects } from './match-objects.js';
import { meaningOf, stemmed } from './names.js';
import { locatorOf, rated } from './rate.js';
import { guessesDescribed } from './standbys.js';
import { type Subject, subjectOf } from './wanted.js';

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
  const rule = isJson(scope) ? byKey(subject, jsonRoots(scope, undefined)) : guessedRule(subject, scope);
  return rule.locators.length ? readRule(rule, field, { scope, settings, intact: isJson(scope) }) : undefined;
}

/** The usual places for the field on this page, as a rule. */
export function guessedRule(subject: Subject, scope: Scope): VotedRule {
  const guesses = rated(guessesDescribed(onPage(subject, scope), [], subject));
  return { locators: guesses.map((guess) => locatorOf(guess, { standby: true })) };
}

/** A word counts as a label only where the markup says that it is one: "Author" in a menu is none. */
export function onPage(subject: Subject, scope: Scope): Way[] {
  const marked = new Map(
    rootsOf(scope).flatMap((root) => labelsIn(root, true).map((label) => [stemmed(label), label])),
  );
  return guessesFor(subject).flatMap((way) => {
    if (way.label === undefined) return way;
    const label = marked.get(stemmed(way.label)) ?? (isRow(scope) ? way.label : undefined);
    return label === undefined ? [] : { ...way, label };
  });
}

/** The key with the field's own name, or else those that mean the same. */
function byKey({ field }: Subject, roots: Json[]): VotedRule {
  const keys = roots.flat().filter(isObject).slice(0, 1).flatMap(Object.keys);
  const called = (names: string[] = []): string[] => keys.filter((key) => names.map(stemmed).includes(stemmed(key)));
  const own = called([field.name]);
  const paths = (own.length ? own : called(meaningOf(field)?.names)).map(escapeKey);
  return { locators: paths.flatMap((json) => [{ json }, { json: `${json}.name` }]) };
}
