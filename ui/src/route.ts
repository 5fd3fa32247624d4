import { useSyncExternalStore } from 'react';

export interface Route {
  /** `#/runs/42` is `['runs', '42']`. */
  path: string[];
  parameters: URLSearchParams;
}

function onChange(changed: () => void): () => void {
  addEventListener('hashchange', changed);
  return () => removeEventListener('hashchange', changed);
}

export function useRoute(): Route {
  const [path = '', query] = useSyncExternalStore(onChange, () => location.hash)
    .slice(1)
    .split('?');
  return { path: path.split('/').filter(Boolean).map(decoded), parameters: new URLSearchParams(query) };
}

function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

type Parameters = Record<string, string | null | undefined>;

/** A query string, less the parameters that are empty. */
export function search(parameters: Parameters): string {
  const given = Object.entries(parameters).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return given.length ? `?${new URLSearchParams(given)}` : '';
}

export function href(path: string[], parameters: Parameters = {}): string {
  return `#/${path.map(encodeURIComponent).join('/')}${search(parameters)}`;
}

let isHeld = false;

export function go(path: string[], parameters?: Parameters): void {
  isHeld = false;
  location.hash = href(path, parameters);
}

/** Until the result is called, Back calls `ask` in place of leaving the screen, and the browser asks before a reload. */
export function holdRoute(ask: () => void): () => void {
  const stop = new AbortController();
  const { signal } = stop;
  const here = location.href;
  isHeld = true;
  function stay(): void {
    if (!isHeld) return;
    history.pushState(null, '', here);
    ask();
  }
  addEventListener('popstate', stay, { signal });
  addEventListener('beforeunload', (event) => event.preventDefault(), { signal });
  return () => stop.abort();
}

export function graphiqlHref(query?: string | null): string {
  return `graphql${search({ query })}`;
}
