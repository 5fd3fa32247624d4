import { SitegraphError } from '../../../contracts/failure.js';
import { branchOf, type Field, itemType, type ValueContext } from '../../../contracts/field.js';
import { byName, type Json, type JsonObject, stableJson } from '../../../contracts/json.js';
import type { Judged, Reading, Readings } from '../../../contracts/reading.js';
import {
  describeRule,
  type JoinedRule,
  type NestedRule,
  type Rule,
  type Rules,
  type VotedRule,
  type Way,
} from '../../../contracts/rule.js';
import { isHeaderRow } from '../../page/columns.js';
import { follow } from '../json-path.js';
import { refused } from './answers.js';
import type { Poll } from './ballots.js';
import { readVoted } from './decide.js';
import { elementsAt } from './elements.js';
import { jsonRoots } from './json-roots.js';
import { isRow, type Scope, type TreeRow } from './scope.js';
import { isIntact, kindOf } from './template.js';
import { treeRows } from './tree.js';

/** Finding one of these says nothing of what kind of page this is. */
const ON_ANY_PAGE = /title|name|head|description|summary|url|image|body|content|text/i;

/** Where fields are being read. */
export interface Page {
  scope: Scope;
  settings: ValueContext;
  intact: boolean;
  landmarks?: string[];
}

/** What learned rules say about a page, a reply or a row. On one of another kind, every field fails as DRIFT. */
export function readRules(rules: Rules, fields: Field[], scope: Scope, settings: ValueContext = {}): Readings {
  const ruled = fields.filter(({ name }) => Object.hasOwn(rules.fields, name));
  const readings = readIfSameKind(rules, ruled, scope, settings);
  if (readings) return readings;
  const what = isRow(scope) ? 'this row' : scope.snapshot.url;
  const cause = `${what} is not like those that it was learned on`;
  return byName(ruled, ({ name }) => refused(name, cause));
}

/** Whether this is the kind of page that the rules were learned on, redesigned or not, and no login page or notice. */
export function isSameKind(rules: Rules, fields: Field[], scope: Scope, settings: ValueContext = {}): boolean {
  const ruled = fields.filter(({ name }) => Object.hasOwn(rules.fields, name));
  return isIntact(rules.template, scope) || readIfSameKind(rules, ruled, scope, settings) !== undefined;
}

function readIfSameKind(rules: Rules, fields: Field[], scope: Scope, settings: ValueContext): Readings | undefined {
  const intact = isIntact(rules.template, scope);
  const kind = intact ? 'same' : kindOf(rules.template, scope);
  if (kind === 'other') return undefined;
  const page = { scope, settings, intact, landmarks: rules.template?.landmarks };
  const readings = fields.map((field): [string, Reading] => [
    field.name,
    readSafely(rules.fields[field.name] as Rule, field, page),
  ]);
  const found = fields.filter((_, index) => readings[index]?.[1].state === 'found');
  const isTelling = found.length === fields.length || found.some(({ name }) => !ON_ANY_PAGE.test(name));
  // A list of amounts, such as ingredients, is on no notice or article by chance.
  const hasAmounts = found.some(({ name }) => (rules.fields[name] as VotedRule).shape?.amounts);
  const isEnough = isTelling && found.length >= fields.length / (hasAmounts ? 3 : 2);
  return kind === 'same' || isEnough ? Object.fromEntries(readings) : undefined;
}

/** A recipe is a file that people edit, and a bad selector in one rule is no reason to lose the other fields. */
function readSafely(rule: Rule, field: Field, page: Page): Reading {
  try {
    return readRule(rule, field, page);
  } catch (error) {
    if (!(error instanceof SitegraphError)) throw error;
    return { state: 'failed', failure: { ...error.failure, field: field.name } };
  }
}

export function readRule(rule: Rule, field: Field, page: Page): Reading {
  if ('parts' in rule) return readJoined(rule, field, page);
  if ('fields' in rule) return readNested(rule, field, page);
  return readVoted(pollOf(rule, field, page));
}

