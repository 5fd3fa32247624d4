import { type FailureCode, failureOf } from '../../contracts/failure.js';
import type { Exchange, Snapshot } from '../../contracts/snapshot.js';
import type { Operation } from '../../contracts/source.js';
import type { Tab, TabOptions } from '../../contracts/tab.js';
import type { Access } from '../../contracts/web.js';
import { createEvidenceStore, createScreenshots } from '../../store/evidence.js';
import { inputsOf } from '../induce/api/fill.js';
import { withoutPageTokens } from '../page/scrub.js';
import { type Job, siteOf, type Visitor } from '../run/job.js';
import type { Run } from '../run/run.js';
import { within } from '../web/browser/errors.js';

const LONGEST_HTML = 1_000_000;
const TAKING_MS = 5000;
const SCREENSHOTS_PER_RUN = 50;
/** The page has nothing to add to these. */
const SELF_EXPLAINING: FailureCode[] = ['NOT_FOUND', 'CANCELLED', 'FORBIDDEN', 'ROBOTS', 'NETWORK', 'CRASH'];

interface Evidence {
  snapshot: Snapshot;
  screenshot?: Uint8Array;
}

export interface TabUse<Result> extends Pick<TabOptions, 'isolated' | 'isWriting' | 'withImages'> {
  /** Whether a result is a failure too. */
  failed?(result: Result): boolean;
  /** The site that the visit teaches about, where the visitor has no source. */
  origin?: string;
}

/** One counted browser page, whose tokens and endpoints are learned. If the work on it fails, the run keeps a screenshot and a redacted Snapshot. */
export async function withTab<Result>(
  visitor: Visitor,
  {
    isolated = hasOwnSession(visitor.access, visitor.operation),
    isWriting,
    withImages,
    failed,
    origin,
  }: TabUse<Result>,
  use: (tab: Tab) => Promise<Result>,
): Promise<Result> {
  const { run, access, source } = visitor;
  let traffic: readonly Exchange[] = [];
  const { locale, timezone } = source?.values ?? {};
  const options: TabOptions = { access, signal: run.signal, isolated, isWriting, withImages, locale, timezone };
  let evidence: Evidence | undefined;
  async function look(tab: Tab): Promise<void> {
    if (run.hasEvidence || run.signal.aborted) return;
    run.hasEvidence = true;
    const taken = <Value>(work: Promise<Value>): Promise<Value | undefined> =>
      within(TAKING_MS, 'The page', work).catch(() => undefined);
    const [snapshot, screenshot] = await Promise.all([taken(tab.snapshot()), taken(tab.screenshot())]);
    evidence = snapshot && { snapshot, screenshot };
  }

  try {
    const result = await run.deps.web.withTab(options, async (tab) => {
      run.spend('browserPages');
      run.tabs.add(tab);
      try {
        const result = await use(tab);
        if (failed?.(result)) await look(tab);
        return result;
      } catch (error) {
        if (!SELF_EXPLAINING.includes(failureOf(error).code)) await look(tab);
        throw error;
      } finally {
        run.tabs.delete(tab);
        traffic = [...tab.traffic];
        run.deps.knowledge.tokens.values.notice(traffic);
      }
    });
    await learnFromTraffic(visitor, source?.origin || origin, traffic).catch(run.deps.report);
    return result;
  } finally {
    // Only now has the profile been given the page's new cookies and tokens, and so only now can they be redacted.
    if (evidence) await keep(run, evidence).catch(run.deps.report);
  }
}

async function learnFromTraffic(
  { run, access: { profile }, operation, input = {} }: Visitor & Partial<Pick<Job, 'input'>>,
  origin: string | undefined,
  traffic: readonly Exchange[],
): Promise<void> {
  if (!origin || !traffic.length) return;
  const { endpoints, tokens } = run.deps.knowledge;
  const isAddress = operation?.byKey === true && operation.shape.key === 'url' && input.url !== undefined;
  const inputs = inputsOf(input, isAddress);
  endpoints.note(siteOf(run, origin), traffic, isAddress ? [inputs['url.stem'] ?? ''] : Object.values(inputs));
  await tokens.keep({ origin, profile }, traffic);
}

/** A site may keep a search in its session, which another search in the same context would replace. */
function hasOwnSession({ jar, profile }: Access, operation: Operation | undefined): boolean {
  return jar !== undefined && (!jar.isEmpty() || (!profile && Boolean(operation?.input.length)));
}

function keep({ id, deps }: Run, { snapshot, screenshot }: Evidence): Promise<void> {
  const { url, status, body, traffic = [], warnings = [] } = snapshot;
  const requests = traffic.map((exchange) => ({
    method: exchange.method,
    url: exchange.url.replace(/\?.*/s, ''),
    status: exchange.status,
  }));
  const html = withoutPageTokens(body, { hiddenFields: true });
  const page = deps.credentials.redact({ url, status, html, requests, warnings });
  return createEvidenceStore(deps.store.records).put(id, {
    ...page,
    html: page.html.slice(0, LONGEST_HTML),
    screenshot: screenshot && Buffer.from(screenshot).toString('base64'),
  });
}

/** For a run that asked for screenshots: keeps what the tab shows, if that has changed. It never fails the run. */
export async function takeScreenshot(run: Run, tab: Tab): Promise<void> {
  const last = run.lastScreenshot;
  const number = (last?.number ?? 0) + 1;
  if (!run.request.screenshots || number > SCREENSHOTS_PER_RUN) return;
  const bytes = await within(TAKING_MS, 'The screenshot', tab.screenshot()).catch(() => undefined);
  const image = bytes && Buffer.from(bytes).toString('base64');
  if (!image || image === last?.image) return;
  run.lastScreenshot = { number, image };
  await createScreenshots(run.deps.store.records).put(run.id, number, image).catch(run.deps.report);
  run.emit({ type: 'ScreenshotTaken', number, url: tab.page.url() });
}
