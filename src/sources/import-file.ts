import type { Jiti } from 'jiti';
import * as zod from 'zod';
import { entryOf } from '../contracts/entry-of.js';
import { messageOf } from '../contracts/failure.js';
import type { Catalog } from '../contracts/source.js';

/** Site files get the gateway's own `sitegraph` and zod, wherever they lie. `compiled` is a folder for jiti's cache. */
export function createImporter(authoring: object, compiled: string): Catalog['importFile'] {
  const importers = new Map<string | false, Promise<Jiti>>();
  const importer = (fsCache: string | false): Promise<Jiti> =>
    entryOf(importers, fsCache, async () =>
      (await import('jiti')).createJiti(import.meta.url, {
        virtualModules: { sitegraph: authoring, zod, 'zod/v4': zod },
        fsCache,
        // A second gateway in this process must see a file as it is now.
        moduleCache: false,
        interopDefault: false,
      }),
    );
  return async (path, text) => {
    if (text === undefined)
      return (await importer(compiled))
        .import<Record<string, unknown>>(path)
        .catch((error) => Promise.reject(withLine(error, path)));
    // A draft may quote private pages, and must leave nothing on the disk.
    const options = { filename: path, async: true, forceTranspile: true };
    return (await importer(false)).evalModule(text, options) as Record<string, unknown>;
  };
}

/** A syntax error ends with its file and place, and whoever reports it has named the file already. */
function withLine(error: unknown, path: string): unknown {
  const [, cause, file, line] = /^ParseError: (.*?)\s*\n\s*(.*):(\d+):\d+$/s.exec(messageOf(error)) ?? [];
  return file === path ? new SyntaxError(`Line ${line}: ${cause}`) : error;
}
