import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { compileFunction } from 'node:vm';
import type { Jiti } from 'jiti';
import * as zod from 'zod';
import type { Catalog } from '../contracts/source.js';

type Exports = Record<string, unknown>;
type Module = (exports: Exports, require: (name: string) => unknown) => void;

/** Syntax that sucrase would drop or get wrong, and names that only a real loader gives a file. */
const NEEDS_LOADER =
  /\bimport\s*[.(]|\b(?:namespace|module)\s+[\w.]+\s*\{|^\s*@\w|\b(?:require|module\.exports|__dirname|__filename)\b/m;

/** Site files get the gateway's own `sitegraph` and zod, wherever they lie. `compiled` is a folder for jiti's cache. */
export function createImporter(authoring: object, compiled: string): Catalog['importFile'] {
  const virtualModules: Record<string, object> = { sitegraph: authoring, zod, 'zod/v4': zod };
  let jiti: Promise<Jiti> | undefined;

  return async (path) => {
    const module = selfContained(path, Object.keys(virtualModules));
    if (module) {
      const exports: Exports = {};
      module(exports, (name) => virtualModules[name]);
      return exports;
    }
    jiti ??= import('jiti').then(({ createJiti }) =>
      createJiti(import.meta.url, {
        virtualModules,
        fsCache: compiled,
        // A second gateway in this process must see a file as it is now.
        moduleCache: false,
        interopDefault: false,
      }),
    );
    return (await jiti).import(path);
  };
}

/**
 * Most site files import nothing but `given`, and sucrase compiles those in a tenth of the time that jiti's Babel
 * takes. Any other file is left to jiti, and so is one with a fault, which jiti explains better.
 */
function selfContained(path: string, given: string[]): Module | undefined {
  if (!/\.m?ts$/.test(path)) return undefined;
  try {
    const text = readFileSync(path, 'utf8');
    if (NEEDS_LOADER.test(text)) return undefined;
    // Required, since an import would first scan its files for the names that they export.
    const { transform }: typeof import('sucrase') = createRequire(import.meta.url)('sucrase');
    const { code } = transform(text, { transforms: ['typescript', 'imports'], disableESTransforms: true });
    const imported = [...code.matchAll(/\brequire\('([^']*)'\)/g)].map((found) => found[1] as string);
    if (!imported.every((name) => given.includes(name))) return undefined;
    return compileFunction(code, ['exports', 'require'], { filename: path }) as Module;
  } catch {
    return undefined;
  }
}
