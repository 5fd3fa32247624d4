import { isObject, type Json, type JsonObject } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { valuesOf } from './items.js';
import { jsonLdOf } from './json-ld.js';
import { microdataOf } from './microdata.js';
import { rdfaOf } from './rdfa.js';

/** These lead to what a page is about. Other properties lead to related things, which must not pass for it. */
const LEADS_TO_SUBJECT = [
  'mainEntity',
  'itemReviewed',
  'itemOffered',
  'object',
  'about',
  'mainContentOfPage',
  'blogPost',
];

/** The items that the page could be about, JSON-LD first. */
export function subjectsOf(snapshot: Snapshot): JsonObject[] {
  const withInner = (item: Json): JsonObject[] =>
    isObject(item) ? [item, ...LEADS_TO_SUBJECT.flatMap((name) => valuesOf(item, name)).flatMap(withInner)] : [];
  return [...jsonLdOf(snapshot), ...microdataOf(snapshot), ...rdfaOf(snapshot)].flatMap(withInner);
}
