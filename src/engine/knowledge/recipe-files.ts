import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { Warning } from '../../contracts/failure.js';
import { describeIssues, explain, failureOf, SitegraphError } from '../../contracts/failure.js';
import type { Recipe } from '../../contracts/recipe.js';
import { parseRecipe } from '../../contracts/recipe.js';
import type { Change } from '../../contracts/revision.js';
import { RevisedFile } from '../../contracts/revision.js';
import type { Operation, Source, Subject } from '../../contracts/source.js';
import { basisOf, learnsFromExamples, lessonOf } from '../read/lesson.js';

export function recipePath(operation: Pick<Operation, 'name'>): string {
  return join('recipes', `${operation.name}.json`);
}

export function revisedPath({ name }: Operation): string {
  return join('recipes', `${name}.revised.json`);
}

/** The recipe in the site's folder, up to date or not. Throws UNREADABLE for a damaged one. */
export async function recipeInFolder({ folder }: Source, operation: Operation): Promise<Recipe | undefined> {
  if (!folder) return undefined;
  const path = join(folder, recipePath(operation));
  try {
    return parseRecipe(await readFile(path, 'utf8'), path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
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

/** What a site's folder has for an operation. A file that cannot be used is worth a warning, not a failure. */
export async function filedFor({
  source,
  operation,
}: Subject): Promise<{ recipe?: Recipe; changes: Change[]; warnings: Warning[] }> {
  const warnings: Warning[] = [];
  const warn = (message: string): undefined => void warnings.push({ code: 'STALE_RECIPE', message });
  const unreadable = (error: unknown): undefined => warn(explain(failureOf(error)));
  let recipe = learnsFromExamples(source, operation)
    ? await recipeInFolder(source, operation).catch(unreadable)
    : undefined;
  if (recipe && recipe.lesson !== lessonOf(source, operation)) {
    recipe = warn(
      `${recipePath(operation)} of ${source.name} was learned for other fields or examples, and is not used. Run: sitegraph learn ${source.name}`,
    );
  }
  let revised = await revisedFile(source, operation).catch(unreadable);
  if (revised && revised.basis !== basisOf(operation))
    revised = warn(
      `${revisedPath(operation)} of ${source.name} was made for other selectors or examples, and is not used.`,
    );
  return { recipe, changes: revised?.changes ?? [], warnings };
}
