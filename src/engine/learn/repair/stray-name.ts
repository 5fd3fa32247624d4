import type { Json } from '../../../contracts/json.js';
import type { KnownPage } from '../../knowledge/memory.js';
import type { Plan } from '../../reach/plan.js';
import type { PageRead } from '../memory/page-read.js';
import type { Sign } from './sign.js';

const NAMING = /^(.*?)_?(name|title|headline)$/i;
/** With another word before it, as in `authorName`, it names something that many records may share. */
const OWN = ['', 'full', 'display', 'item', 'page', 'product'];
/** A pattern counts as the site's own once this many remembered pages have had it. */
const FEWEST_PAGES = 2;

/**
 * A record's name is its own. When its place comes to hold the site's name or a section's, it stops agreeing with the
 * page's address, or it is the same as another page's.
 */
export function strayNames({ job }: Plan, { snapshot, rows: [row] }: PageRead, known: KnownPage[]): [string, Sign][] {
  if (!job.operation.byKey) return [];
  return job.operation.shape.fields.flatMap(({ name, type }): [string, Sign][] => {
    const reading = row?.[name];
    const owner = NAMING.exec(name)?.[1]?.toLowerCase();
    const isOwn = owner !== undefined && [...OWN, job.operation.shape.name.toLowerCase()].includes(owner);
    if (type.kind !== 'string' || !isOwn || reading?.state !== 'found') return [];
    const pages = known.flatMap(({ url, records: [record] }) => (record?.[name] ? { url, value: record[name] } : []));
    if (pages.length < FEWEST_PAGES || pages.some(({ url, value }) => url === snapshot.url && value === reading.value))
      return [];
    const isUnique = pages.length > FEWEST_PAGES && new Set(pages.map(({ value }) => value)).size === pages.length;
    const isShared = isUnique && pages.some(({ value }) => value === reading.value);
    const isStray =
      spells(snapshot.url, reading.value) === false && pages.every(({ url, value }) => spells(url, value));
    const why = isShared ? "its place now shows another page's" : "its place no longer agrees with the page's address";
    return isShared || isStray ? [[name, { kind: 'displaced', why }]] : [];
  });
}

/** Whether the end of the address has one of the value's words. Unknown for a value with none in plain letters. */
function spells(url: string, value: Json | undefined): boolean | undefined {
  const words = String(value)
    .toLowerCase()
    .match(/[a-z]{3,}/g);
  // Its folders are the same for every record.
  const own = url.replace(/\/$/, '').split('/').slice(3).at(-1)?.toLowerCase() ?? '';
  return words?.some((word) => own.includes(word));
}
