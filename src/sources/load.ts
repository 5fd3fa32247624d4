import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { explain, failureOf, SitegraphError } from '../contracts/failure.js';
import { digest } from '../contracts/json.js';
import type { Settings } from '../contracts/settings.js';
import type { Catalog, LoadProblem, Source } from '../contracts/source.js';
import { BUILT_IN, PACKAGE_SITES } from './built-in.js';
import { stageProblems } from './check-stages.js';
import { type CompileOptions, compileSource } from './compile.js';
import type { SourceDefinition } from './define.js';
import { ignoredIn, SOURCE_FILES } from './ignored.js';
import { createImporter } from './import-file.js';
import { settleLinks } from './links.js';
import { loadWorkflows } from './workflow.js';

export interface LoadOptions extends Pick<Settings, 'sites' | 'data' | 'use' | 'origin'> {
  /** Sources given in code, beside those in the folders. */
  sources?: readonly SourceDefinition[];
  /** What a site file gets when it imports `sitegraph`. */
  authoring: object;
  checkCss: CompileOptions['checkCss'];
}

/** Loads every site folder. A broken one becomes a problem in the catalog, and the others still load. */
export async function loadCatalog(options: LoadOptions): Promise<Catalog> {
  const folders = findFolders(options);
  const importFile = createImporter(options.authoring, resolve(options.data, 'compiled'));
  const sources = new Map<string, Source>();
  const problems: LoadProblem[] = [];

  async function add(file: string, read: () => unknown, folder?: string): Promise<void> {
    try {
      const source = {
        ...compileSource(await read(), { origins: options.origin, checkCss: options.checkCss }),
        folder,
        edition: folder && editionOf(folder),
        isBuiltIn: Object.values(BUILT_IN).some((name) => join(PACKAGE_SITES, name) === folder),
      };
      const twin = sources.get(source.name);
      if (twin)
        throw new Error(`The name "${source.name}" is taken by ${fileOf(twin)}. Rename one of the two sources.`);
      sources.set(source.name, source);
    } catch (error) {
      problems.push({ file, message: explain(failureOf(error)) });
    }
  }

  for (const source of options.sources ?? []) await add(IN_CODE, () => source);
  for (const folder of folders.values()) {
    const file = sourceFileIn(folder);
    if (file) await add(shown(file), async () => defaultExport(await importFile(file)), folder);
  }
  for (const source of [...sources.values()]) {
    const report = (message: string): number => problems.push({ file: fileOf(source), source: source.name, message });
    try {
      settleLinks(source, sources).forEach(report);
    } catch (error) {
      report(explain(failureOf(error)));
      sources.delete(source.name);
    }
  }
  for (const name of Object.keys(options.origin).filter((each) => !sources.has(each))) {
    problems.push({
      file: '--origin',
      message: `No source that loaded is named "${name}". Correct the name, or add it to --use.`,
    });
  }
  const workflows = await loadWorkflows(options.sites, importFile, problems);
  const ignored = ignoredIn(options.sites).map(({ file, message }) => ({ file: shown(file), message }));
  const catalog = { sources, folders, workflows, problems, ignored, importFile };
  problems.push(...(await stageProblems(catalog)));
  return catalog;
}

const IN_CODE = 'the sources option';

/** A source's file, as messages name it. */
export function fileOf({ folder }: Source): string {
  return folder ? shown(sourceFileIn(folder) ?? folder) : IN_CODE;
}

function shown(path: string): string {
  const short = relative(process.cwd(), path);
  return short.startsWith('..') ? path : short;
}

export function sourceFileIn(folder: string): string | undefined {
  return SOURCE_FILES.map((name) => join(folder, name)).find((path) => existsSync(path));
}

function editionOf(folder: string): string {
  const texts = (within: string, pattern: RegExp): string[] =>
    (existsSync(within) ? readdirSync(within, { withFileTypes: true }) : [])
      .filter((entry) => entry.isFile() && pattern.test(entry.name))
      .map(({ name }) => readFileSync(join(within, name), 'utf8'))
      .sort();
  return digest([texts(folder, /\.[cm]?[jt]s$|^examples\.json$/), texts(join(folder, 'recipes'), /\.json$/)]);
}

export function defaultExport(module: Record<string, unknown>): unknown {
  if (module.default === undefined)
    throw new Error('It has no default export. End it with: export default defineSource({ … })');
  return module.default;
}

function findFolders({ sites, use }: LoadOptions): Map<string, string> {
  const unknown = use.find((name) => !Object.hasOwn(BUILT_IN, name));
  if (unknown) {
    throw new SitegraphError('BAD_INPUT', `There is no built-in source "${unknown}".`, {
      hint: `Choose from ${Object.keys(BUILT_IN).join(', ')}.`,
    });
  }
  const root = resolve(sites);
  const off = root === PACKAGE_SITES ? Object.values(BUILT_IN) : [];
  const own = (existsSync(root) ? readdirSync(root).sort() : [])
    .filter((name) => !/^[._]/.test(name) && !off.includes(name))
    .filter((name) => statSync(join(root, name), { throwIfNoEntry: false })?.isDirectory());
  const shipped = ['default', ...use.map((name) => BUILT_IN[name] as string)];
  return new Map([
    ...shipped.map((name): [string, string] => [name, join(PACKAGE_SITES, name)]),
    ...own.map((name): [string, string] => [name, join(root, name)]),
  ]);
}
