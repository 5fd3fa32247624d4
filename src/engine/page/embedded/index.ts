import { decodeHTML } from 'entities';
import { type Json, parsedJson } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { type Element, memoize } from '../dom.js';
import { literalAt } from '../script-literal.js';
import { elementsOf, rawTextOf } from '../text.js';
import { flightProps } from './flight.js';
import { unflattened } from './frameworks.js';
import { type Embedded, hasContent, literalsIn } from './scripts.js';

export type { Embedded } from './scripts.js';

const JAVASCRIPT = /^(?:|module|(?:text|application)\/(?:x-)?(?:java|ecma)script)$/;
const LOOKS_LIKE_JSON = /^\s*(?:\{\s*"|\[\s*[{["])/;
/** Attributes that say what a JSON script is for, best first. */
const NAMING = ['id', 'data-target', 'data-name', 'data-id', 'data-component-name', 'data-hypernova-key', 'data-url'];

/**
 * The data that a page carries for its own scripts, apart from JSON-LD. Names stay the same between pages of one
 * template: `script#__NEXT_DATA__`, `__INITIAL_STATE__`, `dataLayer.push()`, `div@data-props`. Repeats get `~2`, `~3`.
 */
export const embeddedJson = memoize((snapshot: Snapshot): Embedded[] => {
  const all = elementsOf(snapshot).flatMap((element) =>
    element.name === 'script' ? inScript(element) : inAttributes(element),
  );
  const counts = new Map<string, number>();
  return withFlightJoined(all).map(({ name, value }) => {
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return { name: count > 1 ? `${name}~${count}` : name, value };
  });
});

function inScript(script: Element): Embedded[] {
  const type = script.attribs.type?.trim().toLowerCase() ?? '';
  const text = type.includes('ld+json') ? '' : rawTextOf(script);
  if (JAVASCRIPT.test(type) && !LOOKS_LIKE_JSON.test(text)) return literalsIn(text);
  const value = scriptJson(text.trim().replace(/^<!--|-->$/g, ''));
  if (!hasContent(value)) return [];
  const isFlat = Array.isArray(value) && (script.attribs.id === '__NUXT_DATA__' || 'data-nuxt-data' in script.attribs);
  return [{ name: scriptName(script), value: isFlat ? unflattened(value) : value }];
}

function scriptJson(text: string): Json | undefined {
  if (/^%(?:7B|5B)/i.test(text)) return literalAt(`JSON.parse(decodeURIComponent(${JSON.stringify(text)}))`, 0)?.value;
  if (!/^\s*[[{]/.test(text)) return undefined;
  // Angular has its own escapes for the state that it hands over.
  const decoded = (): string => decodeHTML(text.replace(/&([qaslg]);/g, (_, letter: string) => `&${ANGULAR[letter]};`));
  return parsedJson(text) ?? parsedJson(decoded()) ?? literalAt(text, 0)?.value;
}

const ANGULAR: Record<string, string> = { q: 'quot', a: 'amp', s: 'apos', l: 'lt', g: 'gt' };

function scriptName({ attribs }: Element): string {
  const key = NAMING.find((name) => attribs[name]) ?? Object.keys(attribs).find((name) => name.startsWith('data-'));
  if (!key) return 'script';
  const label = steady(attribs[key] ?? '');
  return key === 'id' ? `script#${label}` : `script[${key}${NAMING.includes(key) ? `=${label}` : ''}]`;
}

/** Ids often end in the record's own number. */
function steady(label: string): string {
  return label.replace(/[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|\d{3,}/gi, '*');
}

function inAttributes({ name, attribs }: Element): Embedded[] {
  const embedded: Embedded[] = [];
  for (const key in attribs) {
    const text = attribs[key] ?? '';
    const value = LOOKS_LIKE_JSON.test(text) ? parsedJson(text) : undefined;
    if (!hasContent(value)) continue;
    const label = /^(?:value|content)$/.test(key) ? (attribs.name ?? attribs.id) : undefined;
    embedded.push({ name: `${name}${label ? `[${steady(label)}]` : ''}@${key}`, value });
  }
  return embedded;
}

/** Next.js cuts one stream into many scripts, at any character. */
function withFlightJoined(all: Embedded[]): Embedded[] {
  const isChunk = ({ name }: Embedded): boolean => name === '__next_f.push()';
  const stream = all.filter(isChunk).map(({ value }) => (Array.isArray(value) && value[0] === 1 ? value[1] : ''));
  if (!stream.length) return all;
  return [{ name: '__next_f', value: flightProps(stream.join('')) }, ...all.filter((each) => !isChunk(each))];
}
