import { randomBytes } from 'node:crypto';
import { stableJson } from '../../contracts/json.js';
import type { ListRule } from '../../contracts/list-rule.js';
import type { Recipe } from '../../contracts/recipe.js';
import { type Change, describeDifference, type Revision } from '../../contracts/revision.js';
import type { StageData } from '../../contracts/steps.js';
import type { PlaybookSection } from '../induce/playbook.js';
import { operationKey } from '../knowledge/shelf.js';
import { isRevision, type StoredLayer } from '../knowledge/stored-layer.js';
import { basisOf } from '../read/lesson.js';
import { type Job, nameOf } from '../run/job.js';
import { diffOf, partsOf, readAlike } from './diff.js';

export interface Draft extends Change {
  /** A list's rows, rules and paging at once. */
  list?: ListRule;
  stages?: StageData[];
  staged?: boolean;
  answer?: string;
  playbook?: Partial<Record<PlaybookSection, string[]>>;
  /** Why it can be trusted, or why not: a sentence each. */
  evidence: string[];
  /** It is only stored, until a person approves it. */
  doubtful?: boolean;
  /** The recipe that it changes, for the diff. */
  over?: Recipe;
}

/** For each operation. Every layer in force may be tried on a page that none of them fits. */
const MOST_ACTIVE = 50;

/** Stores a change and announces it. What a person has rolled back comes again only as a proposal. */
export async function revise(job: Job, { list, doubtful, over, ...draft }: Draft): Promise<Revision> {
  const { run, source, operation } = job;
  const { deps } = run;
  const change = { ...draft, ...list };
  const fresh: Revision = deps.credentials.redact({
    ...change,
    id: source.name && `rev_${randomBytes(6).toString('hex')}`,
    source: source.name,
    operation: operation.name,
    origin: source.origin,
    basis: basisOf(operation),
    status: doubtful ? 'PROPOSED' : 'ACTIVE',
    at: deps.clock(),
    runId: run.id,
    diff: diffOf(change, operation, (await deps.knowledge.layers.inForce(job)).layers, over),
  });
  const isSame = (other: Revision): boolean =>
    other.basis === fresh.basis && stableJson(partsOf(other)) === stableJson(partsOf(fresh));
  const isWithin = (other: Revision): boolean =>
    other.basis === fresh.basis &&
    fresh.diff.length > 0 &&
    fresh.diff.every(({ part, after }) =>
      other.diff.some((line) => line.part === part && (line.after === after || readAlike(part, fresh, other))),
    );

  let revision = fresh;
  let retired: Revision | undefined;
  await deps.knowledge.layers.update(operationKey(job), (layers) => {
    const history = layers.filter(isRevision);
    // An answer is a decision of its own, whatever was rolled back before.
    const undone = history.find(
      (other) => !fresh.answers && other.status === 'ROLLED_BACK' && (isSame(other) || isWithin(other)),
    );
    const evidence = [...fresh.evidence, `It repeats ${undone?.id}, which was rolled back.`];
    revision = undone ? { ...fresh, status: 'PROPOSED', evidence } : fresh;
    const waiting = history.find((other) => other.status === 'PROPOSED' && isSame(other));
    if (revision.status === 'PROPOSED' && waiting) revision = waiting;
    if (revision === waiting) return layers;
    const active = [...history, revision].filter(({ status, basis }) => status === 'ACTIVE' && basis === fresh.basis);
    retired = active.length > MOST_ACTIVE ? active.find(({ answer }) => !answer) : undefined;
    const kept = layers.filter((layer) => layer !== waiting);
    return [
      ...kept.map((layer): StoredLayer => (retired && layer === retired ? { ...retired, status: 'RETIRED' } : layer)),
      revision,
    ];
  });
  if (revision.id && revision.id === fresh.id) announce(job, revision);
  if (retired?.id) {
    const message = `${nameOf(job)} has ${MOST_ACTIVE} revisions in force, so the oldest, ${retired.id}, is retired. To keep them all, run: sitegraph promote ${source.name}`;
    run.warn({ code: 'REVISION_RETIRED', message });
  }
  return revision;
}

function announce({ run }: Job, { id, source, operation, cause, status, diff, evidence }: Revision): void {
  const about = { revisionId: id, source, operation, diff: diff.map(describeDifference), evidence };
  if (status === 'PROPOSED') run.emit({ type: 'RevisionProposed', ...about });
  else if (cause === 'repair') run.emit({ type: 'RecipeRepaired', ...about });
  else run.emit({ type: 'RecipeRevised', ...about, cause });
}
