import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { entryOf } from '../contracts/entry-of.js';
import { explain, failureOf, SitegraphError } from '../contracts/failure.js';
import { type Catalog, type Operation, pascalCase, type Source } from '../contracts/source.js';
import type { Stage } from '../contracts/stage.js';
import { PACKAGE_SITES } from './built-in.js';
import { defineStage } from './stage.js';

export const STAGE_FILE = /\.stage\.m?[tj]s$/;

export interface LoadedStage extends Stage {
  /** Its file's name without `.stage.ts`. */
  name: string;
  /** As messages name it: `books-example/search.stage.ts`. */
  file: string;
}

/** By the catalog's folders, which are new after each reload while the catalog itself is not. */
const loaded = new WeakMap<Catalog['folders'], Map<string, Promise<LoadedStage[]>>>();

/** `books.example:8080` has the folder `books-example-8080`. */
export function folderNameOf(url: string): string {
  return new URL(url).host.replace(/[^a-z\d]+/g, '-').replace(/^-|-$/g, '');
}

export function sourceOfHost(catalog: Catalog, url: string): Source | undefined {
  const { host } = new URL(url);
  const sources = [...catalog.sources.values()];
  return sources.find(({ hosts }) => hosts[0] === host) ?? sources.find(({ hosts }) => `www.${hosts[0]}` === host);
}

/** Where a folder has a source, the source's origin decides its host. Otherwise its name does. */
export function folderOfHost(catalog: Catalog, url: string): string | undefined {
  const name = folderNameOf(url);
  const claimed = new Set([...catalog.sources.values()].map(({ folder }) => folder));
  const named = [name, name.replace(/^www-/, '')].map((each) =>
    each === 'default' ? undefined : catalog.folders.get(each),
  );
  return sourceOfHost(catalog, url)?.folder ?? named.find((folder) => folder && !claimed.has(folder));
}

/** A folder's stages in order of name, loaded once. Throws BAD_INPUT, naming a file that is broken. */
export function stagesIn(catalog: Catalog, folder: string | undefined): Promise<LoadedStage[]> {
  if (!folder) return Promise.resolve([]);
  const folders = entryOf(loaded, catalog.folders, () => new Map<string, Promise<LoadedStage[]>>());
  return entryOf(folders, folder, () => Promise.all(stageFilesIn(folder).map((file) => load(catalog, folder, file))));
}

/** The package's stages and the user's. A file of the user's takes the place of one with the same name. */
export async function defaultStages(catalog: Catalog): Promise<LoadedStage[]> {
  const folders = [join(PACKAGE_SITES, 'default'), catalog.folders.get('default')];
  const stages = await Promise.all(folders.map((folder) => stagesIn(catalog, folder)));
  return [...new Map(stages.flat().map((stage) => [stage.name, stage])).values()];
}

export function serves(stage: Stage, names: readonly string[]): boolean {
  return stage.for === undefined || [stage.for].flat().some((name) => names.includes(name));
}

/** Every name by which a stage's `for` can mean this operation. */
export function namesOfOperation(source: Source, operation: Operation): string[] {
  const fields = Object.entries(source.queries).flatMap(([field, { name }]) => (name === operation.name ? field : []));
  return [operation.name, ...fields].flatMap((name) => [
    name,
    `${source.name}.${name}`,
    source.name + pascalCase(name),
  ]);
}

function stageFilesIn(folder: string): string[] {
  return existsSync(folder)
    ? readdirSync(folder)
        .filter((file) => STAGE_FILE.test(file))
        .sort()
    : [];
}

async function load(catalog: Catalog, folder: string, name: string): Promise<LoadedStage> {
  const file = `${basename(folder)}/${name}`;
  try {
    const module = await catalog.importFile(join(folder, name));
    if (!module.default) throw new Error('It has no default export. End it with: export default defineStage({ … })');
    return { ...defineStage(module.default as Stage), name: name.replace(STAGE_FILE, ''), file };
  } catch (error) {
    throw new SitegraphError('BAD_INPUT', `The stage ${file} cannot be loaded: ${explain(failureOf(error))}`);
  }
}
