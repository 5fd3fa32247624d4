import { type Failure, failureOf, SitegraphError } from '../../../contracts/failure.js';
import type { JsonObject } from '../../../contracts/json.js';
import type { Recipe } from '../../../contracts/recipe.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Problem } from '../../induce/induce.js';

/** What came of learning one operation. */
export interface Learned {
  recipe: Omit<Recipe, 'version' | 'operation' | 'lesson'>;
  /** What a person should know about rules that were kept. */
  doubts: Failure[];
  /** The pages that it was learned and verified on, each with the records that were read there. */
  pages: { snapshot: Snapshot; records: JsonObject[] }[];
  /** The browser might have shown more, and could not be used. */
  wantsBrowser?: boolean;
}

export function faultsIn(problems: Problem[]): Failure[] {
  return problems.filter(({ kind }) => kind !== 'ambiguous').map(({ field, failure }) => ({ ...failure, field }));
}

export function doubtsIn(problems: Problem[]): Failure[] {
  return problems.filter(({ kind }) => kind === 'ambiguous').map(({ field, failure }) => ({ ...failure, field }));
}

/** On an empty shell the missing browser is the cause; on a page with content, only a possible one. */
export function blamed(faults: Failure[], obstacle: Failure | undefined, isShell: boolean): Failure[] {
  if (!obstacle) return faults;
  if (isShell) return faults.map(({ field }) => ({ ...obstacle, field }));
  return faults.map((fault) => ({
    ...fault,
    message: `${fault.message} The rendered page was not tried (${obstacle.code}).`,
    hint: `Its scripts may add the value. ${obstacle.hint ?? obstacle.message}`,
  }));
}

/** The examples' pages. One that is gone is passed over, unless all are: that is no proof that a record is missing. */
export async function examplePages<Example extends { url?: string; snapshot?: Snapshot }>(
  examples: Example[],
  get: (url: string, example: Example) => Promise<Snapshot>,
): Promise<(Example & { snapshot: Snapshot })[]> {
  const pages = await Promise.all(
    examples.map(async (example) => {
      try {
        const snapshot = example.snapshot ?? (example.url === undefined ? undefined : await get(example.url, example));
        return snapshot ? [{ ...example, snapshot }] : [];
      } catch (error) {
        if (failureOf(error).code !== 'NOT_FOUND') throw error;
        return [];
      }
    }),
  );
  if (pages.flat().length || !examples.length) return pages.flat();
  throw new SitegraphError('NOT_LEARNED', `the example page ${examples[0]?.url} was not found.`, {
    hint: 'Give an example from a page that exists.',
  });
}
