import type { Failure } from '../../../contracts/failure.js';
import type { Field, ValueContext } from '../../../contracts/field.js';
import type { JsonObject } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { findValue } from '../../induce/find.js';
import { all, documentOf, type Element, first, isText } from '../../page/dom.js';
import { mayRenderMore } from '../../page/shell.js';
import { lineOf, textOf } from '../../page/text.js';
import { threadedIfHeavy } from '../../page/threads/pool.js';
import { isHidden } from '../../page/visibility.js';
import { isAbove } from '../../reach/sent-away.js';
import { isLoginPage } from '../../web/login/signs.js';
import { noticeOn } from '../repair/notice.js';

const LOADING_TEXT =
  /^(loading|fetching|please wait|lädt|wird geladen|chargement|cargando|読み込み中|加载中)(?:[\p{L} ]{0,24}(?:\.{3}|…))?$/iu;
const LOADING_CSS =
  '[aria-busy=true], [role=progressbar], [class*=spinner i], [class*=skeleton i], img[alt^=loading i]';
const TYPED_INTO =
  'input:is([type=text i], [type=search i], [type=number i], [type=date i], :not([type])), select, textarea';
/** In characters: a page that says more than this beside its form has content of its own. */
const BESIDE_FORM = 400;

/** An example's page as it came, with the address that was asked for and the values that should be on it. */
export interface Shown {
  url?: string;
  snapshot: Snapshot;
  values: JsonObject;
}

export const WORK = {
  excuse: (
    snapshot: Snapshot,
    { url, values }: Omit<Shown, 'snapshot'>,
    fields: Field[],
    settings?: ValueContext,
  ): Failure | undefined => goneFrom({ url, snapshot, values }) ?? excuseOf(snapshot, values, fields, settings),
};
const onPage = threadedIfHeavy('learn/examples/excuse', WORK, 'recipe');

/** The faults of a learning, with the true cause in place of each that would blame an example for what its page did. */
export async function excused(
  faults: Failure[],
  shown: Shown[],
  fields: Field[],
  settings?: ValueContext,
): Promise<Failure[]> {
  if (!faults.length) return faults;
  const excuses = await Promise.all(
    shown.map(({ snapshot, url, values }) => onPage('excuse', snapshot, { url, values }, fields, settings)),
  );
  return faults.map((fault) => {
    const own = excuses.find((excuse, index) => excuse && fault.message.includes(shown[index]?.snapshot.url ?? ''));
    const excuse = own ?? (excuses.every(Boolean) ? excuses[0] : undefined);
    return excuse && fault.code === 'NOT_LEARNED' ? { ...excuse, field: fault.field } : fault;
  });
}

function goneFrom({ url, snapshot, values }: Shown): Failure | undefined {
  if (url === undefined || !isAbove(snapshot.url, url) || isLoginPage(snapshot)) return undefined;
  if (Object.values(values).some((value) => typeof value === 'string' && snapshot.body.includes(value)))
    return undefined;
  const hint = 'If it was deleted, give an example from a page that exists.';
  return { code: 'NOT_LEARNED', message: `the example page ${url} now leads to ${snapshot.url}.`, hint };
}

/**
 * Why a page lacks values that a person saw there, if the page is the cause and not the person: it is a login, a notice,
 * a form that has not been sent or an empty table, or it is still loading.
 */
export function excuseOf(
  snapshot: Snapshot,
  values: JsonObject,
  fields: Field[],
  settings?: ValueContext,
): Failure | undefined {
  if (snapshot.kind !== 'html') return undefined;
  const { url } = snapshot;
  const texts = fields.filter(({ name, type }) => typeof values[name] === 'string' && type.kind !== 'url');
  const shown = texts.filter(
    (field) => findValue({ snapshot }, field, values[field.name] ?? null, settings).elements.length,
  );
  const isOtherPage = shown.length * 2 <= texts.length && shown.length < 2;
  const notice = isOtherPage ? noticeOn(snapshot) : undefined;
  if (isOtherPage && (notice?.code === 'LOGIN_REQUIRED' || isLoginPage(snapshot))) {
    const hint = 'Sign in with `sitegraph login`, and name that profile. A source also needs login and auth: true.';
    return { code: 'LOGIN_REQUIRED', message: `${url} shows a login form in place of the values.`, hint };
  }
  if (notice) return notice;

  const waiting = snapshot.warnings?.find(({ code }) => code === 'STILL_LOADING');
  if (waiting || (snapshot.rendered && saysLoading(snapshot))) {
    const message = `${waiting?.message ?? `${url} still said that it was loading.`} The values had not come when the wait ended.`;
    const hint = 'Learn again when the site is quicker, or give the source a stage that waits for them, or an api.';
    return { code: 'NOT_LEARNED', message, hint };
  }
  if (!shown.length && isUnsentForm(snapshot)) {
    const hint = 'Give the address of the page that the form leads to, or have the source fill the form in.';
    return {
      code: 'NOT_LEARNED',
      message: `${url} shows a form that has not been sent, and none of the values.`,
      hint,
    };
  }
  if (isOtherPage && !mayRenderMore(snapshot) && hasOnlyEmptyTables(snapshot)) {
    const hint = 'Learn again when it has rows, or give the address of a page that has.';
    return { code: 'NOT_LEARNED', message: `${url} shows a table with no rows in place of the values.`, hint };
  }
  return undefined;
}

function hasOnlyEmptyTables(snapshot: Snapshot): boolean {
  const tables = all(documentOf(snapshot), 'table').filter((table) => !lineOf(table).some(isHidden));
  return tables.length > 0 && tables.every((table) => !first(table, 'td'));
}

function saysLoading(snapshot: Snapshot): boolean {
  const document = documentOf(snapshot);
  const hasWord = ({ name, children }: Element): boolean =>
    name !== 'script' && children.some((child) => isText(child) && LOADING_TEXT.test(child.data.trim()));
  const signs = [...all(document, LOADING_CSS), ...all(document, 'body *').filter(hasWord)];
  return signs.some((sign) => !lineOf(sign).some(isHidden));
}

/** Most pages have a search box in their frame. This is a page whose content is a form. */
function isUnsentForm(snapshot: Snapshot): boolean {
  const document = documentOf(snapshot);
  const isFrame = ({ name }: Element): boolean => ['header', 'nav', 'footer', 'aside'].includes(name);
  const isBlank = (control: Element): boolean =>
    control.name === 'select' || !(control.attribs.value || textOf(control));
  const forms = all(document, 'form').filter((form) => {
    const controls = all(form, TYPED_INTO);
    return controls.length > 0 && controls.every(isBlank) && !lineOf(form).some(isFrame);
  });
  const body = first(document, 'body');
  if (!body || !forms.length) return false;
  const apart = [
    ...forms,
    ...all(body, '*').filter((each) => isFrame(each) && lineOf(each).filter(isFrame).length === 1),
  ];
  return textOf(body).length - apart.reduce((sum, each) => sum + textOf(each).length, 0) < BESIDE_FORM;
}
