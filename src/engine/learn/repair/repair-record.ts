import type { Field } from '../../../contracts/field.js';
import type { Rules } from '../../../contracts/rule.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { heal } from '../../induce/heal.js';
import { induce } from '../../induce/induce.js';
import type { Plan } from '../../reach/plan.js';
import { planSteps } from '../../reach/plan-steps.js';
import { readRules } from '../../read/rules/read-rules.js';
import type { PageRead } from '../memory/page-read.js';
import { keptPage } from '../memory/remember.js';
import type { Draft } from '../revise.js';
import {
  type Decision,
  decide,
  type Evidence,
  evidenceFor,
  oldRules,
  pagesIn,
  type Repair,
  rulesFor,
  signsOn,
  sorted,
  stillReads,
} from './decide.js';
import type { Revisit } from './revisit.js';
import type { Signs } from './sign.js';

/** Finds a record's fields again, from the values that remembered pages had. */
export async function repairRecord(plan: Plan, pageRead: PageRead, seen: Signs, revisits: Revisit[]): Promise<Repair> {
  const evidence = { pageRead, seen, revisits, before: await keptPage(plan) };
  return onPage('relocate', plan, pagesIn(evidence), evidence);
}

export const { WORK, onPage } = planSteps('learn/repair/repair-record', { relocate }, () => true);

function relocate(plan: Plan, _: Snapshot[], { pageRead, seen, revisits, before }: Evidence): Repair {
  const { source, operation } = plan.job;
  const fields = operation.shape.fields.filter(({ name }) => plan.reader.fields.includes(name));
  const kept = keptRules(plan, before);
  if (!revisits.length) return byWitnesses(plan, pageRead, seen, kept);

  const healed = heal({
    fields,
    remembered: revisits.map(({ pageRead: { snapshot }, records: [values = {}] }) => ({ scope: { snapshot }, values })),
    rules: oldRules(plan, pageRead, kept),
    siblings: revisits.some((revisit) => revisit.pageRead === pageRead) ? [] : [{ snapshot: pageRead.snapshot }],
    settings: source.values,
  });
  const signs = signsOn(seen, revisits);
  const decisions = fields.flatMap((field): [string, Decision][] => {
    const sign = signs.get(field.name);
    return sign ? [[field.name, decide(plan, field, sign, healed, revisits)]] : [];
  });
  const { taken, overrules, doubts } = sorted(decisions);
  const isOpen = (field: Field): boolean =>
    signs.has(field.name) && !taken.includes(field.name) && !stillReads(plan, field, revisits);
  const open = fields.filter(isOpen).map(({ name }) => name);
  const proposed = Object.keys(rulesFor(healed, open).fields);
  const draft = (names: string[]): Draft => ({
    cause: 'repair',
    rendered: pageRead.snapshot.rendered,
    rules: rulesFor(healed, names),
    evidence: evidenceFor(healed, names, revisits),
  });
  return {
    doubts,
    drafts: [
      ...(taken.length ? [{ ...draft(taken), ...(overrules.length > 0 && { overrules }) }] : []),
      ...(proposed.length
        ? [{ ...draft(proposed), overrules: proposed.filter((name) => name in doubts), doubtful: true }]
        : []),
    ],
  };
}

/** The rules that a page from before the change teaches, for the fields that have only a hand-written selector. */
function keptRules(plan: Plan, kept: Evidence['before']): Rules | undefined {
  const { source, operation } = plan.job;
  const examples = kept ? [{ scope: { snapshot: kept.snapshot }, values: kept.records[0] ?? {} }] : [];
  return kept && induce({ fields: operation.shape.fields, examples, settings: source.values }).rules;
}

/** With every remembered page gone, the labels and metadata of the kept one may still agree on a value. */
function byWitnesses(
  { job: { source, operation } }: Plan,
  { snapshot }: PageRead,
  signs: Signs,
  kept: Rules | undefined,
): Repair {
  const gone = [...signs].filter(([, { kind }]) => kind === 'vanished' || kind === 'mislabelled');
  const doubts = Object.fromEntries(
    gone.map(([name, { why }]) => [name, `${why}, and no remembered page is left to compare.`]),
  );
  if (!kept) return { drafts: [], doubts };
  // A landmark that no page has makes the rules vote as they do on a changed template, with witnesses.
  const changed = { ...kept, template: { ...kept.template, landmarks: [':not(*)'] } };
  const readings = readRules(changed, operation.shape.fields, { snapshot }, source.values);
  const found = Object.entries(kept.fields).filter(([name]) => {
    const reading = readings[name];
    return signs.get(name)?.kind === 'failed' && reading?.state === 'found' && !reading.warning;
  });
  const evidence = [`No remembered page is left. The labels and metadata of an earlier page agree on ${snapshot.url}.`];
  const rules = { ...changed, fields: Object.fromEntries(found) };
  return { doubts, drafts: found.length ? [{ cause: 'repair', rendered: snapshot.rendered, rules, evidence }] : [] };
}
