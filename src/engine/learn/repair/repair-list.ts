import type { Field } from '../../../contracts/field.js';
import { filterEntries } from '../../../contracts/json.js';
import type { ListRule, Paging } from '../../../contracts/list-rule.js';
import { valuesOf } from '../../../contracts/reading.js';
import type { Rules } from '../../../contracts/rule.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { type Healed, heal } from '../../induce/heal.js';
import { induceList } from '../../induce/list/induce-list.js';
import { learnedList } from '../../induce/threaded.js';
import { shows } from '../../knowledge/memory.js';
import type { Pages } from '../../reach/pages.js';
import type { Plan } from '../../reach/plan.js';
import { planSteps } from '../../reach/plan-steps.js';
import { describeRows } from '../../read/list/read-list.js';
import { ownPage } from '../../run/job.js';
import { tryOn } from '../examples/list-trials.js';
import { learnPaging } from '../examples/paging.js';
import { type PageRead, pagingOf, rowsRulesOn, rulesOn } from '../memory/page-read.js';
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
} from './decide.js';
import { type Relocated, relocateRows } from './relocate-rows.js';
import type { Revisit } from './revisit.js';
import { PARTS, type Signs } from './sign.js';

const ROWS_LEARNED_FROM = 12;
const SIBLINGS = 30;

/** Finds a list's rows again by the values that they had, then each field within them, then the way to the next page. */
export async function repairList(
  plan: Plan,
  pageRead: PageRead,
  seen: Signs,
  revisits: Revisit[],
  pages: Pages,
): Promise<Repair> {
  const evidence = { pageRead, seen, revisits, before: await keptPage(plan) };
  const { hasMoved, ...repair } = await onPage('relocate', plan, pagesIn(evidence), evidence);
  for (const draft of repair.drafts)
    draft.paging =
      hasMoved && !draft.doubtful
        ? await findPaging(plan, draft as ListRule, pageRead.snapshot, pages, true)
        : pagingOf(plan);
  return repair;
}

export const { WORK, onPage } = planSteps('learn/repair/repair-list', { relocate }, () => true);

/** `hasMoved` says that the rows are other elements than they were. */
function relocate(
  plan: Plan,
  _: Snapshot[],
  { pageRead, seen, revisits, before }: Evidence,
): Repair & { hasMoved?: boolean } {
  const { source, operation } = plan.job;
  const { snapshot } = pageRead;
  const signs = signsOn(seen, revisits);
  const fields = operation.shape.fields.filter(
    ({ name }) => plan.reader.fields.includes(name) || (name === 'url' && operation.shape.key !== undefined),
  );
  const examples = revisits.map((revisit) => ({ snapshot: revisit.pageRead.snapshot, records: revisit.records }));
  const found = relocateRows(plan.job, fields, examples, rowsRulesOn(plan, snapshot));
  if (!found) {
    const wrong = [...seen].filter(([, { kind }]) => kind === 'mislabelled' || kind === 'vanished');
    const doubts = wrong.map(([name, { why }]) => [name, `${why}, and too few remembered rows are left to compare.`]);
    return { drafts: [], doubts: Object.fromEntries(doubts) };
  }

  const old = oldRules(plan, pageRead, keptRules(plan, fields, before));
  const healed = heal({
    fields,
    remembered: found.examples.slice(0, ROWS_LEARNED_FROM),
    rules: old,
    siblings: found.others.slice(0, SIBLINGS),
    settings: source.values,
  });
  const repair = found.isSame
    ? inSameRows(plan, fields, signs, healed, revisits)
    : inNewRows(plan, fields, healed, found, revisits);
  const kept = found.isSame ? unchangedRules(plan, snapshot, signs, repair.doubts) : {};
  const drafts = repair.drafts.map((draft) => {
    const rules = { ...draft.rules, fields: { ...kept, ...draft.rules?.fields } };
    return { ...draft, rendered: snapshot.rendered, rows: found.rule, rules };
  });
  return { ...repair, drafts, hasMoved: !found.isSame };
}

/** The rows still read; only the way on is lost. A new one counts once it has led to other rows. */
export async function repairPaging(plan: Plan, { snapshot, rows }: PageRead, pages: Pages): Promise<Repair> {
  const { source, operation } = plan.job;
  const examples = [{ snapshot, records: rows.slice(0, 3).map(valuesOf) }];
  const { rule } = await learnedList({ fields: operation.shape.fields, examples, settings: source.values });
  const paging = rule && (await findPaging(plan, rule, snapshot, pages, false));
  const evidence = [`paging: it leads from ${snapshot.url} to rows that are not there.`];
  return { doubts: {}, drafts: paging ? [{ cause: 'repair', rendered: snapshot.rendered, paging, evidence }] : [] };
}

