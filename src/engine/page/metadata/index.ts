import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Metadata } from '../../../contracts/structured.js';
import { jsonLdOf } from './json-ld.js';
import { metaTagsOf, openGraphOf } from './meta-tags.js';
import { microdataOf } from './microdata.js';
import { rdfaOf } from './rdfa.js';

export { jsonLdOf, metaTagsOf, microdataOf, openGraphOf, rdfaOf };

/** What a page says about itself for machines. */
export function metadataOf(snapshot: Snapshot): Metadata {
  return {
    jsonLd: jsonLdOf(snapshot),
    microdata: microdataOf(snapshot),
    rdfa: rdfaOf(snapshot),
    openGraph: openGraphOf(snapshot),
    meta: metaTagsOf(snapshot),
  };
}
