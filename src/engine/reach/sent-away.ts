import type { Readings } from '../../contracts/reading.js';
import type { Snapshot } from '../../contracts/snapshot.js';
import type { Subject } from '../../contracts/source.js';
import { matchTemplate } from '../../contracts/url-template.js';

/** Whether `arrived` is a page above `asked`: `/toys/` or `/` for `/toys/7`, and `/toys` for `/toys?id=7`. */
export function isAbove(arrived: string, asked: string): boolean {
  const [to, from] = [new URL(arrived), new URL(asked)];
  const [ours, theirs] = [to, from].map(({ pathname }) => pathname.replace(/\/(index\.\w+)?$/, '')) as [string, string];
  if (to.host.replace(/^www\./, '') !== from.host.replace(/^www\./, '')) return false;
  const hasLostQuery = from.search !== '' && ![...from.searchParams.keys()].some((name) => to.searchParams.has(name));
  return theirs.startsWith(`${ours}/`) || (ours === theirs && hasLostQuery);
}

/** Whether a request for a record ended on a list or a page above it, as some sites answer for one that was deleted. */
export function wasSentAway(
  { source, operation }: Subject,
  asked: string,
  { url }: Snapshot,
  readings: Readings,
): boolean {
  const { kind, byKey, shape } = operation;
  if (kind !== 'one' || !byKey || url === asked) return false;
  const lists = Object.values(source.operations).filter((other) => other.kind === 'list');
  const isList = lists
    .flatMap((list) => [list.url, ...list.examples.map((example) => example.url)])
    .some(
      (address) =>
        address !== undefined &&
        !/^[^?]*\{/.test(address) &&
        matchTemplate(address, url) &&
        !matchTemplate(address, asked),
    );
  if (isList) return true;
  // A record may also move up, as from /p/7/oak-kite to /p/7.
  const hasKey = Boolean(shape.template && matchTemplate(shape.template, url)?.[shape.key ?? '']);
  const states = Object.values(readings).map(({ state }) => state);
  const isWhole = !states.includes('failed') && states.filter((state) => state === 'found').length > 1;
  const key = shape.template && matchTemplate(shape.template, asked)?.[shape.key ?? ''];
  const keepsKey = Boolean(key) && new URL(url).pathname.split('/').includes(encodeURIComponent(key ?? ''));
  return isAbove(url, asked) && !hasKey && !keepsKey && !isWhole;
}
