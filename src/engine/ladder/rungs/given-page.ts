import { FAILURES, type Failure } from '../../../contracts/failure.js';
import type { Field } from '../../../contracts/field.js';
import type { Reading, Readings } from '../../../contracts/reading.js';
import { ruledFields } from '../../../contracts/recipe.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { matchSchema } from '../../induce/match-schema.js';
import { type Extraction, readExtraction } from '../../learn/examples/extraction.js';
import { recall } from '../../learn/model/recall.js';
import { threadedIfHeavy } from '../../page/threads/pool.js';
import { cheapestPage } from '../../reach/cheapest-page.js';
import type { Pages } from '../../reach/pages.js';
import type { Plan } from '../../reach/plan.js';
import { heldToSchema } from '../../read/schema.js';
import type { Run } from '../../run/run.js';
import { allFailed } from './page.js';
import { type Ladder, type Rung, seenOn } from './rung.js';

/** What a caller's examples taught, and the way to their site. */
export interface Taught {
  extraction: Extraction;
  pages: Pages;
}

export const WORK = {
  /** A field that the examples speak of is theirs alone: a like name on the page may mean something else. */
  read(snapshot: Snapshot, fields: Field[], late: string[], extraction?: Extraction, asRendered = false): Readings {
    const page = asRendered ? { ...snapshot, rendered: true } : snapshot;
    const byExamples = extraction ? readExtraction(extraction, fields, page) : {};
    const others = fields.filter(({ name }) => !byExamples[name] && !late.includes(name));
    return { ...matchSchema(others, { snapshot }), ...byExamples };
  },
  byExamples: (snapshot: Snapshot, fields: Field[], extraction: Extraction): Readings =>
    readExtraction(extraction, fields, snapshot),
};
const onPage = threadedIfHeavy('ladder/rungs/given-page', WORK, 'recipe');

/** The rungs for a page that is already in hand. A caller's own HTML, if `supplied`, is all there is to see. */
export function givenPageLadder(snapshot: Snapshot, supplied: boolean, taught?: Taught): Ladder {
  const recipe = taught?.extraction.recipe;
  // The fields that were learned on the rendered page alone.
  const onStatic = recipe?.reach.tier === 'HTML' ? recipe.rules.fields : {};
  const late =
    !recipe || supplied || snapshot.rendered ? [] : ruledFields(recipe).filter((name) => !(name in onStatic));

  const inHand: Rung = {
    // It fetches nothing, so no policy rules it out.
    tier: 'API',
    applies: () => true,
    async read(plan) {
      const { fields } = plan.job.operation.shape;
      const isForRendered = supplied && (recipe?.rendered || recipe?.reach.tier === 'BROWSER');
      const found = await onPage('read', snapshot, fields, late, taught?.extraction, Boolean(isForRendered));
      const read = heldToSchema(plan.job.operation.shape, found, snapshot.url);
      return seenOn(snapshot, {
        rows: [await withRecalled(plan, snapshot, read, late)],
        tier: snapshot.rendered ? 'BROWSER' : 'HTML',
      });
    },
  };
  const rendered: Rung = {
    tier: 'BROWSER',
    applies: (_, { fields }) => late.some((name) => fields.includes(name)),
    async read({ job }) {
      const { extraction, pages } = taught as Taught;
      const get = async (inBrowser: boolean): Promise<Snapshot> =>
        inBrowser ? pages.get(snapshot.url, true) : snapshot;
      const { last, obstacle } = await cheapestPage(get, () => true);
      const readings = obstacle
        ? allFailed(late, obstacle)
        : await onPage('byExamples', last, job.operation.shape.fields, extraction);
      // The model is asked about the page that the caller named, and not this one.
      return { ...seenOn(last, { rows: [readings] }), snapshot: undefined };
    },
  };
  const byModel: Rung = {
    tier: 'MODEL',
    applies: ({ job }) => job.run.deps.model !== undefined,
    read: async (plan, { fields }, turns) =>
      (await import('./model-read.js')).readByModel(plan, snapshot, fields, turns),
  };
  return { rungs: [inHand, rendered, byModel], recipe };
}

/** Fills in what a model's earlier answers taught. Where no model will be asked, it says why a field has no value. */
async function withRecalled(plan: Plan, snapshot: Snapshot, read: Readings, late: string[]): Promise<Readings> {
  const { run, operation } = plan.job;
  const isOpen = ({ name }: Field): boolean => {
    const reading = read[name];
    return reading ? reading.state === 'failed' && FAILURES[reading.failure.code].climb : !late.includes(name);
  };
  const open = operation.shape.fields.filter(isOpen);
  const recalled = open.length ? await recall(plan, snapshot) : {};
  const asksModel = run.deps.model !== undefined && run.allows('MODEL');
  const readings = { ...read };
  for (const field of open) {
    const reading = recalled[field.name] ?? read[field.name] ?? (asksModel ? undefined : unread(run, field));
    if (reading) readings[field.name] = reading;
  }
  return readings;
}

function unread(run: Run, { name, inferred }: Field): Reading {
  const cause = inferred ? `Only a model can judge ${name}` : `No example, structured data or label gives ${name}`;
  const failure: Failure = run.deps.model
    ? { code: 'BUDGET', message: `${cause}, and the policy allows no model.`, hint: 'Raise maxTier.' }
    : {
        code: 'NO_MODEL',
        message: `${cause}, and no model is named.`,
        hint: 'Give an example that has it, or name a model with --model.',
      };
  return { state: 'failed', failure };
}
