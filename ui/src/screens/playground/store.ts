import { useSyncExternalStore } from 'react';
import { type Draft, hasExamples, isSame } from './draft.js';

/** A draft, and all else that a reload must not lose. */
export interface Kept {
  version: typeof VERSION;
  id: string;
  /** When it last changed, in epoch milliseconds. */
  at: number;
  draft: Draft;
  /** Its file, as it was opened. */
  base?: Draft;
  /** The page in view. */
  url?: string;
  rendered?: boolean;
  /** Pages like the first record's. */
  siblings?: string[];
  /** Where each page was clicked. A value may stand in several places, and its mark belongs on that one. */
  spots?: Record<string, string[]>;
  /** The text that was last downloaded, and whether the draft has changed since. */
  downloaded?: { hash: string; isBehind?: boolean };
  /** The query at the end, once it has been edited. */
  query?: string;
}

const VERSION = 1;
/** One entry for each draft, so that two tabs do not overwrite each other's. */
const PREFIX = 'sitegraph.draft.';
const MOST_UNDONE = 50;

let state = { drafts: stored(), isStored: true };
const listeners = new Set<() => void>();
const undone = new Map<string, { draft: Draft; run?: string }[]>();

function stored(): Kept[] {
  try {
    return Object.keys(localStorage)
      .flatMap((key) => (key.startsWith(PREFIX) ? parsed(localStorage.getItem(key)) : []))
      .sort((a, b) => b.at - a.at);
  } catch {
    return [];
  }
}

/** One of a later version is left alone. */
function parsed(text: string | null): Kept[] {
  try {
    const kept: Kept = JSON.parse(text ?? '');
    return kept.version === VERSION && Array.isArray(kept.draft.pages) ? [kept] : [];
  } catch {
    return [];
  }
}

function publish(next: typeof state): void {
  state = next;
  for (const listener of listeners) listener();
}

addEventListener('storage', ({ key }) => {
  if (!key?.startsWith(PREFIX)) return;
  undone.delete(key.slice(PREFIX.length));
  publish({ ...state, drafts: stored() });
});

/** The latest first. `isStored` is false where the browser would not keep the last change. */
export function useDrafts(): typeof state {
  const listen = (listener: () => void): (() => void) => {
    listeners.add(listener);
    return () => listeners.delete(listener);
  };
  return useSyncExternalStore(listen, () => state);
}

function write(id: string, kept?: Kept): void {
  let isStored = true;
  try {
    if (kept) localStorage.setItem(PREFIX + id, JSON.stringify(kept));
    else localStorage.removeItem(PREFIX + id);
  } catch {
    isStored = false;
  }
  publish({ isStored, drafts: [...(kept ? [kept] : []), ...state.drafts.filter((each) => each.id !== id)] });
}

export function hasUnsaved({ draft, base }: Kept): boolean {
  const taught = ({ fields, pages }: Draft): unknown => [fields, pages.filter(hasExamples)];
  return base ? !isSame(taught(draft), taught(base)) : draft.fields.length > 0;
}

export function keptAs(id: string): Kept | undefined {
  return state.drafts.find((each) => each.id === id);
}

export function addDraft(parts: Omit<Kept, 'version' | 'id' | 'at'>): string {
  const id = Math.random().toString(36).slice(2, 10);
  write(id, { ...parts, version: VERSION, id, at: Date.now() });
  return id;
}

export function removeDraft(id: string): void {
  write(id);
}

/** A new `base` cannot be undone, since earlier drafts were of another file. */
export function keep(id: string, parts: Partial<Kept>): void {
  const old = keptAs(id);
  if (parts.base) undone.delete(id);
  if (old) write(id, { ...old, ...parts, at: Date.now() });
}

/** A change that can be undone. Those that follow each other in the same `run`, as keys do, are undone together. */
export function edit(id: string, change: (draft: Draft) => Draft, run?: string): void {
  const old = keptAs(id)?.draft;
  const draft = old && change(old);
  if (!old || !draft || draft === old) return;
  const earlier = undone.get(id) ?? [];
  if (!run || earlier.at(-1)?.run !== run) undone.set(id, [...earlier.slice(1 - MOST_UNDONE), { draft: old, run }]);
  replace(id, draft);
}

function replace(id: string, draft: Draft): void {
  const downloaded = keptAs(id)?.downloaded;
  keep(id, { draft, downloaded: downloaded && { ...downloaded, isBehind: true } });
}

export function canUndo(id: string): boolean {
  return Boolean(undone.get(id)?.length);
}

export function undo(id: string): void {
  const last = undone.get(id)?.pop();
  if (last) replace(id, last.draft);
}
