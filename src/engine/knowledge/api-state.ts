import type { ApiRecipe } from '../../contracts/api-recipe.js';
import type { Layer } from '../../contracts/revision.js';
import type { Visit } from '../induce/api/candidates.js';
import type { Inputs } from '../induce/api/fill.js';
import { Backoff } from './backoff.js';

/** What this process has seen of the API behind one operation's page, under one profile. None of it is stored. */
export interface ApiState {
  /** The latest browser visits with different inputs, newest first. Their traffic holds secrets. */
  visits: Visit[];
  discoveries: Backoff;
  /** Why the last discovery did or did not adopt an API. */
  verdict?: string;
  /** Counts the failures of the API in force since it last worked. */
  calls: Backoff;
  /** By field: inputs for which the API had a value. */
  witnesses: Map<string, Inputs>;
  /** The kinds of member that its replies have had. */
  marks: Set<number>;
  /** The keys of the rows that the list's first page last had, by its inputs. */
  rows?: { inputs: string; keys: string[] };
  /** When the page was last visited for its tokens, by `performance.now()`. */
  renewedAt: number;
}

export function newApiState(clock: () => number): ApiState {
  const [discoveries, calls] = [new Backoff('discovery', clock), new Backoff('api', clock)];
  return { visits: [], discoveries, calls, witnesses: new Map(), marks: new Set(), renewedAt: 0 };
}

/** The newest API recipe, and the fields that an audit has taken from it. */
export function apiIn(layers: Layer[]): { api?: ApiRecipe; barred: string[] } {
  const withApi = layers.filter(({ api }) => api);
  return { api: withApi[0]?.api, barred: withApi.flatMap(({ overrules = [] }) => overrules) };
}
