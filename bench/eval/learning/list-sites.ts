import type { Field } from '../../../src/contracts/field.js';
import { familyOf } from '../../judge/families.js';
import type { Case, Corpora } from '../corpora.js';

export type Row = Record<string, string | null>;

interface ListCase extends Case {
  fields?: Record<string, string>;
  examplesOf?: string;
}

export interface ListPage {
  id: string;
  url: string;
  html: string;
  rows: Row[];
}

/** One list: its fields, the page that its examples are on, and then any further pages. */
export interface ListSite {
  site: string;
  family: string;
  fields: Field[];
  pages: ListPage[];
}

export const LIST_SETS = ['lists', 'listings'];

export function* listsOf(corpora: Corpora, set: string): Generator<ListSite> {
  const { cases, labels } = corpora.load<unknown, Row[]>(set);
  const pageOf = (item: Case): ListPage => ({
    id: item.id,
    url: item.url as string,
    html: corpora.read(item).toString(),
    rows: labels[item.id],
  });
  for (const item of cases as ListCase[]) {
    if (!item.fields) continue;
    const fields = Object.entries(item.fields).map(
      ([name, type]) => ({ name, optional: type.endsWith('?'), type: { kind: type.replace('?', '') } }) as Field,
    );
    const further = (cases as ListCase[]).filter(({ examplesOf }) => examplesOf === item.id);
    yield { site: item.site as string, family: familyOf(item), fields, pages: [item, ...further].map(pageOf) };
  }
}
