import { basename } from 'node:path';
import { failureOf } from '../contracts/failure.js';
import type { Catalog, LoadProblem, Operation, Source } from '../contracts/source.js';
import { PACKAGE_SITES } from './built-in.js';
import { namesOfOperation, stagesIn } from './load-stages.js';

/** The stage files that do not load, and those that name an operation which no source or workflow has. */
export async function stageProblems(catalog: Catalog): Promise<LoadProblem[]> {
  const sources = [...catalog.sources.values()];
  const workflows = [...catalog.workflows.keys()];
  const operationsOf = (source: Source): Operation[] => Object.values({ ...source.mutations, ...source.operations });
  const known = new Set([
    ...workflows,
    ...sources.flatMap((source) => operationsOf(source).flatMap((operation) => namesOfOperation(source, operation))),
  ]);
  const problems: LoadProblem[] = [];
  for (const folder of catalog.folders.values()) {
    if (folder.startsWith(PACKAGE_SITES)) continue;
    const source = sources.find((each) => each.folder === folder);
    const report = (file: string, message: string): number => problems.push({ file, source: source?.name, message });
    const stages = await stagesIn(catalog, folder).catch(
      (error) => void report(basename(folder), failureOf(error).message),
    );
    // What a file that did not load would have defined is not known.
    if (catalog.problems.length) continue;
    const choices = [...(source ? operationsOf(source).map(({ name }) => name) : []), ...workflows];
    for (const { file, for: served = [] } of stages ?? []) {
      for (const name of [served].flat().filter((each) => !known.has(each))) {
        const hint = choices.length
          ? `Choose from ${[...new Set(choices)].join(', ')}.`
          : 'Correct it, or leave it out.';
        report(file, `It is for "${name}", which is no operation or workflow, so it never runs. ${hint}`);
      }
    }
  }
  return problems;
}
