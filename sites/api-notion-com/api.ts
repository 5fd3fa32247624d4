import { type AdapterContext, SitegraphError } from 'sitegraph';

const SECOND_MS = 1000;
/** A cursor that leads to an error, so that a list which Notion cut short does not pass for a whole one. */
const CUT_SHORT = 'cut short';

type Mapped = Record<string, unknown>;
type RichText = { plain_text: string }[];
/** Notion keeps a value under the name of its type. */
type Typed = { type: string } & Mapped;

interface ApiObject {
  object: string;
  id: string;
  created_time: string;
  last_edited_time: string;
  in_trash: boolean;
}

export interface ApiPage extends ApiObject {
  properties?: Record<string, Typed>;
  parent: { page_id?: string; data_source_id?: string };
}

export interface ApiDatabase extends ApiObject {
  title: RichText;
  data_sources: { id: string; name: string }[];
}

export interface ApiDataSource extends ApiObject {
  title: RichText;
  parent: { database_id?: string };
  properties: Record<string, Typed>;
}

/** One call, a POST if it has a body. The profile's `token` is sent by itself. */
export async function call<Body>(ctx: AdapterContext, path: string, json?: object): Promise<Body> {
  const reply = await ctx.fetch(`/v1${path}`, { json });
  // 529 is Notion's own status for "too busy".
  if (reply.status === 429 || reply.status === 529) {
    const seconds = Number(reply.headers.get('retry-after') ?? 1);
    throw new SitegraphError('RATE_LIMITED', 'Notion asks us to slow down.', {
      hint: 'Try again later.',
      retryAfterMs: seconds >= 0 ? seconds * SECOND_MS : SECOND_MS,
    });
  }
  return ctx.json(reply);
}

/** One page of a search or a query. */
export async function pages(
  ctx: AdapterContext,
  path: string,
  json: object,
): Promise<{ items: Mapped[]; next?: string }> {
  if (ctx.cursor === CUT_SHORT)
    throw new SitegraphError('TOO_LARGE', 'Notion has more results than it gives.', {
      hint: 'Ask for fewer, with a filter.',
    });
  type Results = { results: ApiPage[]; has_more: boolean; next_cursor: string; request_status?: { type: string } };
  const body = await call<Results>(ctx, path, { ...json, page_size: 100, start_cursor: ctx.cursor });
  const end = body.request_status?.type === 'incomplete' ? CUT_SHORT : undefined;
  const items = body.results.filter(({ object }) => object === 'page').map(toPage);
  return { items, next: body.has_more ? body.next_cursor : end };
}

function plain(text: RichText): string {
  return text.map((piece) => piece.plain_text).join('');
}

/** A property's value without Notion's wrapping: text, a number, an option's name, or a list of them. */
function plainValue(property: Typed): unknown {
  const { type, [type]: value = null } = property;
  if (value === null) return null;
  if (type === 'title' || type === 'rich_text') return plain(value as RichText);
  if (type === 'select' || type === 'status') return (value as Mapped).name;
  if (type === 'multi_select') return (value as Mapped[]).map(({ name }) => name);
  if (type === 'formula' || type === 'rollup') return plainValue(value as Typed);
  return type === 'array' ? (value as Typed[]).map(plainValue) : value;
}

function toObject({ id, url, created_time, last_edited_time, in_trash }: ApiObject & { url?: string }): Mapped {
  return { id, url, createdAt: created_time, updatedAt: last_edited_time, inTrash: in_trash };
}

export function toPage(page: ApiPage): Mapped {
  // Notion may give only an id. The rest is then looked up.
  if (!page.properties) return { id: page.id };
  const properties = Object.entries(page.properties);
  return {
    ...toObject(page),
    title:
      properties
        .map(([, property]) => property)
        .filter(({ type }) => type === 'title')
        .map(plainValue)[0] ?? '',
    properties: Object.fromEntries(properties.map(([name, property]) => [name, plainValue(property)])),
    parent: page.parent.page_id ?? null,
    dataSource: page.parent.data_source_id ?? null,
  };
}

export function toDatabase(database: ApiDatabase): Mapped {
  return { ...toObject(database), title: plain(database.title), dataSources: database.data_sources };
}

export function toDataSource(source: ApiDataSource): Mapped {
  return {
    ...toObject(source),
    name: plain(source.title),
    database: source.parent.database_id ?? null,
    columns: Object.entries(source.properties).map(([name, { type }]) => ({ name, type })),
  };
}
