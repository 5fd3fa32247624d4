import type { Page } from 'playwright-core';
import { messageOf, SitegraphError } from '../../contracts/failure.js';
import type { Json, JsonObject } from '../../contracts/json.js';
import type { Source } from '../../contracts/source.js';
import type { Access } from '../../contracts/web.js';
import { sourceOfHost } from '../../sources/load-stages.js';
import { asFunction } from '../knowledge/adapters.js';
import { sentValues } from '../knowledge/tokens.js';
import { withoutTokens } from '../page/scrub.js';
import { siteOf } from '../run/job.js';
import type { Run } from '../run/run.js';
import { untilAborted } from '../web/waiting.js';
import { withTab } from './evidence.js';
import { accessFor } from './session.js';
import { fetchSnapshot } from './visit.js';

const LIMIT = { ms: 30_000, characters: 1_000_000 } as const;
const READS = ['GET', 'HEAD', 'OPTIONS'];

export interface AdapterCall {
  origin: string;
  name: string;
  args?: Json;
}

/** Runs an approved adapter in a tab of the run's profile, which can reach that site's hosts alone. */
export async function callAdapter(run: Run, { origin: address, name, args = {} }: AdapterCall): Promise<Json> {
  const { deps } = run;
  const { origin, code, approved } = await deps.knowledge.adapters.named(siteOf(run, address), name);
  if (!approved) {
    throw new SitegraphError('FORBIDDEN', `The adapter "${name}" was written by a model, and nobody has approved it.`, {
      hint: `Read it with: sitegraph knowledge ${origin} --json. Then give its hash to approveAdapter.`,
    });
  }
  run.require('BROWSER', 'An adapter');
  const source = sourceOfHost(deps.catalog, origin);
  const access = await confinedAccess(run, origin, source);
  const sent = (await deps.knowledge.tokens.held({ origin, profile: access.profile }))?.[origin];
  const tokens = sentValues(sent);
  const { cookie: _, ...headers } = { ...access.profile?.headersFor(origin), ...sent?.headers };
  const credentials = { ...tokens, ...access.profile?.secrets, headers };
  const hidden = (text: string): string => withoutTokens(deps.credentials.redact(text), tokens);
  try {
    const text = await withTab({ run, access }, {}, async (tab) => {
      await tab.goto(`${origin}/`);
      const { page } = tab;
      await page.route('**/*', async (route) => {
        const request = route.request();
        const announced = READS.includes(request.method())
          ? Promise.resolve()
          : run.startEffect(`${request.method()} ${hidden(request.url())}`);
        await announced
          .then(
            () => route.fallback(),
            () => route.abort(),
          )
          .catch(() => {});
      });
      return evaluate(page, name, callOf(code, args, credentials), hidden);
    });
    return JSON.parse(hidden(text));
  } finally {
    if (source && run.state.effectStarted) await deps.generations.advance(source.name);
  }
}

/** Naming a host as one's own also lets it be private, so a caller's origin must first pass the gate without that. */
async function confinedAccess(run: Run, origin: string, source: Source | undefined): Promise<Access> {
  if (source) return { ...(await accessFor(run, source)), confined: true };
  const access = await accessFor(run, { url: origin });
  await fetchSnapshot({ run, access }, { url: `${origin}/`, method: 'HEAD', redirect: 'manual' }, 'HTML');
  return { ...access, hosts: [new URL(origin).host], confined: true };
}

/** The arguments go in as a string of JSON, so that no text in them can become code. Too long a result stays in the tab. */
function callOf(code: string, args: Json, credentials: JsonObject): string {
  const given = `JSON.parse(${JSON.stringify(JSON.stringify([args, credentials]))})`;
  return `Promise.resolve(${asFunction(code)}(...${given})).then((value) => (JSON.stringify(value) ?? 'null').slice(0, ${LIMIT.characters + 1}))`;
}

async function evaluate(page: Page, name: string, call: string, hidden: (text: string) => string): Promise<string> {
  const timeout = AbortSignal.timeout(LIMIT.ms);
  let text: string;
  try {
    text = String(await untilAborted(page.evaluate(call), timeout));
  } catch (error) {
    if (timeout.aborted) {
      await page.close().catch(() => {});
      throw new SitegraphError('BUDGET', `The adapter "${name}" did not end within ${LIMIT.ms / 1000} s.`, {
        hint: 'Have it do less in one call.',
      });
    }
    const cause = hidden(messageOf(error))
      .replace(/^page\.evaluate: /, '')
      .split('\n')[0]
      ?.slice(0, 500);
    throw new SitegraphError('DRIFT', `The adapter "${name}" threw: ${cause}`, {
      hint: "Check it against what the site answers now. It can reach only that site's hosts.",
    });
  }
  if (text.length <= LIMIT.characters) return text;
  const message = `The adapter "${name}" returned more than ${LIMIT.characters} characters of JSON.`;
  throw new SitegraphError('TOO_LARGE', message, { hint: 'Return less, or a page at a time.' });
}
