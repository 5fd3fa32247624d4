import type { Field, ValueContext } from '../../contracts/field.js';
import type { Rule, Rules } from '../../contracts/rule.js';
import { isPositional } from '../read/rules/ballots.js';
import { readRules } from '../read/rules/read-rules.js';
import type { Scope } from '../read/rules/scope.js';
import { fromMemory, fromOldRule, fromType, type Grounds } from './grounds.js';
import { type Example, induce } from './induce.js';
import { templateOf } from './landmarks.js';
import { subjectOf } from './wanted.js';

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

/** Learns rules anew from pages whose values were known before the site changed. It repairs only what is beyond doubt. */
export function heal(healing: Healing): Healed {
  const { fields, remembered, rules, siblings = [], settings = {} } = healing;
  const scopes = remembered.map(({ scope }) => scope);
  const readings = rules ? scopes.map((scope) => readRules(withoutPositions(rules), fields, scope, settings)) : [];
  const repaired = new Map<string, Rule>();
  const verdicts = new Map<string, Verdict>();
  for (const field of fields) {
    const { name, inferred } = field;
    if (inferred || remembered.every(({ values }) => values[name] === undefined)) continue;
    const old = rules?.fields[name];
    const subject = { ...subjectOf(field, fields, settings), struck: old && 'struck' in old && old.struck };
    let grounds = fromMemory(subject, remembered, siblings);
    if (grounds.isDoubtful)
      grounds = fromOldRule(field, remembered, readings) ?? fromType(subject, remembered) ?? grounds;
    const { rule, fault } = relearn(name, grounds, healing);
    if (rule && !fault && !grounds.isDoubtful) {
      repaired.set(name, rule);
      verdicts.set(name, { state: 'repaired', evidence: grounds.account });
    } else {
      verdicts.set(name, {
        state: 'doubtful',
        reason: (!grounds.isDoubtful && fault) || grounds.account,
        ...(rule && { proposal: rule }),
      });
    }
  }
  const template = templateOf([...repaired.values()], scopes, siblings);
  return {
    rules: { fields: Object.fromEntries(repaired), ...(template && { template }) },
    verdicts: Object.fromEntries(verdicts),
  };
}

/** The remembered pages that are not examples serve as siblings. */
function relearn(
  name: string,
  { examples }: Grounds,
  { fields, remembered, siblings = [], settings }: Healing,
): { rule?: Rule; fault?: string } {
  const others = remembered
    .map(({ scope }) => scope)
    .filter((scope) => examples.every((example) => example.scope !== scope));
  const { rules, problems } = induce({ fields, examples, siblings: [...others, ...siblings], settings });
  return {
    rule: Object.hasOwn(rules.fields, name) ? rules.fields[name] : undefined,
    fault: problems[0]?.failure.message,
  };
}

/** A count of columns still gives a value after two of them have changed places. */
function withoutPositions(rules: Rules): Rules {
  const fields = Object.entries(rules.fields).flatMap(([name, rule]) => {
    const locators = 'locators' in rule ? rule.locators.filter((locator) => !isPositional(locator)) : [];
    return locators.length ? [[name, { ...rule, locators }]] : [];
  });
  return { ...rules, fields: Object.fromEntries(fields) };
}
