import { randomUUID } from 'node:crypto';
import type { Upload } from '../../../contracts/file.js';
import type { HeaderMap } from '../../../contracts/snapshot.js';
import { contextOf } from '../context.js';
import { all, type Element } from '../dom.js';
import { encodeText } from '../encoding.js';
import { rawTextOf } from '../text.js';
import { choiceValue, framesAround, isButton, isDisabled, isTickable, type PageForm, typeOf } from './controls.js';

export type Entry = string | Upload;
/** What controls are to send in place of what the page gave them. A box that is not ticked sends nothing. */
export type Entries = Map<Element, Entry[]>;

export interface FormRequest {
  url: string;
  method: 'GET' | 'POST';
  headers: HeaderMap;
  body?: Uint8Array;
}

type Pair = [name: string, entry: Entry];

const NO_FILE: Upload = { name: '', base64: '' };

/** Where and how a form is sent. It has no address when its action is a script. */
export function targetOf(
  { element, snapshot }: PageForm,
  button?: Element,
): { url?: URL; method: FormRequest['method']; isMultipart: boolean } {
  const setting = (name: string): string => (button?.attribs[`form${name}`] ?? element?.attribs[name] ?? '').trim();
  const action = setting('action');
  const frame = element && framesAround(element)[0]?.attribs['data-frame'];
  // A frame that a script wrote has no address of its own.
  const own = frame?.startsWith('http') ? frame : undefined;
  const url = action ? URL.parse(action, own ?? contextOf(snapshot).baseUrl) : URL.parse(own ?? snapshot.url);
  if (url) url.hash = '';
  const method = /^post$/i.test(setting('method')) ? 'POST' : 'GET';
  return {
    url: url && /^https?:$/.test(url.protocol) && !/^dialog$/i.test(setting('method')) ? url : undefined,
    method,
    isMultipart: method === 'POST' && /^multipart/i.test(setting('enctype')),
  };
}

/** What a browser with no scripts would send, with `entries` filled in and `button` pressed. */
export function requestOf(form: PageForm, entries: Entries, button?: Element): FormRequest | undefined {
  const { snapshot, element, controls } = form;
  const { url, method, isMultipart } = targetOf(form, button);
  if (!url || !element) return undefined;
  const pairs = controls.flatMap((control): Pair[] => {
    const { name } = control.attribs;
    if (isButton(control)) return control === button ? pressed(button) : [];
    if (!name || isDisabled(control)) return [];
    return (entries.get(control) ?? presetOf(control)).map((entry) => [name, entry]);
  });
  const encoding = element.attribs['accept-charset']?.trim().split(/[\s,]+/)[0] || snapshot.encoding;
  const bytesOf = (text: string): Buffer => encodeText(text.replace(/\r\n?|\n/g, '\r\n'), encoding);
  const { origin, pathname, search } = new URL(snapshot.url);
  const referer = origin + (origin === url.origin ? pathname + search : '/');
  if (method === 'GET')
    return { url: Object.assign(url, { search: urlEncoded(pairs, bytesOf) }).href, method, headers: { referer } };
  const boundary = `----${randomUUID()}`;
  const [type, body] = isMultipart
    ? [`multipart/form-data; boundary=${boundary}`, multipart(pairs, boundary, bytesOf)]
    : ['application/x-www-form-urlencoded', Buffer.from(urlEncoded(pairs, bytesOf))];
  return { url: url.href, method, headers: { 'content-type': type, origin, referer }, body };
}

function pressed(button: Element): Pair[] {
  const { name, value = button.name === 'input' ? 'Submit' : '' } = button.attribs;
  if (typeOf(button) === 'image') return ['x', 'y'].map((axis) => [name ? `${name}.${axis}` : axis, '0']);
  return name ? [[name, value]] : [];
}

/** What a control sends if it is left alone. */
export function presetOf(control: Element): Entry[] {
  const { name, attribs } = control;
  if (name === 'textarea') return [rawTextOf(control)];
  if (typeOf(control) === 'file') return [NO_FILE];
  if (isTickable(control)) return 'checked' in attribs ? [choiceValue(control)] : [];
  if (name !== 'select') return [attribs.value ?? ''];
  const options = all(control, 'option');
  const chosen = options.filter((option) => 'selected' in option.attribs);
  const isEnabled = (option: Element): boolean => !isDisabled(option);
  const byDefault = Number(attribs.size) > 1 ? [] : options.filter(isEnabled).slice(0, 1);
  const shown = 'multiple' in attribs ? chosen : chosen.length ? chosen.slice(-1) : byDefault;
  return shown.filter(isEnabled).map(choiceValue);
}

// URLSearchParams and FormData write UTF-8 alone, and a form is sent in the encoding of its page.

function urlEncoded(pairs: Pair[], bytesOf: (text: string) => Buffer): string {
  const escaped = (text: string): string =>
    bytesOf(text)
      .toString('latin1')
      .replace(/[^\w*.-]/g, (byte) =>
        byte === ' ' ? '+' : `%${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`,
      );
  return pairs
    .map(([name, entry]) => `${escaped(name)}=${escaped(typeof entry === 'string' ? entry : entry.name)}`)
    .join('&');
}

function multipart(pairs: Pair[], boundary: string, bytesOf: (text: string) => Buffer): Buffer {
  const quoted = (text: string): string => `"${text.replace(/["\r\n]/g, encodeURIComponent)}"`;
  const parts = pairs.flatMap(([name, entry]) => {
    const head = `--${boundary}\nContent-Disposition: form-data; name=${quoted(name)}`;
    if (typeof entry === 'string') return [bytesOf(`${head}\n\n${entry}\n`)];
    const type = entry.type?.replace(/[^ -~]/g, '') || 'application/octet-stream';
    const about = `${head}; filename=${quoted(entry.name)}\nContent-Type: ${type}\n\n`;
    return [bytesOf(about), Buffer.from(entry.base64, 'base64'), bytesOf('\n')];
  });
  return Buffer.concat([...parts, bytesOf(`--${boundary}--\n`)]);
}
