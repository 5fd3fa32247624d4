/** How another address stands to the page we are on. */
export type Turn =
  /** The same list, with one number `by` higher or lower. */
  | { kind: 'number'; by: number; to: number; named: boolean }
  /** The same path with other parameters, such as a cursor. */
  | { kind: 'query' }
  | { kind: 'same' }
  | { kind: 'elsewhere' };

export const PAGE_PARAMETER =
  /^(.*[-_[.])?(p|pg|page|paged|pagina|seite|strona|sayfa|page_?(no|num|number|index|id)|current_?page|pn)(_?\d+)?\]?$/i;
export const OFFSET_PARAMETER =
  /^(.*[-_[.$])?(offset|start|skip|from|first|begin|start_?(index|at|row)|limitstart)\]?$/i;
const SIZE_PARAMETER = /limit$|size|per_?page|count|rows|^num$|take/i;
/** `/page/2/`, `/p2`, `-page-2.html`, `/index_2.html` or `/2` at the end of a path. */
const PAGE_IN_PATH =
  /(?:[/_,-]((?:page|pagina|seite|strona|sayfa|index|pg|p)[/_=:-]?)?|(?<=[a-z]))(\d{1,6})(?=(?:\.\w{2,5}|\/)?$)/i;

export function turnOf(from: string, to: string): Turn {
  const [here, there] = [new URL(from), new URL(to)];
  if (here.host !== there.host) return { kind: 'elsewhere' };
  if (plainPath(here.pathname) !== plainPath(there.pathname)) return turnInPath(here.pathname, there.pathname);
  const changed = [...new Set([...here.searchParams.keys(), ...there.searchParams.keys()])].filter(
    (name) => (here.searchParams.get(name) ?? '') !== (there.searchParams.get(name) ?? ''),
  );
  const numeric = changed.filter((name) =>
    [here, there].every((url) => /^\d{0,7}$/.test(url.searchParams.get(name) ?? '')),
  );
  const named =
    numeric.find((name) => PAGE_PARAMETER.test(name)) ?? numeric.find((name) => OFFSET_PARAMETER.test(name));
  const name = named ?? (changed.length === 1 ? numeric.find((other) => !SIZE_PARAMETER.test(other)) : undefined);
  if (name) {
    const [now, then] = [here, there].map((url) => url.searchParams.get(name) || undefined);
    return numberTurn(now, then, { named: !!named, absent: PAGE_PARAMETER.test(name) ? 1 : 0 });
  }
  if (changed.length) return { kind: 'query' };
  // An application that routes by fragment.
  return here.hash !== there.hash && /^#[!/]|=/.test(there.hash) ? { kind: 'query' } : { kind: 'same' };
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
  // A front page often goes on under another path.
  if (then?.[1] && !now && then[2] === '2') return numberTurn(undefined, '2', { named: false, absent: 1 });
  return { kind: 'elsewhere' };
}

export function withParameter(url: string, name: string, value: string | number): string {
  const next = new URL(url);
  next.searchParams.set(name, String(value));
  return next.href;
}
