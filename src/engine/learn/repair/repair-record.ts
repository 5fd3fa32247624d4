import type { Rules } from '../../../contracts/rule.js';
import { heal } from '../../induce/heal.js';
import { induce } from '../../induce/induce.js';
import { specimenOf } from '../../knowledge/specimen.js';
import { readRules } from '../../read/rules/read-rules.js';
import type { Draft } from '../revise.js';
import {
  type Decision,
  decide,
  evidenceFor,
  oldRules,
  type Repair,
  rulesFor,
  signsOn,
  sorted,
  stillReads,
} from './repair.js';
import type { Revisit } from './revisit.js';
import type { Sight, Watch } from './sight.js';
import type { Signs } from './signs.js';

/** Finds a record's fields again, from the values that remembered pages had. */
export async function repairRecord(watch: Watch, sight: Sight, seen: Signs, revisits: Revisit[]): Promise<Repair> {
  const { source, operation } = watch.job;
  const fields = operation.shape.fields.filter(({ name }) => watch.reader.fields.includes(name));
  const kept = await keptRules(watch);
  if (!revisits.length) return byWitnesses(watch, sight, seen, kept);

  const healed = heal({
    fields,
    remembered: revisits.map(({ sight: { snapshot }, records: [values = {}] }) => ({ scope: { snapshot }, values })),
    rules: oldRules(watch, sight, kept),
    siblings: revisits.some((revisit) => revisit.sight === sight) ? [] : [{ snapshot: sight.snapshot }],
    settings: source.values,
  });
  const signs = signsOn(seen, revisits);
  const decisions = fields.flatMap((field): [string, Decision][] => {
    const sign = signs.get(field.name);
    return sign ? [[field.name, decide(watch, field, sign, healed, revisits)]] : [];
  });
  const { taken, overrules, doubts } = sorted(decisions);
  const open = fields.filter(
    (field) => signs.has(field.name) && !taken.includes(field.name) && !stillReads(watch, field, revisits),
  );
  const proposed = Object.keys(
    rulesFor(
      healed,
      open.map(({ name }) => name),
    ).fields,
  );
  const draft = (names: string[]): Draft => ({
    cause: 'repair',
    rendered: sight.snapshot.rendered,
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
async function keptRules(watch: Watch): Promise<Rules | undefined> {
  const { source, operation } = watch.job;
  const specimen = await specimenOf(watch);
  const examples = specimen ? [{ scope: { snapshot: specimen.snapshot }, values: specimen.records[0] ?? {} }] : [];
  return specimen && induce({ fields: operation.shape.fields, examples, settings: source.values }).rules;
}

/** With every remembered page gone, the labels and metadata of the kept one may still agree on a value. */
function byWitnesses(
  { job: { source, operation } }: Watch,
  { snapshot }: Sight,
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
