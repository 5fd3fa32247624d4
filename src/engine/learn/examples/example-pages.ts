import { failureOf, SitegraphError } from '../../../contracts/failure.js';
import type { Snapshot } from '../../../contracts/snapshot.js';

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
