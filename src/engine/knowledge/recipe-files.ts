import { join } from 'node:path';
import type { Answer } from '../../contracts/doubt.js';
import { explain, failureOf, type Warning } from '../../contracts/failure.js';
import { Recipe } from '../../contracts/recipe.js';
import { type Change, RevisedFile } from '../../contracts/revision.js';
import type { Operation, Source, Subject } from '../../contracts/source.js';
import { basisOf, isCurrent, learnsFromExamples } from '../read/lesson.js';
import { answerWritten, EXAMPLES_FILE, examplesFile } from './examples-file.js';
import { fileIn } from './site-file.js';

export function recipePath(operation: Pick<Operation, 'name'>): string {
  return join('recipes', `${operation.name}.json`);
}

export function revisedPath({ name }: Operation): string {
  return join('recipes', `${name}.revised.json`);
}

/** The recipe in the site's folder, up to date or not. Throws UNREADABLE for a damaged one. */
export function recipeInFolder(source: Source, operation: Operation): Promise<Recipe | undefined> {
  return fileIn(source, recipePath(operation), Recipe, 'a recipe');
}

/** The same for the operation's promoted changes. */
export function revisedFile(source: Source, operation: Operation): Promise<RevisedFile | undefined> {
  return fileIn(source, revisedPath(operation), RevisedFile, 'a list of changes');
}

/** What a site's folder has for an operation. A file that cannot be used is worth a warning, not a failure. */
export async function filedFor({
  source,
  operation,
}: Subject): Promise<{ recipe?: Recipe; changes: Change[]; answers: Answer[]; warnings: Warning[] }> {
  const warnings: Warning[] = [];
  const warn = (message: string): undefined => void warnings.push({ code: 'STALE_RECIPE', message });
  const unreadable =
    (path: string) =>
    (error: unknown): undefined =>
      warn(`${path} cannot be used. ${explain(failureOf(error))}`);
  let recipe = learnsFromExamples(source, operation)
    ? await recipeInFolder(source, operation).catch(unreadable(recipePath(operation)))
    : undefined;
  if (recipe && !isCurrent(recipe, { source, operation })) {
    recipe = warn(
      `${recipePath(operation)} of ${source.name} was learned for other fields or examples, and is not used. Run: sitegraph learn ${source.name}`,
    );
  }
  let revised = await revisedFile(source, operation).catch(unreadable(revisedPath(operation)));
  if (revised && revised.basis !== basisOf(operation))
    revised = warn(
      `${revisedPath(operation)} of ${source.name} was made for other selectors or examples, and is not used. Delete it, or undo that edit.`,
    );
  const answers = await examplesFile(source)
    .then((file) =>
      (file?.examples[operation.name] ?? []).map((written) => answerWritten({ source, operation }, written)),
    )
    .catch(unreadable(EXAMPLES_FILE));
  return { recipe, changes: revised?.changes ?? [], answers: answers ?? [], warnings };
}