/** The selectors that still work stay the author's. */
function inSameRows(plan: Plan, fields: Field[], signs: Signs, healed: Healed, revisits: Revisit[]): Repair {
  const decisions = fields.flatMap((field): [string, Decision][] => {
    const sign = signs.get(field.name) ?? signs.get(PARTS.rows);
    return sign ? [[field.name, decide(plan, field, sign, healed, revisits)]] : [];
  });
  const { taken, overrules, doubts } = sorted(decisions);
  const open = decisions.flatMap(([name]) =>
    taken.includes(name) || !(name in doubts || signs.get(name)?.kind === 'failed') ? [] : name,
  );
  const proposed = Object.keys(rulesFor(healed, open).fields);
  const draft = (names: string[], lost: string[]): Draft => ({
    cause: 'repair',
    rendered: false,
    rules: rulesFor(healed, names),
    overrules: [...overrules, ...Object.keys(doubts)],
    lost,
    evidence: evidenceFor(healed, names, revisits),
  });
  const unproposed = open.filter((name) => !proposed.includes(name));
  const proposals = proposed.length ? [{ ...draft([...taken, ...proposed], unproposed), doubtful: true }] : [];
  return { drafts: [...(taken.length ? [draft(taken, open)] : []), ...proposals], doubts };
}

/** A menu may list the same titles, so new rows must give their identity and half of the fields to be the list. */
function inNewRows({ job }: Plan, fields: Field[], healed: Healed, found: Relocated, revisits: Revisit[]): Repair {
  const { key, template } = job.operation.shape;
  const identity = key && template ? [key, 'url'] : key ? [key] : [];
  const had = fields.filter(({ name }) => !identity.includes(name) && revisits.some((revisit) => shows(revisit, name)));
  const draft = (names: string[]): Draft => ({
    cause: 'repair',
    rendered: false,
    rules: rulesFor(healed, names),
    lost: fields.flatMap(({ name }) => (names.includes(name) || identity.includes(name) || name === 'url' ? [] : name)),
    evidence: [
      `rows: ${describeRows(found.rule)} holds ${found.examples.length} remembered rows.`,
      ...evidenceFor(healed, Object.keys(healed.verdicts), revisits),
    ],
  });
  const repaired = Object.keys(healed.rules.fields);
  const guessed = Object.keys(rulesFor(healed, Object.keys(healed.verdicts)).fields);
  const isIdentified = !identity.length || identity.some((name) => repaired.includes(name));
  const isList =
    isIdentified && repaired.length > 0 && had.filter(({ name }) => repaired.includes(name)).length * 2 >= had.length;
  const proposal = guessed.length > (isList ? repaired.length : 0) ? [{ ...draft(guessed), doubtful: true }] : [];
  return { drafts: isList ? [draft(repaired), ...proposal] : proposal, doubts: {} };
}

/** A list is read by one layer, so a repair carries over the learned rules that nothing speaks against. */
function unchangedRules(plan: Plan, snapshot: Snapshot, signs: Signs, doubts: Repair['doubts']): Rules['fields'] {
  const [newest] = rulesOn(plan, snapshot);
  return filterEntries(
    newest?.rules.fields ?? {},
    (_, name) => !(name in doubts) && signs.get(name)?.kind !== 'failed',
  );
}

function keptRules(plan: Plan, fields: Field[], kept: Evidence['before']): Rules | undefined {
  const { source, operation } = plan.job;
  const examples = kept ? [{ ...kept, records: kept.records.slice(0, 4) }] : [];
  return kept && induceList({ fields, examples, rows: operation.rows, settings: source.values }).rule?.rules;
}

/** With `unproven`, a way that could not be tried will do: a list that ends too soon is the worse fault. */
async function findPaging(
  plan: Plan,
  { rows, rules }: ListRule,
  snapshot: Snapshot,
  pages: Pages,
  unproven: boolean,
): Promise<Paging | undefined> {
  const { source, operation } = plan.job;
  const earlier = pagingOf(plan);
  const own = earlier && !('css' in earlier) ? earlier : undefined;
  if (own && unproven) return own;
  const pagings = (await tryOn('pagings', snapshot, rows)).filter(({ paging }) => paging.kind !== 'scroll');
  const lesson = {
    fields: operation.shape.fields,

    settings: source.values,
    ownPage: (url: string) => ownPage(url, source),
  };
  const sure = unproven ? pagings.find((guess) => guess.sure) : undefined;
  const turned = sure ?? (await learnPaging(pages, lesson, { pagings, examples: [snapshot] }, { rows, rules }));
  return turned && (unproven || 'snapshot' in turned) ? turned.paging : undefined;
}
