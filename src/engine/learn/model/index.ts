import type { ListRule } from '../../../contracts/list-rule.js';
import type { Readings } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { AgentSteps } from '../../assist/guide.js';
import { playbookPatchOf } from '../../assist/playbook-lines.js';
import { objectiveOf } from '../../assist/question.js';
import { operationKey } from '../../knowledge/shelf.js';
import { type Job, nameOf } from '../../run/job.js';
import { revise } from '../revise.js';
import { rulesFromAnswers } from './record-rules.js';

/** What a model or an agent did for one job. Nothing of it is kept until the job's result has been accepted. */
export interface ModelWork {
  /** The page that the values are on. */
  snapshot: Snapshot;
  /** A record's values, and how many pages must bear a rule out. */
  answers?: { readings: Readings; pagesNeeded: 1 | 2 };
  /** A rule that gives the model's very rows. */
  list?: ListRule;
  steps?: AgentSteps;
}

const MOST_CHOICES = 24;

/** Makes a revision of a model's work, so that the next job needs no model. */
export async function learnFromModel(job: Job, { snapshot, answers, list, steps }: ModelWork): Promise<void> {
  const { run, operation } = job;
  const { locks, knowledge, model } = run.deps;
  if (run.request.learn === false) return;
  const rules =
    answers &&
    (await locks.hold(`samples/${operationKey(job)}`, () =>
      rulesFromAnswers(job, snapshot, answers.readings, answers.pagesNeeded),
    ));
  const { stages, objection, choices = [], notes } = steps ?? {};
  if (notes) await knowledge.layers.note(job, () => notes);
  if (notes?.unproven) {
    const message = `${nameOf(job)} will need the agent once more, to check its steps on another input.`;
    run.warn({ code: 'UNPROVEN', message });
  }
  if (choices.length)
    await knowledge.layers.note(job, (known) => ({ choices: [...choices, ...known.choices].slice(0, MOST_CHOICES) }));
  if (objection)
    run.warn({ code: 'NOT_LEARNED', message: `${nameOf(job)} will need the agent again, since ${objection}.` });

  const { staged, rendered, url } = snapshot;
  if (steps && stages) {
    const playbook = playbookPatchOf(operation.name, objectiveOf(job), stages).lines;
    const evidence = [steps.evidence];
    await revise(job, { cause: 'agent', rendered: true, staged, rules, list, stages, playbook, evidence });
  }
  if ((rules || list) && !(stages && staged)) {
    const evidence = [`The rules give the values that ${model?.name} read on ${url}.`];
    await revise(job, { cause: 'model', rendered, staged, rules, list, evidence });
  }
}
