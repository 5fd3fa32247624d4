import { basename } from 'node:path';
import type { z } from 'zod';
import { parseInput, SitegraphError } from '../../contracts/failure.js';
import { byName } from '../../contracts/json.js';
import { type Draft, DraftRequest, type DraftShape, type WrittenExample } from '../../contracts/learning.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import { type Catalog, sourceNamed } from '../../contracts/source.js';
import { folderNameOf } from '../../sources/load-stages.js';
import { withParts } from '../induce/draft/add-to-text.js';
import { planFromPages } from '../induce/draft/from-pages.js';
import { unusedName } from '../induce/draft/guess.js';
import type { GivenValue, SourcePlan } from '../induce/draft/plan.js';
import { hasOwnPages, partsOf, sourceNameFor, sourceText } from '../induce/draft/source-text.js';
import { trialOf } from '../induce/draft/trial.js';
import { excused } from '../learn/examples/excuse.js';
import { contextOf } from '../page/context.js';
import { mayRenderMore } from '../page/shell.js';
import { factOf, loadContext } from '../page/threads/facts.js';
import { pageWithContent } from '../reach/cheapest-page.js';
import { guardOf } from '../reach/find-login.js';
import { callersPages, type Pages } from '../reach/pages.js';
import type { Run } from '../run/run.js';
import { onPage } from './draft-on-page.js';
import type { TaskResult } from './task.js';

/** Root fields of the core, which a source's name must not take. */
const CORE_NAMES = ['page', 'run', 'runs', 'sources', 'knowledge', 'activity', 'crawl', 'doubts', 'query', 'default'];

/** Drafts a source from one page. It saves nothing. */
export async function runDraft(run: Run): Promise<TaskResult> {
  const request = parseInput(DraftRequest, run.request.attachment, 'The draft');
  const { url, examples, describe, shape, optional } = request;
  const guard = await guardOf(run, url, request.signIn);
  const pages = await callersPages(run, url);
  const { plan, snapshot } = await (describe
    ? described(run, pages, url, describe)
    : request.pages.length
      ? fromPages(pages, request.pages)
      : planFor(pages, url, examples, shape));
  for (const field of plan.fields) field.optional ||= optional.includes(field.name);
  const hasValues = plan.fields.some(
    (field) => field.name !== 'url' && !plan.failures.some((failure) => failure.field === field.name),
  );
  if (!hasValues) {
    const hint = 'Name a value that it shows, such as: --example title="The Title"';
    const values = Object.fromEntries(examples.map(({ field, value }) => [field, value]));
    const failures = await excused(plan.failures, [{ url, snapshot, values }], plan.fields);
    const [first] = failures;
    if (first)
      throw SitegraphError.from({
        code: first.code,
        hint: first.hint,
        message: [...new Set(failures.map(({ message }) => message))].join('\n'),
      });
    const message = `${snapshot.url} has no heading, structured data, labels or rows to guess fields from.`;
    throw new SitegraphError('NOT_LEARNED', message, { hint });
  }
  const whole = examples.length || describe || request.pages.length ? plan : await withDetail(pages, plan, snapshot);
  const draft = draftOf(run, { ...whole, guard, type: request.type ?? whole.type }, new URL(snapshot.url), request);
  return {
    output: { name: draft.name, folder: draft.folder },
    detail: draft,
    tier: snapshot.rendered ? 'BROWSER' : 'HTML',
    failures: draft.failures,
  };
}

export function takenNames({ sources }: Catalog): string[] {
  return [...sources.keys(), ...CORE_NAMES];
}

export function unusedSourceName(catalog: Catalog, page: URL, given?: string): string {
  const taken = takenNames(catalog).map((name) => ({ name }));
  if (taken.some(({ name }) => name === given))
    throw new SitegraphError('BAD_INPUT', `The name "${given}" is taken.`, {
      hint: `Choose another, or add to that source with: sitegraph add URL --to ${given}`,
    });
  return given ?? unusedName(sourceNameFor(page), taken);
}

function draftOf(run: Run, given: SourcePlan, page: URL, request: z.output<typeof DraftRequest>): Draft {
  const { catalog, credentials } = run.deps;
  const plan = credentials.redact(given, page.origin);
  const known = request.addTo === undefined ? undefined : sourceNamed(catalog, request.name);
  const name = known?.name ?? unusedSourceName(catalog, page, request.name);
  const names = [
    ...Object.keys({ ...known?.shapes, ...known?.queries }),
    ...(request.addTo?.match(/(?<=const )\w+/g) ?? []),
  ];
  const parts = partsOf(plan, page.origin, names);
  return {
    name,
    folder: known?.folder ? basename(known.folder) : unusedFolder(catalog, page, name),
    source: known
      ? withParts(request.addTo ?? '', known.login ? { ...parts, login: [] } : parts)
      : sourceText(plan, name, page.origin),
    queries: parts.queries.flatMap((line) => /^ {4}(\w+):/.exec(line)?.[1] ?? []),
    trial: trialOf(plan),
    guesses: plan.fields.filter(({ basis, name }) => basis && name !== 'url').map((field) => field.name),
    failures: plan.failures,
  };
}

