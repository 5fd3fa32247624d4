import type { Field, ValueContext } from '../../contracts/field.js';
import type { Json } from '../../contracts/json.js';
import { stableJson } from '../../contracts/json.js';
import type { Reading, Readings } from '../../contracts/reading.js';
import { describeLocator, type Rule, type Rules } from '../../contracts/rule.js';
import { isPositional } from '../read/rules/ballots.js';
import { readRules } from '../read/rules/read-rules.js';
import { entryOf, type Scope } from '../read/rules/scope.js';
import { type Example, induce } from './induce.js';
import { trialsOf } from './induce-field.js';
import { templateOf } from './landmarks.js';
import { nameOf } from './propose.js';
import { soleValue } from './sole-value.js';
import { spotsOf } from './spots.js';
import { hitsOf, type Trial } from './trials.js';
import { type Lesson, type Subject, subjectOf, wantedIn } from './wanted.js';

export interface Healing {
  fields: Field[];
  /** Pages or rows as they are now, each with the values that were last verified for it. Some may have changed since. */
  remembered: Example[];
  /** The rules that no longer hold. What they can still vouch for stands in for values that have changed. */
  rules?: Rules;
  /** More pages or rows as they are now, such as the one that failed. */
  siblings?: Scope[];
  settings?: ValueContext;
}

/** Why a field's new rule can be trusted, or why it has none. */
export type Verdict =
  | { state: 'repaired'; evidence: string }
  /** `proposal` is the likeliest rule, for a person to judge. It must not be used to answer. */
  | { state: 'doubtful'; reason: string; proposal?: Rule };

export interface Healed {
  /** For the repaired fields alone, with the template that the pages have now. */
  rules: Rules;
  verdicts: Record<string, Verdict>;
}

/** The pages that must agree, and how far the place that they agree on must lead the next. */
const AGREEMENT = { pages: 2, share: 0.5, lead: 1.5, characters: 4 } as const;

/** The values to learn a field from, and why they can be trusted; or else why not. */
type Grounds = { examples: Example[]; evidence: string } | { examples?: Example[]; reason: string };

/** Learns rules anew from pages whose values were known before the site changed. It repairs only what is beyond doubt. */
export function heal({ fields, remembered, rules, siblings = [], settings = {} }: Healing): Healed {
  const readings = rules
    ? remembered.map(({ scope }) => readRules(withoutPositions(rules), fields, scope, settings))
    : [];
  const repaired: [string, Rule][] = [];
  const verdicts = fields
    .filter(({ name, inferred }) => !inferred && remembered.some(({ values }) => values[name] !== undefined))
    .map((field): [string, Verdict] => {
      const { name } = field;
      const subject = subjectOf(field, fields, settings);
      const byMemory = fromMemory(subject, remembered, siblings);
      const grounds =
        'reason' in byMemory
          ? (fromOldRule(field, remembered, readings) ?? fromType(subject, remembered) ?? byMemory)
          : byMemory;
      const others = [
        ...remembered
          .map(({ scope }) => scope)
          .filter((scope) => !grounds.examples?.some((example) => example.scope === scope)),
        ...siblings,
      ];
      const induced = grounds.examples && induce({ fields, examples: grounds.examples, siblings: others, settings });
      const rule = induced?.rules.fields[name];
      const reason = 'reason' in grounds ? grounds.reason : induced?.problems[0]?.failure.message;
      if (!rule || reason !== undefined || 'reason' in grounds)
        return [name, { state: 'doubtful', reason: reason ?? 'No rule fits.', ...(rule && { proposal: rule }) }];
      repaired.push([name, rule]);
      return [name, { state: 'repaired', evidence: grounds.evidence }];
    });
  const template = templateOf(
    repaired.map(([, rule]) => rule),
    remembered.map(({ scope }) => scope),
    siblings,
  );
  return {
    rules: { fields: Object.fromEntries(repaired), ...(template && { template }) },
    verdicts: Object.fromEntries(verdicts),
  };
}

