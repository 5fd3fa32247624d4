import type { Json } from '../../contracts/json.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import { embeddedJson } from './embedded/index.js';
import { memoize } from './memoize.js';
import { jsonLdOf } from './metadata/index.js';
import { parsedJson } from './script-literal.js';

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
