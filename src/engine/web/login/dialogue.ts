import { SitegraphError } from '../../../contracts/failure.js';
import { usernameOf } from '../../../contracts/profile.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { hasScripts } from '../../page/form/scripted.js';
import { factOf } from '../../page/threads/facts.js';
import { blocked, failureOfReply } from '../status.js';
import { widgetIn } from '../walls.js';
import { type Attempt, type Desk, loginRequired, NeedsBrowser, refused, type Screen, Unconfirmed } from './attempt.js';
import { askForCode, totpCode, totpSecretOf } from './codes.js';
import { type Control, type Demand, demandOf, isForLogin } from './controls.js';
import { isOutage } from './probe.js';
import { complaintOf, showsSignedIn } from './signs.js';

const MAX_SCREENS = 8;
const CODE_TRIES = { generated: 2, asked: 3 } as const;

const SAYS = {
  approve:
    /(approve|confirm|verify|tap)\b[^.]{0,60}\b(phone|device|app|notification)|check your (phone|e-?mail|inbox)/i,
  wrongSecret:
    /(wrong|incorrect|invalid|bad|unknown|not recogni[sz]ed)\W+(\w+\W+){0,3}(password|credentials|user|login)|(password|credentials)\W+(\w+\W+){0,6}(wrong|incorrect|invalid|not match)|(login|sign.?in) failed/i,
  enterCode: /(enter|type|provide)\b[^.]{0,60}\bcode\b|(verification|security|one.time|digit) code|two.(factor|step)/i,
  needsScripts: /javascript|csrf|token|cookies/i,
} as const;

/** What has been sent so far. */
interface Sent {
  username: boolean;
  password: boolean;
  codes: string[];
  approval: boolean;
  /** The names of further fields. */
  others: Set<string>;
}

/**
 * Answers screen after screen until the page shows `signedIn` or asks for nothing more, and returns that page.
 * The password is sent once at most.
 */
export async function converse(desk: Desk, attempt: Attempt): Promise<Snapshot> {
  const sent: Sent = { username: false, password: false, codes: [], approval: false, others: new Set() };
  let screen = await desk.open();
  let before = screen.snapshot;
  for (let count = 0; count < MAX_SCREENS; count++) {
    const { snapshot } = screen;
    if (await showsSignedIn(snapshot, attempt.login)) return snapshot;
    throwIfStopped(snapshot, sent);
    const next = await answer(desk, screen, before, sent, attempt);
    if (!next) return snapshot;
    [before, screen] = [snapshot, next];
  }
  throw loginRequired(
    `The login at ${attempt.login.url} did not end after ${MAX_SCREENS} steps.`,
    attempt.access.profile,
  );
}

/** A login page may well answer 401 or 403. An outage or a wall says nothing about the password. */
function throwIfStopped(snapshot: Snapshot, sent: Sent): void {
  const failure = failureOfReply(snapshot);
  if (failure?.code === 'NOT_FOUND' && !sent.username && !sent.password) {
    throw new SitegraphError('LOGIN_REQUIRED', `The login page ${snapshot.url} does not exist.`, {
      hint: "Correct the source's `login.url`.",
    });
  }
  if (failure && isOutage(failure.code)) throw SitegraphError.from(failure);
}

async function answer(
  desk: Desk,
  { snapshot, controls }: Screen,
  before: Snapshot,
  sent: Sent,
  attempt: Attempt,
): Promise<Screen | undefined> {
  const text = await factOf('text', snapshot);
  const demand =
    demandOf(controls) ?? (sent.password ? loneDemand(controls, text, attempt) : firstDemand(controls, sent));
  const complaint = await complaintOf(snapshot, before);
  const started = sent.username || sent.password;
  if (demand && isDue(demand, sent)) return desk.submit(await entriesFor(demand, sent, complaint, attempt));
  if (!started) throw noForm(snapshot, attempt);
  if (!sent.approval && !demand?.password && SAYS.approve.test(text)) {
    sent.approval = true;
    await awaitApproval(attempt);
    return desk.proceed();
  }
  const unanswered = !sent.password && sent.codes.length === 0 && !sent.approval;
  const rejected = demand?.password || unanswered || snapshot.status >= 400 || SAYS.wrongSecret.test(text);
  if (rejected) throw await rejection(snapshot, before, sent, attempt);
  return undefined;
}

/** The one field of a login page asks who one is, whatever it is called. */
function firstDemand([username, ...rest]: Control[], sent: Sent): Demand | undefined {
  return username && !rest.length && !sent.username && isForLogin(username)
    ? { username, code: [], others: [] }
    : undefined;
}

/** A step after the password whose one field says nothing of itself. The words around it, or a secret of its name, may. */
function loneDemand(controls: Control[], text: string, { access: { profile } }: Attempt): Demand | undefined {
  const [control, ...rest] = controls;
  if (!control || rest.length > 0) return undefined;
  if (Object.hasOwn(profile.secrets, control.name)) return { code: [], others: [control] };
  return SAYS.enterCode.test(text) && !/search|^q\b/i.test(control.words) ? { code: [control], others: [] } : undefined;
}

