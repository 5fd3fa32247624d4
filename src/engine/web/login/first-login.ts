// Works out a source's `login` from the site itself.
import { SitegraphError } from '../../../contracts/failure.js';
import type { LoginFindings } from '../../../contracts/profile.js';
import { usernameOf } from '../../../contracts/profile.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Login } from '../../../contracts/source.js';
import { contextOf } from '../../page/context.js';
import { all, documentOf, type Element, first } from '../../page/dom.js';
import { hasScripts } from '../../page/form/scripted.js';
import { classesOf, namesOf, textOf } from '../../page/text.js';
import { type Attempt, byCheapestDesk, NeedsBrowser } from './attempt.js';
import { browserDesk } from './browser-desk.js';
import { demandOf, saysLogin } from './controls.js';
import { converse } from './dialogue.js';
import { findingsOf } from './findings.js';
import { httpDesk } from './http-desk.js';
import { wasSentToLogin } from './signs.js';
import { controlsOf } from './static-form.js';

type Visit = Omit<Attempt, 'login'>;

const OUT_PATH = /log_?-?(out|off)|sign_?-?(out|off)|abmelden|d[eé]connexion/i;
const OUT_WORDS =
  /^((log|sign).?(out|off)|abmelden|ausloggen|(se )?déconne\p{L}+|cerrar sesión|salir|sair|esci|uitloggen|wyloguj|выйти|выход|ログアウト|退出|로그아웃)/iu;
const OUT_ANYWHERE = ['logout', 'log-out', 'log_out', 'signout', 'sign-out', 'sign_out']
  .map((word) => `a[href*=${word} i], form[action*=${word} i]`)
  .join(', ');
const OWN_CORNER = /user|account|avatar|profile|logged|signed/i;
const RETURN_PARAMETER = /next|return|redirect|continue|dest|goto|back|came|^(to|url|from|r)$/i;

/** A login whose `signedIn` is not known yet, and the pages that a stranger sees. */
export interface LoginPage {
  url: string;
  open?: string;
  strangers: Snapshot[];
}

/** Where a stranger who saw `page` in place of `url` would sign in. It is looked for in the browser only if it has to be. */
export async function findLoginPage(visit: Visit, url: string, page: Snapshot): Promise<LoginPage | undefined> {
  const { web, signal, mayRender } = visit;
  const access = { ...visit.access, profile: undefined, robots: false };
  const strangers = [page];
  const on = (seen: Snapshot): Omit<LoginPage, 'strangers'> | undefined => {
    if (seen.kind !== 'html') return undefined;
    const demand = demandOf([...controlsOf(seen, {}, !seen.rendered).keys()]);
    if (demand?.password || wasSentToLogin(seen, url)) return { url: withoutReturn(seen.url, url) };
    const controls = all(documentOf(seen), 'a, button').filter(
      (each) => textOf(each).length < 30 && saysLogin(textOf(each)),
    );
    const link = controls.map(({ attribs: { href = '#' } }) =>
      href === '#' ? null : URL.parse(href, contextOf(seen).baseUrl),
    );
    const address = link.find((each) => each && /^https?:$/.test(each.protocol));
    if (address) return { url: withoutReturn(address.href, url) };
    if (demand?.username && seen.url !== url) return { url: withoutReturn(seen.url, url) };
    const [opener] = seen.rendered ? controls : [];
    return opener && { url: seen.url, open: `${opener.name}:has-text(${JSON.stringify(textOf(opener))})` };
  };
  const see = (seen: Snapshot): ReturnType<typeof on> => {
    strangers.push(seen);
    return on(seen);
  };
  let found = on(page);
  if (!found && page.status >= 400) found = see(await web.snapshot({ url: new URL('/', url).href, access, signal }));
  if (!found && mayRender && hasScripts(page)) {
    found = await web.withTab({ access, signal, isolated: true }, async (tab) => {
      await tab.goto(url);
      return see(await tab.settle());
    });
  }
  return found && { ...found, strangers };
}

/** A login's address says where to go afterwards, which is no part of it. */
function withoutReturn(address: string, asked: string): string {
  const url = new URL(address);
  for (const name of address === asked ? [] : [...url.searchParams.keys()])
    if (RETURN_PARAMETER.test(name)) url.searchParams.delete(name);
  return url.href;
}

