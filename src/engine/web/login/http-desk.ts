import { SitegraphError } from '../../../contracts/failure.js';
import { mediaTypeOf } from '../../../contracts/media-type.js';
import { staysWithin } from '../../../contracts/profile.js';
import type { HeaderMap, Snapshot } from '../../../contracts/snapshot.js';
import { all, documentOf, type Element, first } from '../../page/dom.js';
import { rawTextOf } from '../../page/text.js';
import { type Attempt, type Desk, NeedsBrowser, type Screen } from './attempt.js';
import type { Control } from './controls.js';
import { hasScripts, showsSignedIn } from './signs.js';
import { controlsOf, formOf, submissionOf } from './static-form.js';

/** A script fills such a field as the form is sent, and without it even the right password fails. */
const SCRIPTED_FIELD = /csrf|token|nonce|hash|crypt|digest|signature|proof|challenge|fingerprint|\bjs/i;

const ON_SUBMIT = /['"]submit['"]|\.onsubmit|\.submit\(function/;
const REWRITES = /fetch\(|\.ajax\(|XMLHttpRequest|\.value\s*=[^=]|sha\d|md5|encrypt/i;

export interface HttpDesk extends Desk {
  /** False when the last page was the reply to a POST, which a GET would not bring back. */
  canReturn(): boolean;
}

/** Works an ordinary form as a browser without scripts would. Throws NeedsBrowser before sending one that needs them. */
export function httpDesk({ login, access, web, signal }: Attempt): HttpDesk {
  const home = new URL(access.profile.origin);
  let page: Snapshot;
  let posted = false;
  let elements = new Map<Control, Element>();

  async function load(
    url: string,
    request: { method?: string; headers?: HeaderMap; body?: string } = {},
  ): Promise<Screen> {
    page = await web.snapshot({ url, ...request, access, signal });
    posted = request.method === 'POST' && page.url === url;
    elements = controlsOf(page, login);
    return { snapshot: page, controls: [...elements.keys()] };
  }

  async function send(form: Element | undefined, values: Map<Element, string>): Promise<Screen> {
    if (!form || [...values.keys()].some(({ attribs }) => !attribs.name))
      throw new NeedsBrowser('its fields are not part of a plain form');
    if (!isUtf8(page) && [...values.values()].some((value) => /[^ -~]/.test(value)))
      throw new NeedsBrowser('its form is not sent as UTF-8');
    const { url, method, fields } = submissionOf(form, new Map([...values, ...ticksFor(form)]), page, login.submit);
    const typesPassword = [...values.keys()].some(({ attribs }) => attribs.type === 'password');
    if (!staysWithin(home, url) || !staysWithin(home, new URL(page.url)))
      throw new NeedsBrowser(`its form belongs to ${url.origin}`);
    if (isScripted(form, page) || (method !== 'POST' && (typesPassword || hasScripts(page))))
      throw new NeedsBrowser('scripts send its form');
    const encoded = new URLSearchParams(fields).toString();
    if (method !== 'POST') return onward(await load(new URL(`?${encoded}`, url).href));
    const headers = {
      'content-type': 'application/x-www-form-urlencoded',
      origin: new URL(page.url).origin,
      referer: page.url,
    };
    return onward(await load(url.href, { method, headers, body: encoded }));
  }

  /** A box that must be ticked is a person's consent, which only the profile can give. */
  function ticksFor(form: Element): [Element, string][] {
    return all(form, 'input[type=checkbox][name][required]:not([checked], [disabled])').map((box) => {
      const { name = '', value = 'on' } = box.attribs;
      if (Object.hasOwn(access.profile.secrets, name)) return [box, value];
      throw new SitegraphError('LOGIN_REQUIRED', `The login at ${page.url} requires the box "${name}" to be ticked.`, {
        hint: `To tick it, give the profile "${access.profile.id}" a secret of that name.`,
      });
    });
  }

  /** Some sites answer a form with a page that only says where to go next. */
  async function onward(screen: Screen): Promise<Screen> {
    if (page.kind !== 'html' || showsSignedIn(page, login)) return screen;
    const refresh = page.headers.refresh ?? first(documentOf(page), 'meta[http-equiv=refresh i]')?.attribs.content;
    const target = /^\s*\d\s*[;,]\s*url\s*=\s*['"]?([^'"]+)/i.exec(refresh ?? '')?.[1];
    return target && URL.canParse(target, page.url) ? load(new URL(target, page.url).href) : screen;
  }

  return {
    canReturn: () => !posted,
    open: () => load(login.url),
    submit(entries) {
      const values = new Map([...entries].map(([control, value]) => [elements.get(control) as Element, value]));
      const [field] = values.keys();
      return send(field && formOf(field, documentOf(page)), values);
    },
    proceed() {
      const [form, ...others] = all(documentOf(page), 'form[method=post i]:not([action*=out i], [action*=cancel i])');
      return form && others.length === 0 ? send(form, new Map()) : load(page.url);
    },
  };
}

function isUtf8({ headers, body }: Snapshot): boolean {
  const charset =
    mediaTypeOf(headers['content-type']).charset ?? /charset=["']?([\w-]+)/i.exec(body.slice(0, 1024))?.[1];
  return charset === undefined || /^utf-?8$/i.test(charset);
}

function isScripted(form: Element, page: Snapshot): boolean {
  if ('onsubmit' in form.attribs || form.attribs.enctype?.startsWith('multipart')) return true;
  const scripts = all(documentOf(page), 'script:not([src])').map(rawTextOf);
  if (scripts.some((script) => ON_SUBMIT.test(script) && REWRITES.test(script))) return true;
  const unfilled = all(form, 'input[type=hidden]').some(
    ({ attribs }) => !attribs.value && SCRIPTED_FIELD.test(attribs.name ?? ''),
  );
  return unfilled && hasScripts(page);
}
