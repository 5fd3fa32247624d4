import { messageOf, SitegraphError } from '../../../contracts/failure.js';
import { digest } from '../../../contracts/json.js';
import type { LoginFindings } from '../../../contracts/profile.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { hasScripts } from '../../page/form/scripted.js';
import {
  type Attempt,
  byCheapestDesk,
  NeedsBrowser,
  Refused,
  RefusedPlainly,
  refused,
  Unconfirmed,
} from './attempt.js';
import { browserDesk } from './browser-desk.js';
import { converse } from './dialogue.js';
import { findingsOf } from './findings.js';
import { type HttpDesk, httpDesk } from './http-desk.js';
import { findProof } from './probe.js';
import { showsSignedIn } from './signs.js';

/** Signs the profile in, over plain HTTP where the form allows it and in a browser otherwise, and says which. */
export async function logIn(attempt: Attempt): Promise<'HTML' | 'BROWSER'> {
  const { profile } = attempt.access;
  const [login, withoutScripts] = [digest(attempt.login), digest([attempt.login, 'HTML'])];
  const throwIfRefused = (tried: string): void => {
    if (profile.refusal?.login === tried) throw refused(profile.refusal.reason);
  };

  async function plainly(mayRender: boolean): Promise<'HTML'> {
    if (attempt.login.open || attempt.login.render) throw new NeedsBrowser('its source says so');
    if (!mayRender) throwIfRefused(withoutScripts);
    await keepingRefusal({ ...attempt, mayRender }, overHttp);
    return 'HTML';
  }

  async function rendered(why: string): Promise<'BROWSER'> {
    if (!attempt.mayRender) {
      throw new SitegraphError('BUDGET', `Signing in at ${attempt.login.url} takes a browser, since ${why}.`, {
        hint: 'Allow maxTier: BROWSER for one query, or run: sitegraph login',
      });
    }
    await keepingRefusal(attempt, inBrowser);
    return 'BROWSER';
  }

  const keepingRefusal: typeof onDraft = (...given) =>
    onDraft(...given).catch(async (error) => {
      // Secrets that have never worked get no benefit of the doubt: a few more tries could lock the account.
      const neverWorked = error instanceof Unconfirmed && error.code !== 'BLOCKED' && !profile.findings;
      if (error instanceof Refused || neverWorked)
        await profile.keepRefusal({
          reason: error.message,
          login: error instanceof RefusedPlainly ? withoutScripts : login,
        });
      throw error;
    });

  throwIfRefused(login);
  return byCheapestDesk<'HTML' | 'BROWSER'>(attempt, plainly, rendered);
}

/** The profile changes only once the login has worked. robots.txt does not speak to someone who has an account. */
async function onDraft(attempt: Attempt, work: (attempt: Attempt) => Promise<LoginFindings>): Promise<void> {
  const draft = attempt.access.profile.draft();
  const findings = await work({ ...attempt, access: { ...attempt.access, profile: draft, robots: false } });
  await attempt.access.profile.keepLogin(draft.storageState(), findings);
}

async function overHttp(attempt: Attempt): Promise<LoginFindings> {
  const desk = httpDesk(attempt);
  try {
    return await atHttpDesk(desk, attempt);
  } catch (error) {
    const isTurnedDown = [Refused, Unconfirmed, NeedsBrowser].some((kind) => error instanceof kind);
    if (!isTurnedDown || !desk.hasSkippedScripts()) throw error;
    const cause = error instanceof NeedsBrowser ? `The login at ${attempt.login.url} did not work.` : messageOf(error);
    throw new RefusedPlainly('LOGIN_REQUIRED', `${cause} Its form was sent without its scripts.`, {
      hint: 'Check the password, or sign in with a browser: install one, and allow maxTier: BROWSER.',
    });
  }
}

async function atHttpDesk(desk: HttpDesk, attempt: Attempt): Promise<LoginFindings> {
  const { login, web, access, signal } = attempt;
  const landing = await converse(desk, attempt);
  const shown = await showsSignedIn(landing, login);
  const proofUrl = shown && desk.canReturn() && !login.check ? landing.url : await findProof(attempt, [], shown);
  if (shown || proofUrl) return { tokenHeaders: {}, sessionStorage: {}, proofUrl };
  if (!hasScripts(landing) || !attempt.mayRender) throw unconfirmed(landing, attempt);
  // The form was plain, but the site behind it is drawn by scripts.
  return web.withTab({ access, signal, isolated: true }, async (tab) => {
    await tab.goto(login.check ?? landing.url);
    const page = await tab.settle((snapshot) => showsSignedIn(snapshot, login));
    if (!(await showsSignedIn(page, login))) throw unconfirmed(page, attempt);
    return findingsOf(tab, access, access.profile.origin);
  });
}

async function inBrowser(attempt: Attempt): Promise<LoginFindings> {
  const { login, web, access, signal } = attempt;
  const { landing, findings } = await web.withTab({ access, signal, isolated: true }, async (tab) => {
    try {
      const landing = await converse(browserDesk(attempt, tab), attempt);
      // The requests that show how the token travels follow the login by a moment.
      await tab.settle();
      return { landing, findings: await findingsOf(tab, access, access.profile.origin) };
    } catch (error) {
      if (error instanceof SitegraphError || signal.aborted || tab.page.isClosed()) throw error;
      const message = `The form at ${login.url} could not be worked: ${messageOf(error).split('\n')[0]}.`;
      throw new SitegraphError('LOGIN_REQUIRED', message, {
        hint: 'Name its parts with `login.username`, `login.password` and `login.submit`.',
      });
    }
  });
  await access.profile.keepLogin(access.profile.storageState(), findings);
  const shown = await showsSignedIn(landing, login);
  const proofUrl = await findProof(attempt, [landing.url], shown);
  if (!proofUrl && !shown) throw unconfirmed(landing, attempt);
  return { ...findings, proofUrl };
}

function unconfirmed(landing: Snapshot, { login }: Attempt): SitegraphError {
  const page = landing.url.replace(/\?.*/s, '');
  return new Unconfirmed(
    'LOGIN_REQUIRED',
    `The login ended on ${page}, where nothing matches \`signedIn\` (${login.signedIn}).`,
    {
      hint: 'Check the username and password. If they are right, correct `login.signedIn`, or set `login.check` to a page that shows it.',
    },
  );
}
