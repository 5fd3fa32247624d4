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

export function go(path: string[], parameters?: Parameters): void {
  location.hash = href(path, parameters);
}

export function graphiqlHref(query?: string | null): string {
  return `graphql${search({ query })}`;
}