/** Signs the profile in, and finds what `url` then shows that a stranger's pages do not. The password is sent once. */
export async function firstLogIn(visit: Visit, { strangers, ...page }: LoginPage, url: string): Promise<Login> {
  const { profile } = visit.access;
  const isSign = (css: string): boolean => strangers.every((seen) => !shows(seen, css));
  const login = { ...page, signedIn: isSign(OUT_ANYWHERE) ? OUT_ANYWHERE : ':not(*)' };
  const fresh = (): Attempt => ({
    ...visit,
    login,
    access: { ...visit.access, profile: profile.draft(), robots: false },
  });
  const signOn = (seen: Snapshot): string | undefined => signOf(seen, strangers, usernameOf(profile));
  let attempt = fresh();

  const inBrowser = (mustSignIn: boolean): Promise<{ sign?: string; findings: LoginFindings }> =>
    visit.web.withTab({ access: attempt.access, signal: visit.signal, isolated: true }, async (tab) => {
      if (mustSignIn) await converse(browserDesk(attempt, tab), attempt);
      if (mustSignIn) await tab.settle();
      await tab.goto(url);
      const sign = signOn(await tab.settle());
      return { sign, findings: await findingsOf(tab, attempt.access, profile.origin) };
    });

  async function overHttp(mayRender: boolean): Promise<{ sign?: string; findings: LoginFindings }> {
    if (page.open) throw new NeedsBrowser('a click opens its form');
    attempt = { ...fresh(), mayRender };
    await converse(httpDesk(attempt), attempt);
    const seen = await visit.web.snapshot({ url, access: attempt.access, signal: visit.signal });
    const sign = signOn(seen);
    if (!sign && hasScripts(seen) && mayRender) return inBrowser(false);
    return { sign, findings: { tokenHeaders: {}, sessionStorage: {}, proofUrl: url } };
  }

  const { sign, findings } = await byCheapestDesk(visit, overHttp, () => {
    attempt = fresh();
    return inBrowser(true);
  });
  if (!sign) {
    throw new SitegraphError('LOGIN_REQUIRED', `After the login, nothing on ${url} shows that anyone is signed in.`, {
      hint: 'Check the password. If it is right, write a source whose `login.signedIn` is CSS for something that only members see.',
    });
  }
  await profile.keepLogin(attempt.access.profile.storageState(), findings);
  return { ...page, signedIn: sign };
}

/** CSS for something that only a member sees on this page: the way out if it has one, or else the member's own corner. */
export function signOf(page: Snapshot, strangers: Snapshot[], username?: string): string | undefined {
  if (page.kind !== 'html' || page.status >= 400) return undefined;
  const document = documentOf(page);
  const ways = all(document, 'a, button, form');
  const byAddress = ways.flatMap(({ name, attribs }) => {
    const attribute = name === 'form' ? 'action' : 'href';
    const address = attribs[attribute] ?? '';
    const word = OUT_PATH.exec(address)?.[0];
    // A relative address differs from page to page, and a query may hold a token.
    return word ? `${name}[${attribute}${/^\/[\w/.-]*$/.test(address) ? `="${address}"` : `*="${word}"`}]` : [];
  });
  const leaving = ways.filter((each) => each.name !== 'form' && OUT_WORDS.test(textOf(each)));
  const corners = all(document, 'body, body [id], body [class]').filter((each) => OWN_CORNER.test(namesOf(each)));
  const naming = corners.filter((each) => username && textOf(each).length < 200 && textOf(each).includes(username));
  const named = (element: Element, pattern: RegExp): string[] =>
    [`#${element.attribs.id ?? ''}`, ...classesOf(element).map((name) => `.${name}`)].filter(
      (css) => /^[#.][A-Za-z][A-Za-z_-]*$/.test(css) && pattern.test(css),
    );
  const candidates = [
    ...byAddress,
    ...leaving.flatMap((each) => [...named(each, OUT_PATH), `${each.name}:contains(${JSON.stringify(textOf(each))})`]),
    ...naming.flatMap((each) => named(each, OWN_CORNER)),
    ...corners.flatMap((each) => named(each, /(logged|signed).?in|user.?(menu|nav)|account.?menu/i)),
  ];
  return candidates.find((css) => shows(page, css) && strangers.every((seen) => !shows(seen, css)));
}

function shows(page: Snapshot, css: string): boolean {
  return page.kind === 'html' && first(documentOf(page), css) !== undefined;
}
