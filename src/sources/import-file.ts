import type { Jiti } from 'jiti';
import * as zod from 'zod';
import type { Catalog } from '../contracts/source.js';

/** Site files get the gateway's own `sitegraph` and zod, wherever they lie. `compiled` is a folder for jiti's cache. */
export function createImporter(authoring: object, compiled: string): Catalog['importFile'] {
  let jiti: Promise<Jiti> | undefined;
  return async (path, text) => {
    jiti ??= import('jiti').then(({ createJiti }) =>
      createJiti(import.meta.url, {
        virtualModules: { sitegraph: authoring, zod, 'zod/v4': zod },
        fsCache: compiled,
        // A second gateway in this process must see a file as it is now.
        moduleCache: false,
        interopDefault: false,
      }),
    );
    if (text === undefined) return (await jiti).import(path);
    return (await jiti).evalModule(text, { filename: path, async: true, forceTranspile: true }) as Record<
      string,
      unknown
    >;
  };
}