export function pollOf(rule: VotedRule, { name, optional, type }: Field, page: Page): Poll {
  const { scope, settings, intact, landmarks } = page;
  return {
    scope,
    settings,
    intact,
    landmarks,
    name,
    optional,
    rule,
    isArray: type.kind === 'array',
    type: itemType(type),
    struck: rule.struck,
    // A recipe of version 1 does not say, and may cut its value at a hidden text.
    onlyShown: !rule.hiddenToo && rule.locators[0]?.precision !== undefined,
  };
}

function readJoined(rule: JoinedRule, field: Field, page: Page): Reading {
  const readings = rule.parts.map((part) =>
    readRule(part, { ...field, optional: true, type: part.shape?.items ? field.type : itemType(field.type) }, page),
  );
  const failed = readings.find(({ state }) => state === 'failed');
  const items = readings.flatMap((reading) => (reading.state === 'found' ? reading.value : []));
  // The choices for one part are not those for the whole.
  if (failed || !items.length) return { ...(failed ?? (readings[0] as Reading)), choices: undefined };
  const value = [...new Map(items.map((item) => [stableJson(item), item])).values()];
  return { state: 'found', value, locator: describeRule(rule).locator, confidence: leastOf(readings) };
}

/** The rows that hold an array's objects. */
export function rowsAt(way: Way, scope: Scope): Scope[] {
  const { snapshot } = scope;
  if (way.json === undefined)
    return elementsAt(way, scope)
      .filter((element) => element.name !== 'tr' || !isHeaderRow(element))
      .map((element) => ({ snapshot, nodes: [element] }));
  return follow(jsonRoots(scope, way.from), way.json).map(({ value }) => ({ snapshot, item: value }));
}

function readNested(rule: NestedRule, field: Field, page: Page): Reading {
  const type = itemType(field.type);
  const all = type.kind === 'object' ? type.fields : [];
  const branch = rule.nesting && branchOf(all);
  const fields = all.filter((each) => each !== branch);
  const { locator } = describeRule(rule);
  const rowsBy = (way: Way): TreeRow[] =>
    rule.nesting
      ? treeRows(way, rule.nesting, page.scope)
      : rowsAt(way, page.scope).map((scope) => ({ scope, depth: 0 }));
  const below = branch && page.scope.below;
  const rows =
    below ??
    (rule.each ? (rule.each.map(rowsBy).find(({ length }) => length) ?? []) : [{ scope: page.scope, depth: 0 }]);
  const objects: Json[] = [];
  /** By depth: the list that the next row goes into. The answers to a row that is left out take its place. */
  const lists = [objects];
  let confidence = 1;
  for (const { scope, depth } of rows) {
    const object: JsonObject = {};
    const list = (branch && lists[depth]) || objects;
    lists[depth + 1] = list;
    for (const inner of fields) {
      const innerRule = Object.hasOwn(rule.fields, inner.name) ? rule.fields[inner.name] : undefined;
      const name = `${field.name}.${inner.name}`;
      const reading = innerRule
        ? readRule(innerRule, { ...inner, name, optional: true }, { ...page, scope })
        : refused(name, 'no example shows it');
      if (reading.state === 'failed') return { state: 'failed', failure: { ...reading.failure, field: field.name } };
      confidence = leastOf([reading, { confidence }]);
      object[inner.name] = reading.state === 'found' ? reading.value : null;
    }
    if (Object.values(object).every((value) => value === null)) continue;
    const lacking = fields.find(
      ({ name, optional, type }) => !optional && type.kind !== 'array' && object[name] === null,
    );
    if (lacking) return refused(field.name, `one of its objects has no ${lacking.name}`);
    for (const { name, optional } of fields) if (!optional) object[name] ??= [];
    if (branch) object[branch.name] = lists[depth + 1] = [];
    list.push(object);
  }
  if (objects.length || below)
    return { state: 'found', value: rule.each || below ? objects : (objects[0] as Json), locator, confidence };
  const mayLack = page.intact && (field.optional || rule.each);
  return mayLack ? { state: 'absent', locator, unmatched: true } : refused(field.name, `${locator} matches nothing`);
}

function leastOf(parts: Judged[]): number {
  return Math.min(...parts.map(({ confidence = 1 }) => confidence));
}
