import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { digest } from '../../contracts/digest.js';
import { describeIssues, explain, failureOf, SitegraphError } from '../../contracts/failure.js';
import { type Change, RevisedFile, Revision } from '../../contracts/revision.js';
import type { Operation, Source } from '../../contracts/source.js';
import type { StageData } from '../../contracts/steps.js';
import { collection } from '../../store/collection.js';
import { memoize } from '../page/memoize.js';
import { type FullDeps, shared } from '../run/deps.js';
import type { Job } from '../run/job.js';

/** One operation, at work in one run. A Job is one. */
export type Subject = Pick<Job, 'run' | 'source' | 'operation'>;

/** A change that applies. One from a file has no id. */
export type Layer = Change & Partial<Pick<Revision, 'id' | 'stages'>>;

/** Another process may repair, roll back or promote. This is how soon it is noticed. */
const RELOAD_MS = 2000;

interface Loaded {
  at: number;
  layers: Promise<Layer[]>;
}

/** Each operation's revisions are one document, oldest first, so that a change to them is atomic. */
export const revisionsOf = shared(({ store }) => ({
  stored: collection(store.records, { name: 'revisions', schema: z.array(Revision) }),
  loaded: new Map<string, Loaded>(),
}));

export function historyKey({ source, operation, origin }: Pick<Revision, 'source' | 'operation' | 'origin'>): string {
  return `${source}/${operation}/${origin}`;
}

export function keyOf({ source, operation }: Omit<Subject, 'run'>): string {
  return historyKey({ source: source.name, operation: operation.name, origin: source.origin });
}

/** How the author has said to read an operation. Fields may come and go. It leaves the origin out, so that a promoted change serves a mirror too. */
export const basisOf = memoize(({ read, rows, next, url, examples, objective }: Operation): string => {
  const written = JSON.stringify({ read, rows, next, url, examples, objective });
  return digest(JSON.parse(written.replace(/https?:\/\/[^/"\\]+/g, '')), 12);
});

/** The changes that apply to an operation, newest first: the store's, then the promoted ones. */
export function layersOf(subject: Subject): Promise<Layer[]> {
  const { deps } = subject.run;
  const { loaded } = revisionsOf(deps);
  const key = `${keyOf(subject)} ${basisOf(subject.operation)}`;
  const known = loaded.get(key);
  if (known && deps.clock() - known.at < RELOAD_MS) return known.layers;
  const layers = load(subject);
  loaded.set(key, { at: deps.clock(), layers });
  layers.catch(() => loaded.delete(key));
  return layers;
}

/** Makes the next read look in the store again. */
export function reloadLayers(deps: FullDeps): void {
  revisionsOf(deps).loaded.clear();
}

/** The stages that an agent or a recording last taught, until they are promoted to files. */
export async function learnedStages(subject: Subject): Promise<StageData[]> {
  return (await layersOf(subject)).find(({ stages }) => stages)?.stages ?? [];
}

async function load(subject: Subject): Promise<Layer[]> {
  const { run, source, operation } = subject;
  const basis = basisOf(operation);
  const [history = [], file] = await Promise.all([
    revisionsOf(run.deps).stored.get(keyOf(subject)),
    // The selectors and the recipe may well do without it.
    revisedFile(source, operation).catch((error) =>
      run.warn({ code: 'STALE_RECIPE', message: explain(failureOf(error)) }),
    ),
  ]);
  if (file && file.basis !== basis) {
    const message = `${revisedPath(operation)} of ${source.name} was made for other selectors or examples, and is not used.`;
    run.warn({ code: 'STALE_RECIPE', message });
  }
  const active = history.filter((revision) => revision.status === 'ACTIVE' && revision.basis === basis);
  return [...(file?.basis === basis ? file.changes : []), ...active].reverse();
}

export function revisedPath({ name }: Operation): string {
  return join('recipes', `${name}.revised.json`);
}

/** The operation's promoted changes, up to date or not. Throws UNREADABLE for a damaged file. */
export async function revisedFile({ folder }: Source, operation: Operation): Promise<RevisedFile | undefined> {
  if (!folder) return undefined;
  const path = join(folder, revisedPath(operation));
  try {
    return RevisedFile.parse(JSON.parse((await readFile(path, 'utf8')).replace(/^\uFEFF/, '')));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    const cause = error instanceof z.ZodError ? describeIssues(error) : failureOf(error).message;
    throw new SitegraphError('UNREADABLE', `${path} cannot be used (${cause}).`, {
      hint: 'Restore it or delete it. If a newer Sitegraph wrote it, upgrade.',
    });
  }
}
