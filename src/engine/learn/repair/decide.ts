import { type Field, itemType } from '../../../contracts/field.js';
import type { JsonObject } from '../../../contracts/json.js';
import { valuesOf } from '../../../contracts/reading.js';
import type { Rules } from '../../../contracts/rule.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { compare } from '../../induce/compare.js';
import type { Healed } from '../../induce/heal.js';
import { isValue, shows } from '../../knowledge/memory.js';
import type { Plan } from '../../reach/plan.js';
import { counterpart, type PageRead, rulesOn } from '../memory/page-read.js';
import type { Draft } from '../revise.js';
import type { Revisit } from './revisit.js';
import type { Sign } from './sign.js';

// What the repair of a record and that of a list have in common.

export interface Repair {
  /** To be stored: a repair, a proposal, or both. */
  drafts: Draft[];
  /** By field: why the reading that there is must not be served. */
  doubts: Record<string, string>;
}

/** All that a repair looks at. One message takes it to a thread, so its parts still share their pages there. */
export interface Evidence {
  pageRead: PageRead;
  seen: Map<string, Sign>;
  revisits: Revisit[];
  /** The page from before the change, if one was kept. */
  before?: { snapshot: Snapshot; records: JsonObject[] };
}

export function pagesIn({ pageRead, revisits, before }: Evidence): Snapshot[] {
  return [pageRead, ...revisits.map((revisit) => revisit.pageRead), ...(before ? [before] : [])].map(
    ({ snapshot }) => snapshot,
  );
}

/** What becomes of one field. */
export type Decision = { take: true; overrule: boolean } | { take: false; doubt?: string };

const NUMBERS = ['int', 'number', 'money'];

/** Every learned rule, the newest for each field, over those of a kept page. Their votes can vouch for changed values. */
export function oldRules(plan: Plan, { snapshot }: PageRead, kept: Rules | undefined): Rules | undefined {
  const all = [...rulesOn(plan, snapshot).map(({ rules }) => rules), ...(kept ? [kept] : [])];
  return all[0] && { ...all[0], fields: Object.assign({}, ...all.map(({ fields }) => fields).reverse()) };
}

/** The fields that show a sign on any of the pages: one page may lack what another shows to be broken. */
export function signsOn(signs: Map<string, Sign>, revisits: Revisit[]): Map<string, Sign> {
  const others = revisits.flatMap((revisit) =>
    [...revisit.signs].filter(([name, { kind }]) => kind !== 'vanished' || shows(revisit, name)),
  );
  return new Map([...others, ...signs]);
}

/** Whether the present way of reading still gives a field's remembered values, on half of the records or more. */
export function stillReads(plan: Plan, { name, type }: Field, revisits: Revisit[]): boolean {
  const agreements = revisits.flatMap(({ pageRead, records }) =>
    pageRead.rows.map(valuesOf).flatMap((now) => {
      const before = counterpart(plan, now, records)?.[name];
      return before !== undefined && isValue(before) ? [compare(before, now[name] ?? null, type) === 'same'] : [];
    }),
  );
  return agreements.length > 0 && agreements.filter(Boolean).length * 2 >= agreements.length;
}

/** Whether the present way of reading gives a value for a record that was known to have none. */
function invents(plan: Plan, { name }: Field, revisits: Revisit[]): boolean {
  return revisits.some(({ pageRead, records }) =>
    pageRead.rows.map(valuesOf).some((now) => {
      const before = counterpart(plan, now, records)?.[name];
      return before !== undefined && !isValue(before) && isValue(now[name]);
    }),
  );
}

/** Whether the present way of reading fails only by offering several values. */
function hesitates({ name }: Field, revisits: Revisit[]): boolean {
  const failed = revisits.flatMap(({ pageRead }) =>
    pageRead.rows.flatMap((row) => (row[name]?.state === 'failed' ? row[name] : [])),
  );
  return failed.length > 0 && failed.every(({ choices = [] }) => choices.filter(isValue).length > 1);
}

/** Weighs what healing found for a field against what the present way of reading still gives. */
export function decide(
  plan: Plan,
  field: Field,
  { kind, why }: Sign,
  { verdicts }: Healed,
  revisits: Revisit[],
): Decision {
  const verdict = verdicts[field.name];
  const isRepaired = verdict?.state === 'repaired';
  const reason = verdict?.state === 'doubtful' ? ` ${verdict.reason}` : '';
  const repair: Decision = { take: true, overrule: invents(plan, field, revisits) };
  // The value may be new in one of its places, and stale in the one that still has the remembered value.
  const mayBeNew = NUMBERS.includes(itemType(field.type).kind) || stillReads(plan, field, revisits);
  if (kind === 'failed' && mayBeNew && hesitates(field, revisits)) return { take: false };
  if (kind === 'failed' || kind === 'removed') return isRepaired ? repair : { take: false };
  if (kind === 'vanished') {
    const hasLostIt = revisits.some((revisit) => revisit.signs.has(field.name) && shows(revisit, field.name));
    return isRepaired && hasLostIt ? repair : { take: false, doubt: hasLostIt ? `${why}.${reason}` : undefined };
  }
  if (stillReads(plan, field, revisits)) return kind === 'redesigned' && isRepaired ? repair : { take: false };
  // A selector that matches elsewhere may have a new price, while the old one stays on the page as a comparison.
  const isOpen = kind === 'displaced' && NUMBERS.includes(itemType(field.type).kind);
  if (isRepaired && !isOpen) return { take: true, overrule: true };
  const isContradicted = isRepaired ? verdict.evidence.includes('remembered value') : verdict?.proposal !== undefined;
  const isWeak = kind === 'displaced' || kind === 'redesigned';
  return { take: false, doubt: isWeak && !isContradicted ? undefined : `${why}.${reason}` };
}

/** The rules of these fields, with the template that the pages have now. */
export function rulesFor({ rules, verdicts }: Healed, names: string[]): Rules {
  const entries = names.flatMap((name) => {
    const verdict = verdicts[name];
    const rule = verdict?.state === 'doubtful' ? verdict.proposal : rules.fields[name];
    return rule ? [[name, rule]] : [];
  });
  return { ...rules, fields: Object.fromEntries(entries) };
}

export function evidenceFor({ verdicts }: Healed, names: string[], revisits: Revisit[]): string[] {
  const lines = names.flatMap((name) => {
    const verdict = verdicts[name];
    return verdict ? `${name}: ${verdict.state === 'repaired' ? verdict.evidence : verdict.reason}` : [];
  });
  return [...lines, `Looked at: ${revisits.map(({ pageRead }) => pageRead.snapshot.url).join(', ')}`];
}

/** Parts the decisions into the fields to repair, those of them that overrule, and the doubts. */
export function sorted(
  decisions: [string, Decision][],
): Pick<Repair, 'doubts'> & { taken: string[]; overrules: string[] } {
  const doubts = decisions.flatMap(([name, decision]) =>
    !decision.take && decision.doubt ? [[name, decision.doubt]] : [],
  );
  return {
    taken: decisions.flatMap(([name, { take }]) => (take ? name : [])),
    overrules: decisions.flatMap(([name, decision]) => (decision.take && decision.overrule ? name : [])),
    doubts: Object.fromEntries(doubts),
  };
}
