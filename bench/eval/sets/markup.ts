import type { Predictions } from '../corpora.js';
import type { EvalSet } from '../set.js';

const QUERY = 'query ($url: URL!, $html: String!) { page(url: $url, html: $html) { metadata } }';
const SYNTAXES: Record<string, string> = {
  'json-ld': 'jsonLd',
  microdata: 'microdata',
  rdfa: 'rdfa',
  opengraph: 'openGraph',
};
/** For pages that come with no address. Their labels keep links relative, so this is taken off again. */
const NO_ADDRESS = 'http://page.invalid/';

const localName = (name: string): string => name.replace(/^.*[/#:]/, '');

/** Items as the labels have them: every value under its property's local name, and types under `type`. */
function flatten(value: unknown, name: string, into: Record<string, string[]>): void {
  if (Array.isArray(value)) for (const item of value) flatten(item, name, into);
  else if (typeof value === 'object' && value) {
    for (const [key, item] of Object.entries(value)) flatten(item, key === '@value' ? name : key, into);
  } else if (name === '@type') flatten(localName(String(value)), 'type', into);
  else if (value !== null && !name.startsWith('@')) {
    into[localName(name)] = [...(into[localName(name)] ?? []), String(value).replace(NO_ADDRESS, '')];
  }
}

export default {
  name: 'markup',
  async predict({ corpora, query }) {
    const predictions: Predictions = {};
    for (const item of corpora.load('markup').cases) {
      const variables = { url: item.url ?? NO_ADDRESS, html: corpora.read(item).toString() };
      const { page } = await query<{ page: { metadata: Record<string, unknown> } }>(QUERY, variables);
      const items = page.metadata[SYNTAXES[item.group ?? ''] ?? ''];
      const values: Record<string, string[]> = {};
      flatten(items, '', values);
      predictions[item.id] = item.group === 'opengraph' ? items : values;
    }
    return predictions;
  },
} satisfies EvalSet;