/** Finds the one place that still has the remembered value on most pages. The pages where it does are the examples. */
function fromMemory(subject: Subject, remembered: Example[], siblings: Scope[]): Grounds {
  const { name } = subject.field;
  const known = remembered.flatMap(({ scope, values }) =>
    values[name] === undefined ? [] : { scope, values: { [name]: values[name] } },
  );
  if (subject.type.kind === 'object')
    return { examples: known, evidence: `Its objects are unchanged on ${known.length} remembered pages.` };
  const lessons = known.map(({ scope, values }): Lesson => {
    const items = wantedIn(values[name] as Json, subject, scope);
    return { scope, items: typeof items === 'string' ? [] : items };
  });
  const valued = lessons.filter(({ items }) => items.length);
  const isStruckOut = ({ scope, items }: Lesson): boolean =>
    !subject.isArray && items.some((item) => spotsOf(item, subject, scope).some(({ piece }) => piece.struck));
  // A value that is struck through has changed, though metadata may go on giving it.
  const current = valued.filter(
    (lesson) =>
      !isStruckOut(lesson) && lesson.items.slice(0, 3).some((item) => spotsOf(item, subject, lesson.scope).length),
  );
  if (!current.length) return { reason: `None of ${valued.length} remembered values is still on its page.` };
  const [winner, rival] = camps(
    trialsOf(current, subject),
    [...lessons.map(({ scope }) => scope), ...siblings],
    subject,
  );
  if (!winner) return { reason: 'No one place has the remembered values.' };
  const agreeing = current.filter((_, index) => isRight(winner.fits[index], subject));
  const stillEmpty = lessons.filter(({ scope, items }) => !items.length && !hitsOf(winner.way, subject, scope).length);
  // A long value that is still all there has not changed, so a rule must give it too.
  const unchanged = current.filter(({ scope, items }) =>
    items.every(
      (item) =>
        item.written.length >= 2 * AGREEMENT.characters &&
        spotsOf(item, subject, scope).some(({ piece }) => !piece.machine),
    ),
  );
  const examples = known.filter(({ scope }) =>
    [...agreeing, ...unchanged, ...stillEmpty].some((lesson) => lesson.scope === scope),
  );
  const values = new Set(agreeing.map(({ items }) => items.map(({ keys }) => keys[0]).join('|')));
  const where = `${describeLocator(winner.way)} has the remembered value on ${agreeing.length} of ${valued.length} pages`;
  const isNamed = nameOf(winner.way, subject) > 0.5;
  const isTelling =
    values.size >= AGREEMENT.pages ||
    (isNamed && agreeing.length === valued.length) ||
    ([...values].join('').length >= AGREEMENT.characters && agreeing.length === valued.length);
  if (!isTelling || (!isNamed && agreeing.length < valued.length * AGREEMENT.share))
    return { examples, reason: `Too few pages agree: ${where}.` };
  if (rival && rival.weight * AGREEMENT.lead > winner.weight)
    return {
      examples,
      reason: `${where}, but so nearly has ${describeLocator(rival.way)}, and they differ elsewhere.`,
    };
  return { examples, evidence: `${where}.` };
}

function isRight(fit: number | undefined, { isArray }: Subject): boolean {
  return (fit ?? 0) >= (isArray ? 0.97 : 1);
}

/** The best trial of each group that gives the same values on every page, the best group first. */
function camps(trials: Trial[], scopes: Scope[], subject: Subject): Trial[] {
  const rights = ({ fits }: Trial): number => fits.filter((fit) => isRight(fit, subject)).length;
  const most = Math.max(0, ...trials.map(rights));
  const said = new Map<string, { trial: Trial; says: string[] }>();
  for (const trial of trials.filter((each) => most && rights(each) === most).slice(0, 40)) {
    const says = scopes.map((scope) =>
      hitsOf(trial.way, subject, scope)
        .map(({ key }) => key)
        .join('|'),
    );
    entryOf(said, says.join('\n'), () => ({ trial, says }));
  }
  const [best, ...others] = said.values();
  const rivals = others.filter(({ says }) =>
    says.some((say, index) => say && best?.says[index] && say !== best.says[index]),
  );
  return best ? [best, ...rivals].map(({ trial }) => trial) : [];
}

/** When the values have changed too, the old rule's own vote may still be clear on every page: by a label, say. */
function fromOldRule(field: Field, remembered: Example[], readings: Readings[]): Grounds | undefined {
  const { name } = field;
  const isClear = (reading: Reading | undefined): reading is Extract<Reading, { state: 'found' }> =>
    reading?.state === 'found' && !reading.warning;
  const had = remembered.flatMap(({ scope, values }, index) =>
    (values[name] ?? null) === null ? [] : { scope, reading: readings[index]?.[name] },
  );
  const examples = had.flatMap(({ scope, reading }) =>
    isClear(reading) ? { scope, values: { [name]: reading.value } } : [],
  );
  if (examples.length < AGREEMENT.pages || examples.length < had.length) return undefined;
  return { examples, evidence: `The old rule's witnesses still agree on all ${examples.length} remembered pages.` };
}

/** A count of columns still gives a value after two of them have changed places. */
function withoutPositions(rules: Rules): Rules {
  const fields = Object.entries(rules.fields).flatMap(([name, rule]) => {
    const locators = 'locators' in rule ? rule.locators.filter((locator) => !isPositional(locator)) : [];
    return locators.length ? [[name, { ...rule, locators }]] : [];
  });
  return { ...rules, fields: Object.fromEntries(fields) };
}

/** When the values and the markup have both changed, a page with just one price has not left its price in doubt. */
function fromType(subject: Subject, remembered: Example[]): Grounds | undefined {
  const { field, type, isArray, others } = subject;
  const had = remembered.filter(({ values }) => (values[field.name] ?? null) !== null);
  const isRivalled =
    type.kind !== 'string' &&
    others.some((other) => other.type.kind === type.kind && type.kind !== 'number' && type.kind !== 'int');
  if (isArray || isRivalled || had.length < AGREEMENT.pages) return undefined;
  const examples = had.flatMap(({ scope, values }) => {
    const value = soleValue(subject, values[field.name] as Json, scope);
    const isAnothers = others.some(({ name }) => stableJson(values[name]) === stableJson(value));
    return value === undefined || isAnothers ? [] : { scope, values: { [field.name]: value } };
  });
  // One that is the same everywhere is a delivery charge or today's date.
  const varies = new Set(examples.map(({ values }) => stableJson(values))).size > 1;
  if (examples.length < had.length || !varies) return undefined;
  return { examples, evidence: `Each of ${examples.length} remembered pages has just one value of its kind.` };
}
