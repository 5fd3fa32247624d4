import type { JsonObject } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Metadata } from '../../../contracts/structured.js';
import { remembered } from '../remembered.js';
import { jsonLdOf } from './json-ld.js';
import { metaTagsOf, openGraphOf } from './meta-tags.js';
import { microdataOf } from './microdata.js';
import { rdfaOf } from './rdfa.js';

export { jsonLdOf, metaTagsOf, microdataOf, openGraphOf, rdfaOf };

/** What a page says about itself for machines. A syntax is read when it is first asked for. */
export const metadataOf = remembered(
  (snapshot: Snapshot): Metadata => ({
    get jsonLd(): JsonObject[] {
      return jsonLdOf(snapshot);
    },
    get microdata(): JsonObject[] {
      return microdataOf(snapshot);
    },
    get rdfa(): JsonObject[] {
      return rdfaOf(snapshot);
    },
    get openGraph(): JsonObject {
      return openGraphOf(snapshot);
    },
    get meta(): JsonObject {
      return metaTagsOf(snapshot);
    },
  }),
);
