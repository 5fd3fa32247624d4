import type { ValueContext } from '../../../contracts/field.js';
import { parsedJson } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { markdownOf, plainTextOf } from '../../page/content/index.js';
import { contextOf } from '../../page/context.js';
import { all, documentOf, first } from '../../page/dom.js';
import { collapse, rawTextOf } from '../../page/text.js';
import { threadedIfHeavy } from '../../page/threads/pool.js';
import { absoluteUrl } from '../../page/values/address.js';
import { type Haystack, haystackOf } from './haystack.js';

/** A Snapshot as a model is shown it, and as its answers are checked against it. */
export interface PageText {
  url: string;
  shown: string;
  /** The words without markup, then the page's data. */
  words: Haystack;
  /** `shown`, which also has the text of pictures. */
  markup: Haystack;
  /** Absolute. */
  addresses: Set<string>;
  context: ValueContext;
}

const DATA_CHARACTERS = 3000;
const DESCRIBING_META = 'meta[property], meta[itemprop], meta[name="description" i], meta[name="author" i]';

export const WORK = { textFrom };
const onPage = threadedIfHeavy('agent/extract/page-text', WORK, 'recipe');

export function pageTextOf(snapshot: Snapshot, settings?: ValueContext): Promise<PageText> {
  return onPage('textFrom', snapshot, settings);
}

function textFrom(snapshot: Snapshot, settings?: ValueContext): PageText {
  const context = contextOf(snapshot, settings);
  const data = snapshot.kind === 'html' ? dataOf(snapshot) : '';
  const json = snapshot.kind === 'json' ? indented(snapshot.body) : undefined;
  const shown = json ?? [markdownOf(snapshot, { main: false }), data].filter(Boolean).join('\n\n');
  const words = json ? unescaped(json) : `${plainTextOf(snapshot, { main: false })}\n${unescaped(data)}`;
  const addresses = new Set(
    [snapshot.url, ...writtenAddresses(snapshot, words)].flatMap(
      (address) => absoluteUrl(address.trim(), context.baseUrl) ?? [],
    ),
  );
  return { url: snapshot.url, shown, words: haystackOf(words), markup: haystackOf(shown), addresses, context };
}

/** What the page says to machines, which is often more exact than what it shows. */
function dataOf(snapshot: Snapshot): string {
  const document = documentOf(snapshot);
  const title = first(document, 'head > title');
  const lines = [
    ...(title ? [`title: ${rawTextOf(title)}`] : []),
    ...all(document, DESCRIBING_META).map(
      ({ attribs }) => `${attribs.property ?? attribs.itemprop ?? attribs.name}: ${attribs.content ?? ''}`,
    ),
    ...all(document, 'script[type="application/ld+json"]').map((script) => indented(rawTextOf(script))),
    ...all(document, 'time[datetime], relative-time[datetime]').map(
      (time) => `time "${rawTextOf(time)}": ${time.attribs.datetime}`,
    ),
  ].map(collapse);
  let room = DATA_CHARACTERS;
  // Whole lines only: a value that is cut short would still be found on the page.
  const kept = [...new Set(lines)].filter((line) => {
    if (line.length > room) return false;
    room -= line.length;
    return true;
  });
  return kept.length ? `Metadata of the page:\n${kept.join('\n')}` : '';
}

function writtenAddresses(snapshot: Snapshot, words: string): string[] {
  const inText = [...words.matchAll(/https?:\/\/[^\s"<>]+|(?<=")\/[^\s"]*/g)].flatMap(([address]) => [
    address,
    address.replace(/[.,;:!?)]+$/, ''),
  ]);
  if (snapshot.kind !== 'html') return inText;
  const attributes = all(documentOf(snapshot), '[href], [src], [data-src], [srcset]').flatMap(({ attribs }) => [
    attribs.href,
    attribs.src,
    attribs['data-src'],
    ...(attribs.srcset?.split(/,\s+/).map((source) => source.trim().split(/\s/)[0]) ?? []),
  ]);
  return [...inText, ...attributes.filter((address) => address !== undefined)];
}

function indented(json: string): string {
  return JSON.stringify(parsedJson(json), null, 1) ?? json;
}

function unescaped(json: string): string {
  return json.replace(/\\(["\\nrt])/g, (_, mark: string) => ('nrt'.includes(mark) ? '\n' : mark));
}
