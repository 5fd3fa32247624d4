import { SitegraphError } from '../../contracts/failure.js';
import type { RevisionFilter } from '../../contracts/knowledge.js';
import type { Revision, RevisionStatus } from '../../contracts/revision.js';
import { createGenerations } from '../../store/generations.js';
import type { FullDeps } from '../run/deps.js';
import { historyKey, reloadLayers, revisionsOf } from './in-force.js';
import { forgetSince } from './memory.js';

/** Newest first. */
export async function listRevisions(deps: FullDeps, { source, origin, status }: RevisionFilter): Promise<Revision[]> {
  const histories = await revisionsOf(deps).stored.list({ prefix: source && `${source}/` });
  const isWanted = (revision: Revision): boolean =>
    (status ?? revision.status) === revision.status &&
    (origin === undefined || new URL(origin).origin === new URL(revision.origin).origin);
  return histories
    .flatMap(({ value }) => value.toReversed())
    .filter(isWanted)
    .sort((a, b) => b.at - a.at);
}

/** Puts a proposal in force, or a revision that was rolled back. */
export async function approveRevision(deps: FullDeps, id: string): Promise<Revision> {
  return decide(deps, await findRevision(deps, id), 'ACTIVE');
}

/** Takes a revision out of force, or turns a proposal down. What it read is no longer believed. */
export async function rollBackRevision(deps: FullDeps, id: string): Promise<Revision> {
  const revision = await findRevision(deps, id);
  if (revision.status === 'ACTIVE') await forgetSince(deps, revision);
  return decide(deps, revision, 'ROLLED_BACK');
}

async function findRevision(deps: FullDeps, id: string): Promise<Revision> {
  const revision = (await listRevisions(deps, {})).find((each) => each.id === id);
  if (!revision) {
    throw new SitegraphError('NOT_FOUND', `There is no revision "${id}".`, {
      hint: 'List them with: sitegraph revisions',
    });
  }
  if (revision.status === 'PROMOTED') {
    throw new SitegraphError('BAD_INPUT', `${id} was promoted, and is now in the folder of ${revision.source}.`, {
      hint: `Change or delete recipes/${revision.operation}.revised.json there.`,
    });
  }
  return revision;
}

async function decide(deps: FullDeps, revision: Revision, status: RevisionStatus): Promise<Revision> {
  if (revision.status === status) return revision;
  const decided = await setStatus(deps, revision, status);
  await createGenerations(deps.store.records).advance(revision.source);
  return decided;
}

/** One that comes into force becomes the top layer. */
export async function setStatus(deps: FullDeps, revision: Revision, status: RevisionStatus): Promise<Revision> {
  const changed = { ...revision, status };
  await revisionsOf(deps).stored.update(historyKey(revision), (history = []) =>
    status === 'ACTIVE'
      ? [...history.filter(({ id }) => id !== revision.id), changed]
      : history.map((each) => (each.id === revision.id ? changed : each)),
  );
  reloadLayers(deps);
  return changed;
}
