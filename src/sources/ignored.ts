import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { LoadProblem } from '../contracts/source.js';
import { STAGE_FILE } from './load-stages.js';

export const SOURCE_FILES = ['source.ts', 'source.mts', 'source.js', 'source.mjs'];
const CODE = /\.[cm]?[jt]sx?(\.txt)?$/i;
/** As a browser or an editor saves one: `source (1).ts`, `Source.ts`, `source.ts.txt`. */
const LIKE_A_SOURCE = /^source\W/i;

/** What lies in the sites folder and is passed over, though a person may have meant it as a source. */
export function ignoredIn(sites: string): LoadProblem[] {
  const root = resolve(sites);
  return (existsSync(root) ? readdirSync(root).sort() : []).flatMap((name): LoadProblem[] => {
    const file = join(root, name);
    if (name.startsWith('.')) return [];
    if (!statSync(file, { throwIfNoEntry: false })?.isDirectory()) {
      const message = 'It lies in no folder of its own, so it is no source. A source is NAME/source.ts.';
      return CODE.test(name) ? [{ file, message }] : [];
    }
    return name.startsWith('_') ? [{ file, message: 'Its name starts with _.' }] : ignoredInSite(file);
  });
}

function ignoredInSite(folder: string): LoadProblem[] {
  const names = readdirSync(folder).sort();
  const used = SOURCE_FILES.find((name) => names.includes(name));
  const strays = names.filter((name) => name !== used && LIKE_A_SOURCE.test(name) && CODE.test(name));
  const message = used ? `Only ${used} is loaded from this folder.` : 'Rename it to source.ts.';
  if (strays.length) return strays.map((name) => ({ file: join(folder, name), message }));
  const isInUse = used || names.some((name) => STAGE_FILE.test(name) || name === 'playbook.md');
  return isInUse ? [] : [{ file: folder, message: 'It has no source.ts, no stage and no playbook.' }];
}
