import { parseInput, SitegraphError } from '../../contracts/failure.js';
import type { JsonObject } from '../../contracts/json.js';
import type { Load } from '../../contracts/load.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { Operation, Source } from '../../contracts/source.js';
import { fillTemplate } from '../../contracts/url-template.js';
import type { Access } from '../../contracts/web.js';
import type { Run } from './run.js';

/** One load of one operation, on its way up the ladder. */
export interface Job {
  run: Run;
  source: Source;
  operation: Operation;
  load: Load;
  /** The load's input, validated and with its defaults. */
  input: JsonObject;
  access: Access;
  /** The other jobs of the same run and attempt, this one included. */
  batch: Job[];
  /** The page to read, if the operation has one. */
  url?: string;
  /** The last page that a rung saw, for the rungs above it. */
  snapshot?: Snapshot;
  /** A field that is wanted is known to be on the rendered page alone. */
  needsBrowser?: boolean;
}

export function createJob(parts: Omit<Job, 'input' | 'url'>): Job {
  const { source, operation, load } = parts;
  const input = parseInput(operation.inputSchema, load.input, `The input of ${source.name}.${operation.name}`);
  const { byKey, shape, url: template, examples } = operation;
  let url = template && fillTemplate(template, input);
  if (byKey && shape.key === 'url') input.url = url = ownPage(String(input.url), source);
  // An API's record may have its page on another site, which need not stop the API from being asked.
  if (load.url !== undefined) url ??= (operation.api || operation.batch ? ownPageIfAny : ownPage)(load.url, source);
  // A list with no url of its own is the page that its example shows.
  if (!byKey && !operation.input.length) url ??= examples[0]?.url;
  return { ...parts, input, url: load.cursor?.url === undefined ? url : ownPage(load.cursor.url, source) };
}

/** A path or an address, made whole. It must be on the source's hosts, since it is fetched with the source's rights. */
export function ownPage(address: string, source: Source): string {
  if (!URL.canParse(address, source.origin))
    throw new SitegraphError('BAD_INPUT', `"${address}" is not a path or an address.`);
  const url = new URL(address, `${source.origin}/`);
  const bare = (host: string): string => host.replace(/^www\./, '');
  if (
    /^https?:$/.test(url.protocol) &&
    source.hosts.some((host) => bare(host) === bare(url.host) || host === url.hostname)
  )
    return url.href;
  throw new SitegraphError('FORBIDDEN', `${url.href} is not on the site of ${source.name}.`, {
    hint: `If it belongs there, add "${url.host}" to the source's hosts.`,
  });
}

export function ownPageIfAny(address: string, source: Source): string | undefined {
  try {
    return ownPage(address, source);
  } catch {
    return undefined;
  }
}

/** `books.Book.price`, as messages name it. */
export function nameOf({ source, operation }: Pick<Job, 'source' | 'operation'>, field?: string): string {
  return [source.name, operation.name, field].filter(Boolean).join('.');
}
