import { messageOf, SitegraphError } from '../../../contracts/failure.js';
import { digest } from '../../../contracts/json.js';
import type { LoginFindings } from '../../../contracts/profile.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { hasScripts } from '../../page/form/scripted.js';
import { type Attempt, NeedsBrowser, Refused, refused, Unconfirmed } from './attempt.js';
import { browserDesk } from './browser-desk.js';
import { converse } from './dialogue.js';
import { findingsOf } from './findings.js';
import { httpDesk } from './http-desk.js';
import { findProof } from './probe.js';
import { showsSignedIn } from './signs.js';

/** Signs the profile in, over plain HTTP where the form allows it and in a browser otherwise, and says which. */
export async function logIn(attempt: Attempt): Promise<'HTML' | 'BROWSER'> {
  const { profile } = attempt.access;
  const login = digest(attempt.login);
  if (profile.refusal?.login === login) throw refused(profile, profile.refusal.reason);
  try {
    const obstacle = attempt.login.open || attempt.login.render ? 'its source says so' : await tryPlainly(attempt);
    if (!obstacle) return 'HTML';
    if (!attempt.mayRender) {
      throw new SitegraphError('BUDGET', `Signing in at ${attempt.login.url} takes a browser, since ${obstacle}.`, {
        hint: 'Allow maxTier: BROWSER for one query, or run: sitegraph login',
      });
    }
    await onDraft(attempt, inBrowser);
    return 'BROWSER';
  } catch (error) {
    // Secrets that have never worked get no benefit of the doubt: a few more tries could lock the account.
    const neverWorked = error instanceof Unconfirmed && error.code !== 'BLOCKED' && !profile.findings;
    if (error instanceof Refused || neverWorked) await profile.keepRefusal({ reason: error.message, login });
    throw error;
  }
}

/** Answers what stands in the way, if anything does. */
async function tryPlainly(attempt: Attempt): Promise<string | undefined> {
  try {
    await onDraft(attempt, overHttp);
    return undefined;
  } catch (error) {
    if (error instanceof NeedsBrowser) return error.message;
    throw error;
  }
}

/** The profile changes only once the login has worked. robots.txt does not speak to someone who has an account. */
async function onDraft(attempt: Attempt, work: (attempt: Attempt) => Promise<LoginFindings>): Promise<void> {
  const draft = attempt.access.profile.draft();
  const findings = await work({ ...attempt, access: { ...attempt.access, profile: draft, robots: false } });
  await attempt.access.profile.keepLogin(draft.storageState(), findings);
}

async function overHttp(attempt: Attempt): Promise<LoginFindings> {
  const { login, web, access, signal } = attempt;
  const desk = httpDesk(attempt);
  const landing = await converse(desk, attempt);
  const shown = showsSignedIn(landing, login);
  const proofUrl = shown && desk.canReturn() && !login.check ? landing.url : await findProof(attempt, [], shown);
  if (shown || proofUrl) return { tokenHeaders: {}, sessionStorage: {}, proofUrl };
  if (!hasScripts(landing) || !attempt.mayRender) throw unconfirmed(landing, attempt);
  // The form was plain, but the site behind it is drawn by scripts.
  return web.withTab({ access, signal, isolated: true }, async (tab) => {
    await tab.goto(login.check ?? landing.url);
    const page = await tab.settle((snapshot) => showsSignedIn(snapshot, login));
    if (!showsSignedIn(page, login)) throw unconfirmed(page, attempt);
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
  const proofUrl = await findProof(attempt, [landing.url], showsSignedIn(landing, login));
  if (!proofUrl && !showsSignedIn(landing, login)) throw unconfirmed(landing, attempt);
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
