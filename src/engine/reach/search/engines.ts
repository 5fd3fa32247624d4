import { Buffer } from 'node:buffer';

/** How to ask a search engine for a page of results, and how to read it. */
export interface Engine {
  origin: string;
  path: string;
  /** The parameters that ask for a later page, counted from 1. */
  paging(number: number): Record<string, string>;
  /** Selectors: each result, and within it the link, the title if it is not the link's text, and the snippet. */
  result: string;
  link: string;
  title?: string;
  snippet: string;
  /** What stands in a snippet but is no part of it. */
  label?: string;
  /** What the page shows when nothing matches. */
  none: string;
  /** The address behind a link that goes through the engine's click counter. */
  target?(link: URL): string | undefined;
}

/** In the order in which they are tried. */
export const ENGINES: Record<string, Engine> = {
  duckduckgo: {
    origin: 'https://html.duckduckgo.com',
    path: '/html/',
    paging: (number) => ({ s: String((number - 1) * 10) }),
    result: '#links .web-result:not(.result--ad, .result--no-result)',
    link: 'h2 a',
    snippet: '.result__snippet',
    none: '.no-results, .result--no-result',
    target: (link) => (link.pathname === '/l/' ? (link.searchParams.get('uddg') ?? undefined) : undefined),
  },
  bing: {
    origin: 'https://www.bing.com',
    path: '/search',
    paging: (number) => ({ first: String((number - 1) * 10 + 1) }),
    result: '#b_results > li.b_algo',
    link: 'h2 a',
    snippet: 'p',
    label: '.algoSlug_icon',
    none: '#b_results > .b_no',
    target(link) {
      const encoded = link.pathname === '/ck/a' ? link.searchParams.get('u') : undefined;
      return encoded?.startsWith('a1') ? Buffer.from(encoded.slice(2), 'base64url').toString() : undefined;
    },
  },
  mojeek: {
    origin: 'https://www.mojeek.com',
    path: '/search',
    paging: (number) => ({ s: String((number - 1) * 10 + 1) }),
    result: 'ul.results-standard > li',
    link: 'h2 a',
    snippet: 'p.s',
    none: '.no-results',
  },
  brave: {
    origin: 'https://search.brave.com',
    path: '/search',
    paging: (number) => ({ offset: String(number - 1) }),
    result: 'div.snippet:not([data-type="ad"])',
    link: 'a[href]',
    title: '.title',
    snippet: '.content',
    none: '.no-results',
  },
};