/** A host's first source has the folder of its name, and each further one adds its own. */
export function unusedFolder({ sources }: Catalog, page: URL, name: string): string {
  const own = folderNameOf(page.href);
  const isTaken = [...sources.values()].some(({ folder }) => folder && basename(folder) === own);
  return isTaken ? `${own}-${name.toLowerCase()}` : own;
}

/** The examples are taken at their word, and learning will say which are not on their pages. */
async function fromPages(pages: Pages, examples: WrittenExample[]): Promise<{ plan: SourcePlan; snapshot: Snapshot }> {
  const { url, items = [] } = examples.find((each) => each.items) ?? (examples[0] as WrittenExample);
  const snapshot = await pageWithContent((rendered) => pages.get(url, rendered));
  // Rows that lead to pages of their own are entities.
  const shared = Object.keys(items[0] ?? {}).filter((name) =>
    items.every((item) => typeof item[name] === 'string' || typeof item[name] === 'number'),
  );
  const given = items.flatMap((item) => shared.map((field) => ({ field, value: String(item[field]) })));
  const rows = given.length ? (await onPage('plan', snapshot, given, 'LIST')).list?.items : undefined;
  const rowUrls = rows?.map((row) => row.url as string | undefined);
  await loadContext(snapshot);
  return { plan: planFromPages(examples, contextOf(snapshot), rowUrls), snapshot };
}

async function planFor(
  pages: Pages,
  url: string,
  examples: GivenValue[],
  shape?: DraftShape,
): Promise<{ plan: SourcePlan; snapshot: Snapshot }> {
  const { plain, rendered, obstacle, last } = await pages.cheapest(
    async (inBrowser) => {
      const snapshot = await pages.get(url, inBrowser);
      return { plan: await onPage('plan', snapshot, examples, shape), snapshot };
    },
    ({ plan, snapshot }) =>
      examples.length ? plan.failures.length > 0 && mayRenderMore(snapshot) : !plan.list && factOf('isShell', snapshot),
  );
  if (obstacle && last.plan.fields.length <= last.plan.failures.length && (await factOf('isShell', last.snapshot)))
    throw SitegraphError.from(obstacle);
  return plain && rendered && rendered.plan.failures.length > plain.plan.failures.length ? plain : last;
}

async function described(
  run: Run,
  pages: Pages,
  url: string,
  sentence: string,
): Promise<{ plan: SourcePlan; snapshot: Snapshot }> {
  const { planDescribed } = await import('./described.js');
  const snapshot = await pageWithContent((rendered) => pages.get(url, rendered));
  return { plan: await planDescribed(run, snapshot, sentence), snapshot };
}

/** Adds what a row's own page seems to have beyond the row. */
async function withDetail(pages: Pages, plan: SourcePlan, list: Snapshot): Promise<SourcePlan> {
  const [row, other] = plan.list?.items ?? [];
  if (!row || !hasOwnPages(plan, new URL(list.url).origin)) return plan;
  const page = await pages.ifAny(() => pages.get(String(row.url), list.rendered));
  const detail = page && (await onPage('record', page));
  const values = detail?.record?.values ?? {};
  const inRow = Object.values(row).map(String);
  const added = (detail?.fields ?? []).filter(
    ({ name }) => !plan.fields.some((field) => field.name === name) && !inRow.includes(String(values[name])),
  );
  // A heading that the next row's page has too, such as "Edit post", says nothing of the record.
  const heading = added.find(({ basis }) => basis === 'the heading');
  const second = heading && other && (await pages.ifAny(() => pages.get(String(other.url), list.rendered)));
  const isFixed = second && (await onPage('record', second)).record?.values[heading.name] === values[heading.name];
  const more = added.filter((field) => !(isFixed && field === heading));
  if (!page || !more.length) return plan;
  return {
    ...plan,
    type: detail?.type,
    fields: [...plan.fields, ...more.map((field) => ({ ...field, optional: field.type.kind !== 'array' }))],
    record: { url: page.url, values: byName(more, ({ name }) => values[name] ?? null) },
  };
}
