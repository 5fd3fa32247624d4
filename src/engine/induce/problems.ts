import type { Failure } from '../../contracts/failure.js';
import { quoted } from '../../contracts/quoted.js';
import type { Reading } from '../../contracts/reading.js';
import { describeLocator } from '../../contracts/rule.js';
import { textKey } from '../read/rules/keys.js';
import type { Hit } from '../read/rules/locate.js';
import type { Scope } from '../read/rules/scope.js';
import { shownText } from '../read/rules/shown.js';
import { hooksOf, tagOf } from './hooks.js';
import { leavesIn, shownIn, trailOf } from './inventory.js';
import type { Trial } from './trials.js';
import type { Lesson } from './wanted.js';

/** Why a field was not learned. Only an `ambiguous` field still has a rule. */
export interface Problem {
  field: string;
  kind: 'missing' | 'contradiction' | 'ambiguous' | 'invalid';
  failure: Failure;
  /** The example at fault, or the page that would settle the matter. */
  url?: string;
}

/** Two locators that the examples cannot tell apart, and a page on which they differ. */
export interface Disagreement {
  scope: Scope;
  sides: { trial: Pick<Trial, 'way'>; hits: Hit[] }[];
}

function problem(field: string, kind: Problem['kind'], message: string, hint: string, scope?: Scope): Problem {
  const failure: Failure = {
    code: kind === 'invalid' ? 'BAD_INPUT' : 'NOT_LEARNED',
    field,
    message: `${field}: ${message}`,
    hint,
  };
  return { field, kind, failure, ...(scope && { url: scope.snapshot.url }) };
}

export function invalid(field: string, reason: string, scope: Scope): Problem {
  return problem(
    field,
    'invalid',
    `the example for ${scope.snapshot.url} does not fit its type. ${reason}`,
    "Correct the example or the field's type.",
    scope,
  );
}

export function neverShown(field: string): Problem {
  return problem(field, 'missing', 'no example gives it a value.', 'Add an example of a page that has one.');
}

export function missing(field: string, written: string, scope: Scope): Problem {
  const closest = closestText(written, scope);
  const nearby = closest ? ` The closest text is ${quoted(closest.text)} in ${closest.place}.` : '';
  return problem(
    field,
    'missing',
    `${quoted(written)} is not on ${scope.snapshot.url}.${nearby}`,
    'Correct the example, so that it is what the page shows.',
    scope,
  );
}

export function contradiction(
  field: string,
  { scope, items }: Lesson,
  reading: Reading | undefined,
  isAlone: boolean,
): Problem {
  const shown = items.map(({ value, written }) => (typeof value === 'object' ? value : written));
  const wanted = items.length ? quoted(items.length > 1 ? shown : shown[0]) : 'no value';
  const { url } = scope.snapshot;
  if (isAlone)
    return problem(
      field,
      'contradiction',
      `no place on ${url} gives just ${wanted}.`,
      'Give the whole value as the page shows it, or write a selector.',
      scope,
    );
  const given = reading?.state === 'found' ? `${quoted(reading.value)} (${reading.locator})` : 'nothing';
  const message = `the examples contradict each other. On ${url} the example has ${wanted}, but the place that fits the others gives ${given}.`;
  return problem(field, 'contradiction', message, `Check the example for ${url}.`, scope);
}

export function ambiguous(field: string, { scope, sides }: Disagreement): Problem {
  const says = sides.map(
    ({ trial, hits }) =>
      `${describeLocator(trial.way)} gives ${hits.length ? quoted(hits.length > 1 ? hits.map(({ value }) => value) : hits[0]?.value) : 'nothing'}`,
  );
  const { url } = scope.snapshot;
  return problem(
    field,
    'ambiguous',
    `its value is in several places, which differ on ${url}: ${says.join(', but ')}.`,
    `Say which with sitegraph doubts, or add ${url} as an example.`,
    scope,
  );
}

function pairsOf(key: string): Set<string> {
  return new Set(Array.from({ length: key.length + 1 }, (_, index) => `^${key}$`.slice(index, index + 2)));
}

/** The text in a scope that is most like one that is not there. */
export function closestText(written: string, scope: Scope): { text: string; place: string } | undefined {
  const key = textKey(written).slice(0, 400);
  const wanted = pairsOf(key);
  let best: { score: number; text: () => string; place: () => string } | undefined;
  const consider = (other: string, text: () => string, place: () => string): void => {
    if (!other || other.length > written.length * 3 + 20) return;
    const pairs = pairsOf(other.slice(0, 400));
    const score = (2 * [...pairs].filter((pair) => wanted.has(pair)).length) / (pairs.size + wanted.size);
    if (score > (best?.score ?? 0.2)) best = { score, text, place };
  };
  const shown = shownIn(scope);
  for (const [element, [start, end]] of shown.spans) {
    const hook = (): string => hooksOf(element).find(({ css }) => /^[.#[]/.test(css))?.css ?? '';
    if (element.name !== 'head')
      consider(
        shown.text.slice(start, end),
        () => shownText(element),
        () => `${tagOf(element)}${hook()}`,
      );
  }
  for (const leaf of best && best.score > 0.5 ? [] : leavesIn(scope)) {
    const place = (): string =>
      `${leaf.from ?? 'json'} ${trailOf(leaf)
        .map(({ step }) => step)
        .join('.')}`;
    if (typeof leaf.value !== 'object') consider(textKey(String(leaf.value)), () => String(leaf.value), place);
  }
  return best && { text: best.text(), place: best.place() };
}
