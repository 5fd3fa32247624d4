import { SitegraphError } from './failure.js';
import type { Json } from './json.js';
import { withoutSessionIds } from './session-ids.js';

/** `{name}` is one path segment or query value. `{+name}` may hold slashes. */
const SLOT = /\{(\+?)(\w+)\}/g;
const DOT_SEGMENT = /(^|\/)\.\.?(\/|$)/;

export function templateNames(template: string): string[] {
  return [...template.matchAll(SLOT)].map((slot) => slot[2] as string);
}

/** A template made absolute. `new URL` would escape its braces. */
export function absoluteTemplate(template: string, origin: string): string {
  if (/^https?:\/\//i.test(template)) return template;
  return `${origin.replace(/\/$/, '')}/${template.replace(/^\//, '')}`;
}

/** Values stay text: none can add a segment, a parameter or a host. A parameter with no value is left out. */
export function fillTemplate(template: string, values: Record<string, Json | undefined>): string {
  const [path = '', query] = template.split(/\?(.*)/s);
  const has = (name: string): boolean => values[name] !== undefined && values[name] !== null;
  const text = (name: string): string => (has(name) ? String(values[name]) : '');
  const filledPath = path.replace(SLOT, (_, slashes: string, name: string) => {
    if (DOT_SEGMENT.test(slashes ? text(name) : encodeURIComponent(text(name)))) {
      throw new SitegraphError('BAD_INPUT', `"${text(name)}" cannot be the ${name} in an address.`);
    }
    const escaped = encodeURIComponent(text(name)).replaceAll('%40', '@');
    return slashes ? escaped.replaceAll('%2F', '/') : escaped;
  });
  const parameters = (query?.split('&') ?? [])
    .filter((parameter) => templateNames(parameter).every(has))
    .map((parameter) => parameter.replace(SLOT, (_, __, name: string) => encodeURIComponent(text(name))));
  return parameters.length ? `${filledPath}?${parameters.join('&')}` : filledPath;
}

/** The values that would make `template` into `url`. The host, a last slash and further parameters do not count. */
export function matchTemplate(template: string, url: string): Record<string, string> | undefined {
  if (!URL.canParse(url)) return undefined;
  const { pathname, searchParams, hash } = new URL(withoutSessionIds(url));
  const [, path = '', query = '', fragment = ''] =
    /^(?:https?:\/\/[^/]*)?([^?#]*)\??([^#]*)(.*)$/is.exec(template) ?? [];
  const values: Record<string, string> = {};
  if (!matchPart(path.replace(/\/$/, ''), pathname.replace(/\/$/, ''), values)) return undefined;
  if (templateNames(fragment).length && !matchPart(fragment, hash, values)) return undefined;
  for (const [name, wanted] of new URLSearchParams(query.replaceAll('{+', '{'))) {
    if (!templateNames(wanted).length) continue;
    if (!matchPart(wanted, encodeURIComponent(searchParams.get(name) ?? ''), values)) return undefined;
  }
  return values;
}

function matchPart(template: string, text: string, values: Record<string, string>): boolean {
  const pattern = template
    .split(/(\{\+?\w+\})/)
    .map((piece, index) => (index % 2 ? (piece[1] === '+' ? '(.+)' : '([^/]+)') : escapeRegExp(percentDecoded(piece))))
    .join('');
  // A slot of one segment keeps its escaped slashes until it has been matched.
  const match = new RegExp(`^${pattern}$`, 's').exec(percentDecoded(text.replace(/%(2F|25)/gi, '%25$1')));
  for (const [index, name] of templateNames(template).entries())
    values[name] = percentDecoded(match?.[index + 1] ?? '');
  return match !== null;
}

export function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Whether the text is a whole http or https address. */
export function isWebAddress(text: string): boolean {
  return /^https?:\/\//i.test(text) && URL.canParse(text);
}

/** A pattern that matches just this text. */
export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
