import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { z } from 'zod';
import { explain, failureOf, type Warning } from '../../contracts/failure.js';
import { parseSiteFile, Recipe } from '../../contracts/recipe.js';
import { type Change, RevisedFile } from '../../contracts/revision.js';
import type { Operation, Source, Subject } from '../../contracts/source.js';
import { basisOf, learnsFromExamples, lessonOf } from '../read/lesson.js';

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

async function fileIn<Value>(
  { folder }: Source,
  name: string,
  schema: z.ZodType<Value>,
  what: string,
): Promise<Value | undefined> {
  const path = folder && join(folder, name);
  return path && existsSync(path) ? parseSiteFile(schema, what, await readFile(path, 'utf8'), path) : undefined;
}

/** What a site's folder has for an operation. A file that cannot be used is worth a warning, not a failure. */
export async function filedFor({
  source,
  operation,
}: Subject): Promise<{ recipe?: Recipe; changes: Change[]; warnings: Warning[] }> {
  const warnings: Warning[] = [];
  const warn = (message: string): undefined => void warnings.push({ code: 'STALE_RECIPE', message });
  const unreadable =
    (path: string) =>
    (error: unknown): undefined =>
      warn(`${path} cannot be used. ${explain(failureOf(error))}`);
  let recipe = learnsFromExamples(source, operation)
    ? await recipeInFolder(source, operation).catch(unreadable(recipePath(operation)))
    : undefined;
  if (recipe && recipe.lesson !== lessonOf(source, operation)) {
    recipe = warn(
      `${recipePath(operation)} of ${source.name} was learned for other fields or examples, and is not used. Run: sitegraph learn ${source.name}`,
    );
  }
  let revised = await revisedFile(source, operation).catch(unreadable(revisedPath(operation)));
  if (revised && revised.basis !== basisOf(operation))
    revised = warn(
      `${revisedPath(operation)} of ${source.name} was made for other selectors or examples, and is not used.`,
    );
  return { recipe, changes: revised?.changes ?? [], warnings };
}
