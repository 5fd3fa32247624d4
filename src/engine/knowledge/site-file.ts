import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { z } from 'zod';
import { parseSiteFile } from '../../contracts/recipe.js';
import type { Source } from '../../contracts/source.js';

/** One of the JSON files of a site's folder, if it is there. Throws UNREADABLE for a damaged one. */
export async function fileIn<Value>(
  { folder }: Source,
  name: string,
  schema: z.ZodType<Value>,
  what: string,
  hint?: string,
): Promise<Value | undefined> {
  const path = folder && join(folder, name);
  return path && existsSync(path) ? parseSiteFile(schema, what, await readFile(path, 'utf8'), path, hint) : undefined;
}
