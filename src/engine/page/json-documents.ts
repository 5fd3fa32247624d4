import { type Json, parsedJson } from '../../contracts/json.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import { memoize } from './dom.js';
import { embeddedJson } from './embedded/index.js';
import { jsonLdOf } from './metadata/index.js';

export interface JsonDocument {
  /** None for the reply itself. */
  source?: string;
  value: Json;
}

/** The JSON in which a list's rows can be: the reply, or what a page embeds. */
export const jsonDocuments = memoize((snapshot: Snapshot): JsonDocument[] => {
  if (snapshot.kind === 'json') {
    const value = parsedJson(snapshot.body);
    return value === undefined ? [] : [{ value }];
  }
  return [
    ...embeddedJson(snapshot).map(({ name, value }) => ({ source: name, value })),
    ...jsonLdOf(snapshot).map((value) => ({ source: 'json-ld', value })),
  ];
});
