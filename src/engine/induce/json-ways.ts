import { isObject } from '../../contracts/json.js';
import type { Way } from '../../contracts/rule.js';
import { escapeKey } from '../read/json-path.js';
import { isVocabulary } from '../read/rules/json-roots.js';
import type { Scope } from '../read/rules/scope.js';
import { isGenerated } from './hooks.js';
import { type Leaf, trailOf } from './inventory.js';

/** In a list of pairs, the key whose value says what the pair is about. */
const NAMING_KEYS = ['name', 'label', 'key', 'propertyID', 'property', 'type', 'title', 'code', '@type'];
/** schema.org says through these what a thing stands for, and the reader follows them by itself. */
const SPOKEN_KEYS = /(?:^|\.)(?:itemListElement\.)*(?:name|text|@value|url|contentUrl)$/;

/** A key that is a record's id changes from page to page, and so does one made from the page's address. */
function stepOf(key: string, slug: string): string {
  if (/^\$[\w-]{10,}$/.test(key)) return '$*';
  const at = slug ? `-${key.replace(/[\W_]/g, '-')}-`.indexOf(`-${slug.replace(/[\W_]/g, '-')}-`) : -1;
  if (at > 0) return `${escapeKey(key.slice(0, at))}*`;
  if (!isGenerated(key) && !/^\d+$|[/({]|:\w*\d/.test(key)) return escapeKey(key);
  return `${escapeKey(/^[a-z_$]+[:(]/i.exec(key)?.[0] ?? '')}*`;
}

function filterOf({ value }: Leaf, next: Leaf | undefined): string | undefined {
  if (!isObject(value)) return undefined;
  const key = NAMING_KEYS.find(
    (name) => name !== next?.step && typeof value[name] === 'string' && value[name].length < 50,
  );
  return key && `${key}=${escapeKey(value[key] as string)}`;
}

/** The paths to a value in JSON: through every item of its arrays, through the one that is named, or by number. */
export function jsonWays(leaf: Leaf, many: boolean, { snapshot }: Scope): Way[] {
  const { from } = leaf;
  const trail = trailOf(leaf);
  const slug = from === undefined ? '' : (/([^/]+)\/?$/.exec(snapshot.url.replace(/[?#].*/, ''))?.[1] ?? '');
  const pathBy = (item: (at: Leaf, next: Leaf | undefined) => string | undefined): string =>
    trail
      .flatMap((at, index) =>
        typeof at.step === 'string' ? stepOf(at.step, slug) : (item(at, trail[index + 1]) ?? []),
      )
      .join('.');
  const open = pathBy(() => undefined);
  const filtered = pathBy(filterOf);
  const keys = open.split(/(?<!\\)\./);
  const isDeep = from !== undefined && !isVocabulary(from) && keys.length > 3 && !open.endsWith('*');
  const spoken = isVocabulary(from) ? open.replace(SPOKEN_KEYS, '') : '';
  const paths = [spoken || open, open, filtered, pathBy((at) => String(at.step))];
  return [...new Set([...paths, ...(isDeep ? [`**.${keys.slice(-2).join('.')}`] : [])])].flatMap((json): Way[] => {
    const way = { ...(from !== undefined && { from }), json };
    return many && json === spoken && /Instructions|step/.test(json) ? [{ ...way, as: 'steps' }, way] : [way];
  });
}
