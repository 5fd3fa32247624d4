import { randomBytes } from 'node:crypto';
import { stableJson } from '../../contracts/json.js';
import type { ListRule } from '../../contracts/list-rule.js';
import type { Recipe } from '../../contracts/recipe.js';
import { type Change, describeDifference, type Revision } from '../../contracts/revision.js';
import type { StageData } from '../../contracts/steps.js';
import type { PlaybookSection } from '../induce/playbook.js';
import { basisOf, keyOf, layersOf, reloadLayers, revisionsOf, type Subject } from '../knowledge/in-force.js';
import { diffOf, partsOf } from './diff.js';

export interface Draft extends Change {
  /** A list's rows, rules and paging at once. */
  list?: ListRule;
  stages?: StageData[];
  playbook?: Partial<Record<PlaybookSection, string[]>>;
  /** Why it can be trusted, or why not: a sentence each. */
  evidence: string[];
  /** It is only stored, until a person approves it. */
  doubtful?: boolean;
  /** The recipe that it changes, for the diff. */
  over?: Recipe;
}

/** For each operation. Every layer in force may be tried on a page that none of them fits. */
const MOST_KEPT = { ACTIVE: 12, PROPOSED: 5, ROLLED_BACK: 20, PROMOTED: 20 } as const;

/** Stores a change and announces it. What a person has rolled back comes again only as a proposal. */
export async function revise(subject: Subject, { list, doubtful, over, ...draft }: Draft): Promise<Revision> {
  const { run, source, operation } = subject;
  const { deps } = run;
  const change = { ...draft, ...list };
  const fresh: Revision = deps.credentials.redact({
    ...change,
    id: `rev_${randomBytes(6).toString('hex')}`,
    source: source.name,
    operation: operation.name,
    origin: source.origin,
    basis: basisOf(operation),
    status: doubtful ? 'PROPOSED' : 'ACTIVE',
    at: deps.clock(),
    runId: run.id,
    diff: diffOf(change, operation, await layersOf(subject), over),
  });
  const isSame = (other: Revision): boolean =>
    other.basis === fresh.basis && stableJson(partsOf(other)) === stableJson(partsOf(fresh));
  const isWithin = (other: Revision): boolean =>
    other.basis === fresh.basis &&
    fresh.diff.length > 0 &&
    fresh.diff.every(({ part, after }) => other.diff.some((line) => line.part === part && line.after === after));

  let revision = fresh;
  await revisionsOf(deps).stored.update(keyOf(subject), (history = []) => {
    const undone = history.find((other) => other.status === 'ROLLED_BACK' && (isSame(other) || isWithin(other)));
    revision = undone
      ? {
          ...fresh,
          status: 'PROPOSED',
          evidence: [...fresh.evidence, `It repeats ${undone.id}, which was rolled back.`],
        }
      : fresh;
    const waiting = history.find((other) => other.status === 'PROPOSED' && isSame(other));
    if (revision.status === 'PROPOSED' && waiting) revision = waiting;
    return revision === waiting ? history : trimmed([...history.filter((other) => other !== waiting), revision]);
  });
  reloadLayers(deps);
  if (revision.id === fresh.id) announce(subject, revision);
  return revision;
}

function trimmed(history: Revision[]): Revision[] {
  return history.filter(
    ({ status }, index) => history.slice(index).filter((later) => later.status === status).length <= MOST_KEPT[status],
  );
}

function announce({ run }: Subject, { id, source, operation, cause, status, diff, evidence }: Revision): void {
  const about = { revisionId: id, source, operation, diff: diff.map(describeDifference), evidence };
  if (status === 'PROPOSED') run.emit({ type: 'RevisionProposed', ...about });
  else if (cause === 'repair') run.emit({ type: 'RecipeRepaired', ...about });
  else run.emit({ type: 'RecipeRevised', ...about, cause });
}
