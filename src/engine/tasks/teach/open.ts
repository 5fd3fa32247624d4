import { readFile } from 'node:fs/promises';
import { basename, dirname, join, sep } from 'node:path';
import { SitegraphError } from '../../../contracts/failure.js';
import { type Field, isFile, isRecursive, itemType } from '../../../contracts/field.js';
import { digest, type JsonObject } from '../../../contracts/json.js';
import type { DraftShape } from '../../../contracts/learning.js';
import { type Catalog, type Operation, type Source, sourceNamed } from '../../../contracts/source.js';
import {
  DRAFT_KINDS,
  type DraftField,
  type DraftPage,
  type DraftRow,
  ROW_ADDRESS,
  type Topic,
  topicsOf,
  type WorkingDraft,
} from '../../../contracts/working-draft.js';
import { compileSource } from '../../../sources/compile.js';
import { settleLinks } from '../../../sources/links.js';
import { defaultExport, sourceFileIn } from '../../../sources/load.js';
import { checkCss } from '../../page/css/select.js';

/** A source's file as it is on disk now, which the catalog may be behind. */
export interface Opened {
  file: string;
  text: string;
  topic: Topic;
  draft: WorkingDraft;
}

/** The source that a draft improves, if it is of one. Its file may have been broken or deleted since. */
export function sourceOf({ sources, problems }: Catalog, { name = '', file }: WorkingDraft): Source | undefined {
  if (!file) return undefined;
  const source = sources.get(name);
  if (source) return source;
  const problem = problems.find((each) => each.file.endsWith(join(sep, file.path)));
  const cause = problem ? `does not load: ${problem.message}` : `is gone, or no longer has the source "${name}".`;
  throw new SitegraphError('BAD_INPUT', `sites/${file.path} ${cause}`, {
    hint: 'Mend or restore it, then press "Reload sites/" under Sources. The draft is kept.',
  });
}

export async function openSource(catalog: Catalog, name: string | undefined, query?: string): Promise<Opened> {
  const served = sourceNamed(catalog, name);
  const { folder, isBuiltIn } = served;
  const file = folder && !isBuiltIn ? sourceFileIn(folder) : undefined;
  if (!file)
    throw new SitegraphError(
      'BAD_INPUT',
      `${name} ${isBuiltIn ? 'is built in' : 'has no file'}, and cannot be changed.`,
    );
  const text = await readFile(file, 'utf8');
  const topic = topicOf(await compileText(catalog, file, text, served), query);
  const { source, record, list } = topic;
  const { shape } = (record ?? list) as Operation;
  const draft: WorkingDraft = {
    name: served.name,
    origin: source.origin,
    auth: Boolean(record?.auth || list?.auth),
    login: source.login,
    fields: shape.fields
      .filter((field) => !shape.key || field.name !== ROW_ADDRESS)
      .map((field) => ({ ...draftField(field), fixed: whyFixed(field, topic) })),
    pages: [...pagesOf(list, 'LIST'), ...pagesOf(record, 'RECORD')],
    file: { query: topic.query, path: `${basename(dirname(file))}/${basename(file)}`, hash: digest(text) },
  };
  return { file, text, topic, draft };
}

/** The source that `text` would be in `file`. `served` is the one that it would replace. */
export async function compileText(catalog: Catalog, file: string, text: string, served?: Source): Promise<Source> {
  const module = await catalog.importFile(file, text).catch((error: Error) => {
    throw new SitegraphError('BAD_INPUT', `The source does not load: ${error.message}`, { hint: 'Correct its file.' });
  });
  const origins = served ? { [served.name]: served.origin } : {};
  const source = compileSource(defaultExport(module), { origins, checkCss });
  settleLinks(source, new Map([...catalog.sources, [source.name, source]]));
  return source;
}

/** With no `query`, the first that can be taught. */
export function topicOf(source: Source, query?: string): Topic {
  const topics = topicsOf(source);
  const asked = Object.hasOwn(source.queries, query ?? '') ? source.queries[query ?? ''] : undefined;
  const topic = topics.find(
    ({ list, record }) => query === undefined || (asked && [list?.name, record?.name].includes(asked.name)),
  );
  if (topic) return topic;
  const what = query === undefined || asked ? 'has nothing that examples teach' : 'is no query';
  throw new SitegraphError('BAD_INPUT', `${[source.name, query].filter(Boolean).join('.')} ${what}.`, {
    hint: topics.length ? `These can be taught: ${topics.map((each) => each.query).join(', ')}.` : 'Edit its file.',
  });
}

export function draftField({ name, type, optional }: Field): DraftField {
  const item = itemType(type);
  return {
    id: name,
    name,
    kind: isFile(item) ? undefined : DRAFT_KINDS.find((kind) => kind === item.kind),
    many: type.kind === 'array',
    optional,
    fields: item.kind === 'object' && !isRecursive(item) ? item.fields.map(draftField) : undefined,
  };
}

function whyFixed({ name, type, inferred }: Field, { source, record, list }: Topic): string | undefined {
  const { shape } = (record ?? list) as Operation;
  const alike = Object.values(source.operations).filter((each) => each.shape === shape);
  if (name === shape.key) return 'It is the key.';
  if (alike.some(({ read }) => name in read)) return 'A selector reads it.';
  if (inferred) return 'A model judges it.';
  return isRecursive(type) ? 'It is a tree.' : undefined;
}

/** Ids come from what is written, so that they still mean the same once the file has been edited elsewhere. */
function pagesOf(operation: Operation | undefined, shape: DraftShape): DraftPage[] {
  const distinct = <Some extends { id: string }>(all: Some[]): Some[] =>
    all.map((each, at) =>
      all.findIndex(({ id }) => id === each.id) < at ? { ...each, id: `${each.id} ${at}` } : each,
    );
  const rows = (records: JsonObject[] = []): DraftRow[] =>
    distinct(records.map((values) => ({ id: shape === 'LIST' ? digest(values) : 'record', values })));
  const { examples = [], url: own, form } = operation ?? {};
  const bare = own && !own.includes('{') && !form ? [{ url: own, records: [], notRecords: [] }] : [];
  return distinct(
    (examples.length ? examples : bare).map(({ url = '', records, notRecords }) => ({
      id: digest([shape, url]),
      url,
      shape,
      items: rows(records),
      notItems: rows(notRecords),
    })),
  );
}
