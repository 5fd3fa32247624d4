/** How another address stands to the page we are on. */
export type Turn =
  /** The same list, with one number `by` higher or lower. */
  | { kind: 'number'; by: number; to: number; named: boolean }
  /** The same path with other parameters, such as a cursor. */
  | { kind: 'query' }
  | { kind: 'same' }
  | { kind: 'elsewhere' };

export const PAGE_PARAMETER =
  /^(.*[-_[.])?(p|pg|page|paged|pagina|seite|strona|sayfa|pag|pagen|paging|page_?(no|nr|num|number|index|id)|(cur|current|now|to)_?page|pn)(_?\d+)?\]?$/i;
export const OFFSET_PARAMETER =
  /^(.*[-_[.$])?(offset|start|skip|from|first|begin|start_?(index|at|row)|limitstart)\]?$/i;
const SIZE_PARAMETER = /limit$|size|per_?page|count|rows|^num$|take/i;
/** `/page/2/`, `/p2`, `-page-2.html`, `/index_2.html` or `/2` at the end of a path. */
const PAGE_IN_PATH =
  /(?:[/_,-]((?:page|pagina|seite|strona|sayfa|index|pg|p)[/_=:-]?)?|(?<=[a-z]))(\d{1,6})(?=(?:\.\w{2,5}|\/)?$)/i;
const PAGE_ANYWHERE = /[/_,;-](?:page|pagina|seite|strona|sayfa|pg|p)[/_=:-]?(\d{1,5})(?![^/._,;-])/i;

export function turnOf(from: string, to: string): Turn {
  const [here, there] = [new URL(from), new URL(to)];
  if (siteOf(here) !== siteOf(there)) return { kind: 'elsewhere' };
  if (plainPath(here.pathname) !== plainPath(there.pathname)) return turnInPath(here.pathname, there.pathname);
  const changed = [...new Set([...here.searchParams.keys(), ...there.searchParams.keys()])].filter(
    (name) => (here.searchParams.get(name) ?? '') !== (there.searchParams.get(name) ?? ''),
  );
  const numeric = changed.filter((name) =>
    [here, there].every((url) => /^\d{0,7}$/.test(url.searchParams.get(name) ?? '')),
  );
  const named =
    numeric.find((name) => PAGE_PARAMETER.test(name)) ?? numeric.find((name) => OFFSET_PARAMETER.test(name));
  const [counter, another] = numeric.filter((other) => !SIZE_PARAMETER.test(other));
  // A link may also leave out a parameter, such as a tracking code.
  const isAlone = !another && changed.every((other) => other === counter || !there.searchParams.has(other));
  const name = named ?? (isAlone ? counter : undefined);
  if (name) {
    const [now, then] = [here, there].map((url) => url.searchParams.get(name) || undefined);
    return numberTurn(now, then, { named: !!named, absent: PAGE_PARAMETER.test(name) ? 1 : 0 });
  }
  if (changed.length) return { kind: 'query' };
  // An application that routes by fragment.
  return here.hash !== there.hash && /^#[!/]|=/.test(there.hash) ? { kind: 'query' } : { kind: 'same' };
}

/** A last page may link to itself, or back to the first. */
export function goesOn(turn: Turn): boolean {
  return turn.kind !== 'same' && !(turn.kind === 'number' && turn.named && turn.by < 0);
}

export function siteOf({ host }: URL): string {
  return host.replace(/^www\./, '');
}

/** The number that an address calls its page, whatever list it is of. */
export function pageNamedIn({ pathname, searchParams }: URL): number | undefined {
  const [, inQuery] = [...searchParams].find(([name, value]) => PAGE_PARAMETER.test(name) && /^\d+$/.test(value)) ?? [];
  const digits = inQuery ?? PAGE_ANYWHERE.exec(pathname)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

function numberTurn(now: string | undefined, then: string | undefined, how: { named: boolean; absent: number }): Turn {
  const to = Number(then ?? how.absent);
  const by = to - Number(now ?? how.absent);
  return { kind: 'number', by: then === undefined ? Math.min(by, -1) : by, to, named: how.named };
}

function plainPath(path: string): string {
  return path.replace(/\.\w{2,5}$/, '').replace(/\/(index|default)?$/, '');
}

function turnInPath(here: string, there: string): Turn {
  const [now, then] = [PAGE_IN_PATH.exec(here), PAGE_IN_PATH.exec(there)];
  const stem = (path: string, page: RegExpExecArray | null): string =>
    plainPath(page ? path.slice(0, page.index) : path);
  const how = { named: !!(then?.[1] ?? now?.[1]), absent: 1 };
  if (then && stem(there, then) === plainPath(here)) return numberTurn(undefined, then[2], how);
  if (now && stem(here, now) === plainPath(there)) return numberTurn(now[2], undefined, how);
  if (now && then && stem(here, now) === stem(there, then)) return numberTurn(now[2], then[2], how);
  const [before, after] = [here, there].map((path) => path.split(/(\d+)/)) as [string[], string[]];
  const [at = 0, other] = [...after.keys()].filter((index) => before[index] !== after[index]);
  if (before.length === after.length && at % 2 && other === undefined)
    return numberTurn(before[at], after[at], { named: PAGE_ANYWHERE.test(`${after[at - 1]}1`), absent: 1 });
  // A front page often goes on under another path.
  if (then?.[1] && !now && then[2] === '2') return numberTurn(undefined, '2', { named: false, absent: 1 });
  return { kind: 'elsewhere' };
}

export function withParameter(url: string, name: string, value: string | number): string {
  const next = new URL(url);
  next.searchParams.set(name, String(value));
  return next.href;
}
