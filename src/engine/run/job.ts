import { parseInput, SitegraphError } from '../../contracts/failure.js';
import { formAddress } from '../../contracts/form.js';
import type { JsonObject } from '../../contracts/json.js';
import type { Site } from '../../contracts/knowledge.js';
import type { Load } from '../../contracts/load.js';
import type { Recipe } from '../../contracts/recipe.js';
import type { Operation, Source, Subject } from '../../contracts/source.js';
import { fillTemplate } from '../../contracts/url-template.js';
import type { Access } from '../../contracts/web.js';
import type { Owner } from '../knowledge/examples.js';
import { createCookieJar } from '../web/cookie-jar.js';
import type { Run } from './run.js';

/**
 * What the last page of a visit showed of the session. An `undrawn` page lacks `signedIn`, but its scripts might add
 * that. A `shell` shows nothing yet, and the browser will look next.
 */
export type SessionSign = 'in' | 'unmarked' | 'undrawn' | 'shell';

/** Who visits what. A caller's own URL has no source and no operation. */
export interface Visitor {
  readonly run: Run;
  readonly access: Access;
  readonly source?: Source;
  readonly operation?: Operation;
  readonly url?: string;
  /** Within `signedIn`: where the check of each page reports to. */
  readonly session?: { sign?: SessionSign };
}

/** One load of one operation. It never changes; what a rung saw is in what the rung returns. */
export interface Job extends Visitor {
  readonly source: Source;
  readonly operation: Operation;
  readonly load: Load;
  /** The load's input, validated and with its defaults. */
  readonly input: JsonObject;
  /** The page to read, if the operation has one. */
  readonly url?: string;
  readonly batch: Batch;
}

/** The jobs of one attempt of a run, and the work that is done once for all of them. */
export class Batch {
  readonly jobs: Job[] = [];
  /** Learning the operation's recipe. If that fails, it fails for all. */
  learning?: Promise<Recipe>;
  /** The one call of a `batch` adapter. */
  call?: Promise<{ value: unknown; url: string; fetchedAt: number }>;
}

/** A job that is alone in its batch, unless one is given. */
export function createJob({ batch = new Batch(), ...parts }: Omit<Job, 'input' | 'batch'> & { batch?: Batch }): Job {
  const { source, operation, load } = parts;
  const input = parseInput(operation.inputSchema, load.input, `The input of ${source.name}.${operation.name}`);
  const { byKey, shape, url: template, examples } = operation;
  let url = parts.url ?? (template && fillTemplate(template, input));
  if (byKey && shape.key === 'url') input.url = url = ownPage(String(input.url), source);
  // An API's record may have its page on another site, which need not stop the API from being asked.
  if (load.url !== undefined) url ??= (operation.api || operation.batch ? ownPageIfAny : ownPage)(load.url, source);
  // A list with no url of its own is the page that its example shows.
  if (!byKey && !operation.input.length) url ??= examples[0]?.url;
  if (url && operation.form && operation.kind !== 'action') url = formAddress({ address: url, input });
  if (load.cursor?.url !== undefined) url = ownPage(load.cursor.url, source);
  // A list's pages are one visit, and share the cookies that they set.
  const access =
    operation.kind === 'list' ? { ...parts.access, jar: createCookieJar(parts.access.profile) } : parts.access;
  const job = { ...parts, access, batch, input, url };
  batch.jobs.push(job);
  return job;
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

/** `books.Book.price`, as messages name it. `page.extract` has no source, and only its fields have names. */
export function nameOf({ source, operation }: Subject, field?: string): string {
  return source.name ? [source.name, operation.name, field].filter(Boolean).join('.') : (field ?? 'extract');
}

export function siteOf(run: Run, origin: string): Site {
  return { origin, profile: run.request.profile };
}

export function ownerOf({ run, source, operation }: Job): Owner {
  return { source, operation, profile: run.request.profile };
}

/**
 * Awaited before each step that could change something. The cache is invalidated now as well as after the write,
 * since the process may not live to see its end.
 */
export async function startWrite(job: Job, description: string): Promise<void> {
  if (!job.run.state.effectStarted) await invalidate(job);
  await job.run.startEffect(description);
}

export async function invalidate({ run, source }: Job): Promise<void> {
  run.deps.knowledge.recentPages.clear();
  await run.deps.generations.advance(source.name);
}
