import type { Json } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Element } from '../../page/html/index.js';

/** A page of a list, with its rows already found. */
export interface ListPage {
  snapshot: Snapshot;
  count: number;
  /** The rows' elements, whose own links never turn the page. */
  elements: Element[];
  /** The document that holds the rows, when they are JSON. */
  json?: Json;
  /** The way to them in it, and the part of it that speaks of them. */
  path?: string[];
  around?: Json;
}
