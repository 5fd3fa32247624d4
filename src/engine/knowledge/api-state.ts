import type { ApiRecipe } from '../../contracts/api-recipe.js';
import { entryOf } from '../../contracts/entry-of.js';
import type { Failure } from '../../contracts/failure.js';
import type { Visit } from '../induce/api/candidates.js';
import type { Inputs } from '../induce/api/fill.js';
import { shared } from '../run/deps.js';
import { keyOf, layersOf, type Subject } from './in-force.js';

/** The `by` of the cursors that a discovered API makes. */
export const CURSOR = 'discovered';

/** Failures that are the site's own answer about a record, which its page would only repeat less clearly. */
export const siteAnswers = new WeakSet<Failure>();

/** What this process has seen of one operation's API, under one profile. */
export interface ApiState {
  /** The latest browser visits with different inputs, newest first. Their traffic holds secrets, and is never stored. */
  visits: Visit[];
  /** Discoveries in a row that came to nothing, and when the last was tried. */
  misses: number;
  triedAt: number;
  /** Failures of the API in force since it last worked, and when the last was. */
  failures: number;
  failedAt: number;
  /** By field: inputs for which the API had a value. */
  witnesses: Map<string, Inputs>;
  /** The kinds of member that its replies have had. */
  marks: Set<number>;
  /** The keys of the rows that the list's first page last had, by its inputs. */
  rows?: { inputs: string; keys: string[] };
  /** When the page was last visited for its tokens. */
  renewedAt: number;
}

const statesOf = shared(() => new Map<string, ApiState>());

export function apiStateOf(subject: Subject): ApiState {
  const { deps, request } = subject.run;
  return entryOf(statesOf(deps), `${keyOf(subject)} ${subject.operation.contract} ${request.profile ?? ''}`, () => ({
    visits: [],
    misses: 0,
    triedAt: 0,
    failures: 0,
    failedAt: 0,
    witnesses: new Map(),
    marks: new Set(),
    renewedAt: 0,
  }));
}

/** The newest API recipe, and the fields that an audit has taken from it. */
export async function apiInForce(subject: Subject): Promise<{ api?: ApiRecipe; barred: string[] }> {
  const layers = (await layersOf(subject)).filter(({ api }) => api);
  return { api: layers[0]?.api, barred: layers.flatMap(({ overrules = [] }) => overrules) };
}
