// A saved page is given to the login that needs no browser, and what it would send is looked at. Nothing is fetched.
import type { Profile } from '../../../src/contracts/profile.js';
import type { Snapshot } from '../../../src/contracts/snapshot.js';
import type { WebRequest } from '../../../src/contracts/web.js';
import { snapshotOf } from '../../../src/engine/page/decode.js';
import type { Attempt } from '../../../src/engine/web/login/attempt.js';
import { converse } from '../../../src/engine/web/login/dialogue.js';
import { httpDesk } from '../../../src/engine/web/login/http-desk.js';
import { familyOf, foldOf } from '../../judge/families.js';
import { type PageOutcomes, sharesBySite } from '../learning/shares.js';
import type { EvalSet } from '../set.js';

const SECRETS = { username: 'the-username', password: 'the-password' };
/** The misses of these folds are never shown, so that the rules are not fitted to them. */
const UNREAD_FOLDS = 2;

interface Prediction {
  username?: string;
  password?: string;
  error?: string;
}

/** The source names the hosts that the page's forms are sent to, as its author would have to. */
async function sentFrom(page: Snapshot): Promise<Prediction> {
  const actions = [...page.body.matchAll(/<form\b[^>]*\baction=["']?([^"'\s>]+)/gi)];
  const hosts = actions.flatMap(([, action]) => URL.parse(action, page.url)?.host ?? []);
  const profile = { id: 'me', origin: new URL(page.url).origin, secrets: SECRETS } as unknown as Profile;
  let sent: WebRequest | undefined;
  async function snapshot(request: WebRequest): Promise<Snapshot> {
    if (!request.method) return page;
    sent = request;
    throw new Error('sent');
  }
  const login = { url: page.url, signedIn: ':not(*)' };
  const attempt = { login, mayRender: false, access: { hosts, robots: false, profile }, web: { snapshot } } as Attempt;
  const error = await converse(httpDesk(attempt), attempt).then(String, ({ message }) => message);
  const type = sent?.headers?.['content-type'];
  const form = type && (await new Response(sent?.body as BodyInit, { headers: { 'content-type': type } }).formData());
  const nameOf = (secret: string): string | undefined => [...(form || [])].find(([, value]) => value === secret)?.[0];
  return nameOf(SECRETS.password)
    ? { username: nameOf(SECRETS.username), password: nameOf(SECRETS.password) }
    : { error };
}

const pages: (PageOutcomes & { isUnread: boolean })[] = [];

export default {
  name: 'login-forms',
  async predict(run) {
    for (const item of run.corpora.load('login-forms').cases) {
      if (!run.enter(familyOf(item))) continue;
      const headers = { 'content-type': 'text/html; charset=utf-8' };
      const page = snapshotOf({
        url: item.url as string,
        status: 200,
        headers,
        bytes: run.corpora.read(item),
        fetchedAt: 0,
      });
      const [{ outcome, kind, wanted, got }] = run.corpora.verdicts('login-forms', item.id, await sentFrom(page));
      const isUnread = foldOf(familyOf(item)) < UNREAD_FOLDS;
      if (kind && !isUnread)
        run.miss(`${item.id}: ${outcome} ${kind}; wanted ${JSON.stringify(wanted)}, got ${JSON.stringify(got)}`);
      pages.push({ site: item.site as string, outcomes: [outcome], isUnread });
    }
    return {};
  },
  score: () => ({ ...sharesBySite(pages), unread: sharesBySite(pages.filter(({ isUnread }) => isUnread)) }),
} satisfies EvalSet;
