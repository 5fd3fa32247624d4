import type { Snapshot } from '../../contracts/snapshot.js';
import { documentOf } from './html/index.js';
import { textOf } from './text.js';

/** Less text than a page with content of its own has. */
const SHELL_CHARACTERS = 200;
const ACTIVE = /<script(?![^>]*\btype\s*=\s*["']?[\w/]*\+?json)[\s>]|<i?frame[\s>]|\sonload\s*=/i;

/** Whether a browser could show more than this static page holds. */
export function mayRenderMore(snapshot: Snapshot): boolean {
  return !snapshot.rendered && snapshot.kind === 'html' && ACTIVE.test(snapshot.body);
}

/** A static page with next to no text, that leaves the rest to its scripts. */
export function isShell(snapshot: Snapshot): boolean {
  return mayRenderMore(snapshot) && textOf(documentOf(snapshot)).length < SHELL_CHARACTERS;
}
