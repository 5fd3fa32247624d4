// What a site's pages show of the way in, and of being in.
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Login } from '../../../contracts/source.js';
import { contextOf } from '../../page/context.js';
import { all, documentOf, type Element } from '../../page/dom.js';
import { classesOf, namesOf, textOf } from '../../page/text.js';
import { shows } from '../../page/threads/facts.js';
import { threadedIfHeavy } from '../../page/threads/pool.js';
import { demandOf, saysLogin } from './controls.js';
import { wasSentToLogin } from './signs.js';
import { controlsOf } from './static-form.js';

const OUT_PATH = /log_?-?(out|off)|sign_?-?(out|off)|abmelden|d[eé]connexion/i;
const OUT_WORDS =
  /^((log|sign).?(out|off)|abmelden|ausloggen|(se )?déconne\p{L}+|cerrar sesión|salir|sair|esci|uitloggen|wyloguj|выйти|выход|ログアウト|退出|로그아웃)/iu;
const OWN_CORNER = /user|account|avatar|profile|logged|signed/i;
const RETURN_PARAMETER = /next|return|redirect|continue|dest|goto|back|came|^(to|url|from|r)$/i;

export const WORK = { wayIn, signAmong };
const onPage = threadedIfHeavy('web/login/ways-in', WORK, 'recipe');

/** Where a stranger who saw this page in place of `url` would sign in. */
export function wayInOn(seen: Snapshot, url: string): Promise<Pick<Login, 'url' | 'open'> | undefined> {
  return onPage('wayIn', seen, url);
}

function wayIn(seen: Snapshot, url: string): Pick<Login, 'url' | 'open'> | undefined {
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
}

/** A login's address says where to go afterwards, which is no part of it. */
function withoutReturn(address: string, asked: string): string {
  const url = new URL(address);
  for (const name of address === asked ? [] : [...url.searchParams.keys()])
    if (RETURN_PARAMETER.test(name)) url.searchParams.delete(name);
  return url.href;
}

/** CSS for something that only a member sees on this page: the way out if it has one, or else the member's own corner. */
export function signOf(page: Snapshot, strangers: Snapshot[], username?: string): Promise<string | undefined> {
  return onPage('signAmong', [page, ...strangers], username);
}

function signAmong([page, ...strangers]: [Snapshot, ...Snapshot[]], username?: string): string | undefined {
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
