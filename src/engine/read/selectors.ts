import type { FailureCode } from '../../contracts/failure.js';
import { type Field, itemType, type ValueContext } from '../../contracts/field.js';
import { type Json, stableJson } from '../../contracts/json.js';
import type { Reading, Readings } from '../../contracts/reading.js';
import { describeSelector, type Selector } from '../../contracts/selector.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { Element } from '../page/dom.js';
import { lineOf, textOf } from '../page/text.js';
import { type Parsed, parseValue, valueFromJson } from '../page/values/index.js';
import { isFormerAmount } from './former.js';
import { type Match, matchesOf, textIn } from './matches.js';
import { withRaisedFigures } from './rules/raised.js';

const EVIDENCE_LENGTH = 200;

/** Where selectors are applied: a page, or one of its rows. */
export interface Place {
  snapshot: Snapshot;
  context: ValueContext;
  row?: Element;
}

/** Applies hand-written selectors. A field with no selector gets no reading. */
export function readSelectors(selectors: Record<string, Selector>, fields: Field[], place: Place): Readings {
  const readings: Readings = {};
  for (const field of fields) {
    const selector = selectors[field.name];
    if (selector) readings[field.name] = readField(selector, field, place);
  }
  return readings;
}

function readField(selector: Selector, field: Field, { snapshot, context, row }: Place): Reading {
  const locator = describeSelector(selector);
  const fail = (cause: string, hint: string, code: FailureCode = 'DRIFT'): Reading => ({
    state: 'failed',
    failure: { code, message: `${locator} ${cause} on ${snapshot.url}.`, hint, field: field.name },
  });
  const isArray = field.type.kind === 'array';
  const found = matchesOf(selector, snapshot, row, isArray);
  if (!found.length) {
    if (field.optional || isArray) return { state: 'absent', locator, unmatched: true };
    return fail('matches nothing', 'Correct the selector, or make the field optional.');
  }

  const values: { value: Json; match: Match }[] = [];
  for (const match of isArray ? found : candidates(found, selector)) {
    const parsed = parse(match, field, context);
    if (parsed.state === 'found') values.push({ value: parsed.value, match });
    else if (parsed.state === 'ambiguous') {
      return fail(`is ambiguous (${parsed.reason})`, "Set the source's locale.", 'UNREADABLE');
    } else if (parsed.state === 'invalid')
      return fail(
        `gives no ${itemType(field.type).kind} (${parsed.reason.replace(/\.$/, '')})`,
        'Correct the selector or the type.',
      );
  }

  const [best] = values;
  if (isArray)
    return { state: 'found', value: values.flatMap(({ value }) => value), locator, evidence: evidenceOf(found) };
  if (!best) {
    if (field.optional) return { state: 'absent', locator, evidence: evidenceOf(found) };
    return fail('is blank', 'Correct the selector, or make the field optional.');
  }
  const rival = values.length > 1 && values.find(({ value }) => stableJson(value) !== stableJson(best.value));
  if (rival) {
    const [one, other] = [best, rival].map(({ match }) => JSON.stringify(evidenceOf([match])));
    return fail(
      `matches both ${one} and ${other}`,
      'Narrow the selector, or write { css, first: true } to take the first.',
    );
  }
  if (isFormerAmount(best.match, field, selector, snapshot)) {
    const hint = 'Select the present value. If the former one is meant, name the field so, as in listPrice.';
    return fail('is struck through', hint);
  }
  return { state: 'found', value: best.value, locator, evidence: evidenceOf([best.match]) };
}

/** Of several matches for one value, those that the page has struck through or hidden do not count. */
function candidates(found: Match[], selector: Selector): Match[] {
  if (selector.first || found.length === 1) return found.slice(0, 1);
  const current = found.filter(
    (match) => !('element' in match && match.element && lineOf(match.element).some(isWithdrawn)),
  );
  return current.length ? current : found;
}

function isWithdrawn({ name, attribs }: Element): boolean {
  const isStyledOut = /line-through|display:\s*none/.test(attribs.style ?? '');
  return isStyledOut || ['del', 's', 'strike'].includes(name) || 'hidden' in attribs;
}

function parse(match: Match, { type, optional }: Field, context: ValueContext): Parsed {
  if ('json' in match) return valueFromJson(type.kind === 'array' ? [match.json].flat() : match.json, type, context);
  const { text, element } = match;
  const isShown = element !== undefined && type.kind !== 'string' && text === textOf(element);
  const parsed = parseValue(isShown ? withRaisedFigures(text, element, type) : text, type, context);
  // A lone dash is a placeholder only where the field may be empty; elsewhere it is the page's own text.
  return parsed.state === 'blank' && !optional && type.kind === 'string' && match.text.trim()
    ? { state: 'found', value: match.text.trim() }
    : parsed;
}

function evidenceOf(matches: Match[]): string {
  return matches.slice(0, 20).map(textIn).join(', ').slice(0, EVIDENCE_LENGTH);
}
