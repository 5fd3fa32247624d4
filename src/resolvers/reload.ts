import type { Services } from '../contracts/services.js';
import type { LoadProblem, Source } from '../contracts/source.js';

export interface Reloaded {
  /** The names of sources. */
  added: string[];
  changed: string[];
  unchanged: string[];
  removed: string[];
  workflows: string[];
  ignored: readonly LoadProblem[];
  problems: readonly LoadProblem[];
}

/** Loads the site folders again, and says what came of it. */
export async function reloadSites({ catalog, reload }: Services): Promise<Reloaded> {
  const before = catalog.sources;
  await reload();
  const { sources, workflows, problems, ignored = [] } = catalog;
  const namesOf = (test: (source: Source, old?: Source) => boolean): string[] =>
    [...sources].flatMap(([name, source]) => (test(source, before.get(name)) ? name : []));
  return {
    added: namesOf((_, old) => !old),
    changed: namesOf(({ edition }, old) => old !== undefined && old.edition !== edition),
    unchanged: namesOf(({ edition }, old) => old !== undefined && old.edition === edition),
    removed: [...before.keys()].filter((name) => !sources.has(name)),
    workflows: [...workflows.keys()],
    ignored,
    problems,
  };
}
