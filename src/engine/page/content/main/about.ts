import type { Snapshot } from '../../../../contracts/snapshot.js';
import { metaContents } from '../../metadata/meta-tags.js';
import { titleOf } from '../title.js';

/** What a page says of itself, outside its text. */
export interface About {
  url: string;
  title: string;
  description: string;
  /** OpenGraph's type, such as `article`. */
  type: string;
}

export function aboutOf(snapshot: Snapshot): About {
  return {
    url: snapshot.url,
    title: titleOf(snapshot) ?? '',
    description: metaContents(snapshot, 'description', 'og:description')[0] ?? '',
    type: metaContents(snapshot, 'og:type')[0]?.toLowerCase() ?? '',
  };
}
