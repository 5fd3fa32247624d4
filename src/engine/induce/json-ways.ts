import { isObject } from '../../contracts/json.js';
import { escapeKey } from '../read/json-path.js';
import { isVocabulary, subjectsOf } from '../read/rules/json-roots.js';
import type { Scope } from '../read/rules/scope.js';
import type { Proposal } from './element-ways.js';
import { isGenerated } from './hooks.js';
import { type Leaf, trailOf } from './inventory.js';

const WEIGHT = { 'json-ld': 1.2, microdata: 0.8, reply: 1, state: 0.5, aside: 0.4 } as const;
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
export function jsonWays(leaf: Leaf, many: boolean, { snapshot }: Scope): Proposal[] {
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
  const isPair =
    filtered !== open && /=.*\.(?:values?|val|content|data)$/.test(filtered) && !filtered.includes('@type=');
  const kind = from === undefined ? 'reply' : isVocabulary(from) ? (from.split(':')[0] as 'json-ld') : 'state';
  const paths = new Map([
    [pathBy((at) => String(at.step)), many || isPair ? 0.15 : 0.45],
    [filtered, isPair ? 1 : 0.4],
    [open, isPair ? 0.3 : 1],
  ]);
  const keys = open.split(/(?<!\\)\./);
  if (kind === 'state' && keys.length > 3 && !open.endsWith('*')) paths.set(`**.${keys.slice(-2).join('.')}`, 0.5);
  const spoken = isVocabulary(from) ? open.replace(SPOKEN_KEYS, '') : '';
  if (spoken && spoken !== open) paths.set(spoken, 1).set(open, 0.7);
  const isAside = isVocabulary(from) && from?.split(':')[1] !== (subjectsOf(snapshot)[0] ?? from?.split(':')[1]);
  const depth = (isAside ? WEIGHT.aside : 1) * 0.85 ** (isVocabulary(from) ? Math.max(0, keys.length - 1) : 0);
  return [...paths].flatMap(([json, share]) => {
    const proposal = { way: { ...(from !== undefined && { from }), json }, weight: WEIGHT[kind] * share * depth };
    const withSteps = { way: { ...proposal.way, as: 'steps' as const }, weight: proposal.weight * 1.01 };
    return many && json === spoken && /Instructions|step/.test(json) ? [withSteps, proposal] : proposal;
  });
}
