import { defineSource, entity, list, money, one, type SourceDefinition, z } from 'sitegraph';
import { ITEMS, itemOf, PAGE_SIZE } from './site.js';

const fields = { id: z.int(), name: z.string(), price: money(), note: z.string().optional() };
const keyed = { key: 'id', url: '/items/{id}', fields } as const;
const read = { name: 'h1', price: '.price', note: '.note' };

/** The same site by selectors, by its API, and by examples. */
export function sourcesFor(origin: string): SourceDefinition[] {
  const ways = {
    selected: { read },
    adapted: {
      read,
      api: ({ id }: { id: number }, ctx: { json(path: string): Promise<object> }) => ctx.json(`/api/${id}`),
    },
    learned: { examples: [itemOf(1), itemOf(3)] },
  };
  return Object.entries(ways).map(([name, way]) => {
    const Item = entity('Item', { ...keyed, ...way });
    const items = list(Item, {
      url: '/from/{id}',
      input: { id: z.int() },
      rows: '.card',
      read: { id: 'a@href', name: 'a' },
      next: 'a[rel=next]',
    });
    return defineSource({ name, origin, ttl: '2s', queries: { item: one(Item), items } });
  });
}

export interface Question {
  document: string;
  /** The data of a reply with no error. */
  expected: unknown;
}

const SELECTION = 'name price { amount } note';
const shown = (id: number): object => ({
  name: itemOf(id).name,
  price: { amount: itemOf(id).price },
  note: itemOf(id).note,
});

export function questionFor(source: string, kind: 'item' | 'list' | 'run', id: number, policy = ''): Question {
  if (kind === 'run') {
    const request = `{ source: "${source}", operation: "item", input: { id: ${id} } }`;
    return { document: `mutation { it: startRun(request: ${request}) { source } }`, expected: { it: { source } } };
  }
  const first = PAGE_SIZE + 2;
  const field =
    kind === 'item'
      ? `item(id: ${id}) { ${SELECTION} }`
      : `items(id: ${id}, first: ${first}) { nodes { ${SELECTION} } }`;
  const found = kind === 'item' ? shown(id) : { nodes: Array.from({ length: first }, (_, n) => shown(id + n)) };
  return { document: `{ it: ${source}(policy: { ${policy} }) { found: ${field} } }`, expected: { it: { found } } };
}

export function nextQuestion(random: () => number): Question {
  const pick = <Value>(values: readonly Value[]): Value => values[Math.floor(random() * values.length)] as Value;
  const kind = random() < 0.05 ? 'list' : random() < 0.1 ? 'run' : 'item';
  const id = 1 + Math.floor(random() ** 3 * ITEMS);
  return questionFor(
    pick(['selected', 'adapted', 'learned']),
    kind,
    id,
    pick(['', '', 'maxAgeSeconds: 0', 'staleIfError: true', 'maxMs: 2000']),
  );
}

type Path = (string | number)[];

/** The places where a reply differs from the truth, and no error says that it could not tell. */
export function wrongPlaces(given: unknown, expected: unknown, errors: Path[], path: Path = []): string[] {
  const isAt = (error: Path): boolean => error.join() === path.join();
  if (given === null && errors.some(isAt)) return [];
  if (typeof expected !== 'object' || expected === null || typeof given !== 'object' || given === null) {
    return given === expected ? [] : [`${path.join('.')} is ${JSON.stringify(given)}, not ${JSON.stringify(expected)}`];
  }
  // A list may be cut short, with an error at its connection.
  const isCut = Array.isArray(given) && errors.some((error) => error.join() === path.slice(0, -1).join());
  return Object.entries(isCut ? given : expected).flatMap(([key]) =>
    wrongPlaces((given as Record<string, unknown>)[key], (expected as Record<string, unknown>)[key], errors, [
      ...path,
      key,
    ]),
  );
}
