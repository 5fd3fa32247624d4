import type { ApiCall, RequestTemplate } from '../../../contracts/api-recipe.js';
import type { Json, JsonObject } from '../../../contracts/json.js';
import type { HeaderMap } from '../../../contracts/snapshot.js';
import { fillTemplate, percentDecoded } from '../../../contracts/url-template.js';
import { mapLeaves } from './parts.js';

/** What a request may be made of, by name. */
export type Inputs = Record<string, string>;

const SLOT = /\{\{([+#]?)([^{}]+)\}\}/g;
const WHOLE_SLOT = new RegExp(`^${SLOT.source}$`);
/** Within a longer text, such as a GraphQL document, any other character could change what is asked. */
const HARMLESS = /^[\p{L}\p{N} ._@/-]*$/u;

/** An operation's inputs as text. An address stands for its pieces, since any of them may name the record. */
export function inputsOf(input: JsonObject, isAddress: boolean): Inputs {
  if (!isAddress) {
    return Object.fromEntries(
      Object.entries(input).flatMap(([name, value]) =>
        value === null || value === undefined
          ? []
          : [[name, typeof value === 'object' ? JSON.stringify(value) : String(value)]],
      ),
    );
  }
  const { pathname, hash, searchParams } = new URL(String(input.url));
  const segments = `${pathname}/${hash.slice(1)}`.split('/').filter(Boolean).map(percentDecoded);
  const [, stem, number] = /^((?:.*?(\d+)\D*?)|.*?)(?:\.\w{2,5})?$/s.exec(segments.at(-1) ?? '') ?? [];
  return {
    ...Object.fromEntries(segments.map((segment, index) => [`url.${index + 1}`, segment])),
    ...Object.fromEntries([...searchParams].map(([name, value]) => [`url.?${name}`, value])),
    'url.stem': stem ?? '',
    'url.number': number ?? '',
  };
}

/** Whether a call is known to answer for these inputs. One that its request has no place for would be ignored. */
export function serves({ inputs: known, request }: ApiCall, inputs: Inputs): boolean {
  const names = new Set([...Object.keys(known), ...Object.keys(inputs)]);
  const isKnown = (name: string): boolean => (known[name] === null ? name in inputs : known[name] === inputs[name]);
  return [...names].every(isKnown) && filled(request, inputs) !== undefined;
}

export function slotsIn(template: RequestTemplate): string[] {
  return [...JSON.stringify(template).matchAll(SLOT)].map((slot) => slot[2] as string);
}

/** A template with its inputs in place, unless one is missing or could not stay mere text. Tokens stay open. */
export function filled(template: RequestTemplate, inputs: Inputs): RequestTemplate | undefined {
  let isWhole = true;
  const fill = (text: string, write: (value: string, mode: string) => string | undefined): string =>
    text.replace(SLOT, (slot, mode: string, name: string) => {
      if (name.startsWith('token:')) return slot;
      const value =
        Object.hasOwn(inputs, name) && !inputs[name]?.includes('{{') ? write(inputs[name] as string, mode) : undefined;
      isWhole &&= value !== undefined;
      return value ?? '';
    });
  const path = fill(template.path, (value, mode) =>
    value === '' || /(^|\/)\.\.?(\/|$)/.test(value) ? undefined : fillTemplate(`{${mode}value}`, { value }),
  );
  const parts = mapLeaves(template, (leaf): Json => {
    if (typeof leaf !== 'string') return leaf;
    const [slot, mode] = WHOLE_SLOT.exec(leaf) ?? [];
    if (mode === '#') return Number(fill(leaf, (value) => (/^-?\d{1,15}(\.\d+)?$/.test(value) ? value : undefined)));
    return fill(leaf, (value) => (slot || HARMLESS.test(value) ? value : undefined));
  });
  return isWhole ? { ...template, ...parts, path } : undefined;
}

export interface Written {
  method: string;
  url: string;
  headers: HeaderMap;
  body?: string;
}

/** A filled template as it is sent. With no `tokens`, their placeholders stay, as a log should show them. */
export function written(request: RequestTemplate, origin: string, tokens?: Record<string, string>): Written {
  const { query, json, form } = mapLeaves(request, (leaf) => {
    const name = typeof leaf === 'string' ? /^\{\{token:(.+)\}\}$/.exec(leaf)?.[1] : undefined;
    return (name && tokens?.[name]) || leaf;
  });
  const encoded = (pairs: [string, Json][]): string =>
    pairs
      .map(
        ([name, value]) =>
          `${encodeURIComponent(name)}=${encodeURIComponent(typeof value === 'string' ? value : JSON.stringify(value))}`,
      )
      .join('&');
  const address = request.path.startsWith('/') ? new URL(origin).origin + request.path : request.path;
  return {
    method: request.method,
    url: query.length ? `${address}?${encoded(query)}` : address,
    headers: request.headers,
    body: json !== undefined ? JSON.stringify(json) : form && encoded(form),
  };
}
