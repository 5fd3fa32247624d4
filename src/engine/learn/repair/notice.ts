import type { Failure } from '../../../contracts/failure.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { all, documentOf, first } from '../../page/dom.js';
import { collapse, rawTextOf, shortTextOf } from '../../page/text.js';

/** Characters of text. A notice has little to say, though it may come inside the site's menus. */
const SHORT = { page: 2500, form: 200 } as const;
const OUTAGE =
  /(down for|under|scheduled|undergoing|closed for) maintenance|^(site |system )?maintenance( mode)?\W*($|[-–|:])|be (right )?back( soon| shortly|\W*$)|^back soon|(temporarily|service|currently) unavailable\W*$|something went wrong|internal (server )?error|wartungs(arbeiten|modus)|en (maintenance|mantenimiento)|in manutenzione|em manutenção|メンテナンス中|维护中/i;
const SIGN_IN = /\b(sign|log)[ -]?(in|on)\b|anmeld|connexion|iniciar sesi|accedi|entrar|inloggen|ログイン|登录/i;

/** What a page that came with 200 says in place of its content: that the site is down, or that it wants a login. */
export function noticeOn(snapshot: Snapshot): Failure | undefined {
  if (snapshot.kind !== 'html') return undefined;
  const document = documentOf(snapshot);
  const size = shortTextOf(document, SHORT.page)?.length;
  if (size === undefined) return undefined;
  const headings = all(document, size < SHORT.form ? 'title, h1, h2, p' : 'title, h1').map((element) =>
    collapse(rawTextOf(element)),
  );
  const outage = headings.find((text) => OUTAGE.test(text));
  if (outage) {
    return {
      code: 'UPSTREAM',
      message: `${snapshot.url} shows a notice: "${outage.slice(0, 100)}".`,
      hint: 'Try again when the site is back.',
    };
  }
  const asks =
    first(document, 'input[type="password" i]') &&
    all(document, 'title, h1').some((element) => SIGN_IN.test(rawTextOf(element)));
  if (!asks) return undefined;
  return {
    code: 'LOGIN_REQUIRED',
    message: `${snapshot.url} shows a login form.`,
    hint: 'Pass a profile that is signed in to this site.',
  };
}
