// Small facts about a page that take its whole tree, so that a heavy page has none in the gateway's thread.

import type { ValueContext } from '../../../contracts/field.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { contextOf, keepContext } from '../context.js';
import { documentOf, first } from '../dom.js';
import { isShell } from '../shell.js';
import { pageText } from '../text.js';
import { threadedIfHeavy } from './pool.js';

export const WORK = {
  isShell,
  shows,
  text: pageText,
  context: (snapshot: Snapshot): ValueContext => contextOf(snapshot),
};

export const factOf = threadedIfHeavy('page/threads/facts', WORK, 'recipe');

/** After this, `contextOf` needs no tree of the page. */
export async function loadContext(snapshot: Snapshot): Promise<void> {
  keepContext(snapshot, await factOf('context', snapshot));
}

export async function areShells(pages: Snapshot[]): Promise<boolean> {
  for (const page of pages) if (!(await factOf('isShell', page))) return false;
  return true;
}

export function shows(snapshot: Snapshot, css: string): boolean {
  return snapshot.kind === 'html' && first(documentOf(snapshot), css) !== undefined;
}