/** A form that asks again for what it has had is a rejection. One that asks for an address after it is a newsletter's. */
function isDue({ username, password, code, others }: Demand, sent: Sent): boolean {
  if (password) return !sent.password;
  if (!username && code.length === 0) return !sent.others.has(others[0]?.name ?? '');
  const started = sent.username || sent.password;
  return started ? code.length > 0 : username !== undefined;
}

async function entriesFor(
  demand: Demand,
  sent: Sent,
  complaint: string | undefined,
  attempt: Attempt,
): Promise<Map<Control, string>> {
  const { profile } = attempt.access;
  const entries = new Map<Control, string>();
  for (const control of demand.others) {
    sent.others.add(control.name);
    if (Object.hasOwn(profile.secrets, control.name)) entries.set(control, profile.secrets[control.name] ?? '');
  }
  const needed = (secret: string | undefined, name: string): string => {
    if (secret !== undefined) return secret;
    throw loginRequired(
      `The login at ${attempt.login.url} asks for a ${name}, and the profile "${profile.id}" has none.`,
      profile,
    );
  };
  if (demand.username) entries.set(demand.username, needed(usernameOf(profile), 'username'));
  if (demand.password) entries.set(demand.password, needed(profile.secrets.password, 'password'));
  // A code beside the password is for those who have set one up.
  if (demand.code.length > 0 && (!demand.password || totpSecretOf(profile))) {
    const code = await nextCode(sent, complaint, attempt);
    for (const [index, box] of demand.code.entries())
      entries.set(box, demand.code.length > 1 ? code.charAt(index) : code);
  }
  sent.username ||= demand.username !== undefined;
  sent.password ||= demand.password !== undefined;
  return entries;
}

async function nextCode({ codes }: Sent, complaint: string | undefined, attempt: Attempt): Promise<string> {
  const { profile } = attempt.access;
  const secret = totpSecretOf(profile);
  if (codes.length >= CODE_TRIES[secret ? 'generated' : 'asked']) {
    const reason = `${profile.origin} did not accept the one-time codes of the profile "${profile.id}"${quoted(complaint)}.`;
    throw secret ? refused(reason) : loginRequired(reason, profile);
  }
  const code = secret
    ? await totpCode(secret, codes.at(-1), attempt.signal)
    : await askForCode(attempt, codes.length > 0 ? (complaint ?? '') : undefined);
  codes.push(code);
  return code;
}

async function awaitApproval({ ask, access: { profile } }: Attempt): Promise<void> {
  const site = new URL(profile.origin).host;
  const approved = await ask({
    kind: 'CONFIRMATION',
    prompt: `${site} wants the login of the profile "${profile.id}" approved elsewhere. Approve it, then answer true.`,
  });
  if (approved !== true) throw loginRequired(`The login to ${site} was not approved.`, profile);
}

function noForm(snapshot: Snapshot, { login }: Attempt): Error {
  if (!snapshot.rendered && hasScripts(snapshot)) return new NeedsBrowser('its form is made by scripts');
  const failure = failureOfReply(snapshot);
  const message = `${login.url} shows no login form${failure ? ` (it answered ${snapshot.status})` : ''}.`;
  return new SitegraphError('LOGIN_REQUIRED', message, {
    hint: 'Set `login.open` to the control that shows it, or name its fields with `login.username` and `login.password`.',
  });
}

/** Why the site did not let us in. Only what can be laid on the secrets themselves is a refusal, which is remembered. */
async function rejection(
  snapshot: Snapshot,
  form: Snapshot,
  sent: Sent,
  { access: { profile } }: Attempt,
): Promise<Error> {
  const complaint = await complaintOf(snapshot, form);
  const blames = async (page: Snapshot): Promise<boolean> => SAYS.wrongSecret.test(await factOf('text', page));
  const blamesSecret = (await blames(snapshot)) && !(await blames(form));
  const captcha = widgetIn(form.body) ?? widgetIn(snapshot.body);
  const shown = /<(div|img|iframe|input)\b[^<>]{0,300}(captcha|turnstile)/i.test(form.body + snapshot.body);
  if (captcha && shown && !blamesSecret) {
    const { code, message, hint } = blocked(form.url.replace(/\?.*/s, ''), captcha);
    return new Unconfirmed(code, message, { hint });
  }
  // A person may mistype a code, and the next login gets a new one.
  if (sent.codes.length > 0 && !totpSecretOf(profile)) {
    return loginRequired(`${profile.origin} did not accept the one-time code${quoted(complaint)}.`, profile);
  }
  const clear =
    blamesSecret || snapshot.status === 401 || (complaint !== undefined && !SAYS.needsScripts.test(complaint));
  if (!clear && !snapshot.rendered && hasScripts(form) && sent.codes.length === 0)
    return new NeedsBrowser('its form did nothing without scripts');
  const what = sent.codes.length > 0 ? 'password or the one-time code' : 'username and password';
  return refused(`${profile.origin} did not accept the ${what} of the profile "${profile.id}"${quoted(complaint)}.`);
}

function quoted(complaint: string | undefined): string {
  return complaint ? `: "${complaint.replace(/\.$/, '')}"` : '';
}
