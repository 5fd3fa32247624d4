import type { YogaServerOptions } from 'graphql-yoga';

/**
 * Runs before GraphiQL, which would keep all that is typed in the address, and so in the browser's history, and in
 * localStorage. Headers and variables are never kept, and neither is a mutation or a query that speaks of a secret.
 * What an earlier version has stored is cleaned too.
 */
const KEEP_NO_SECRETS = String.raw`(() => {
  const SECRET = /mutation|profile\s*\(|passw|passphrase|secret(?!Names)|cookie|authorization|storageState|token\b|api_?key|:\/\/[^\s/]*@/i;
  const NEVER = ['variables', 'headers', 'response'];
  const keptOf = (name, value) =>
    NEVER.includes(name) || (name === 'query' && SECRET.test(value)) ? null : value;

  function cleaned(key, text) {
    const name = key.slice('graphiql:'.length);
    if (!['tabState', 'queries', 'favorites'].includes(name)) return keptOf(name, text) ?? '';
    const kept = JSON.parse(text, keptOf);
    if (kept[name]) kept[name] = kept[name].filter(({ query }) => query);
    return JSON.stringify(kept, (inner, value) => (inner === 'hash' ? null : value));
  }

  const { setItem } = Storage.prototype;
  Storage.prototype.setItem = function (key, text) {
    setItem.call(this, key, key.startsWith('graphiql:') ? cleaned(key, text) : text);
  };

  const { replaceState } = history;
  history.replaceState = (state, title, address) => {
    const url = new URL(address ?? location.href, location.href);
    for (const [name, value] of [...url.searchParams]) if (keptOf(name, value) === null) url.searchParams.delete(name);
    replaceState.call(history, state, title, url);
  };
  addEventListener('load', () => history.replaceState(history.state, ''));

  for (const [key, text] of Object.entries(localStorage)) localStorage.setItem(key, text);
})();`;

/** GraphiQL puts the answer beside the query at any width, where a phone leaves it one letter. */
const STACK_WHEN_NARROW = `@media (max-width: 700px) {
  .graphiql-container #graphiql-session { flex-direction: column; }
  .graphiql-container #graphiql-session > * { flex: 1 1 0 !important; min-height: 0; }
  .graphiql-container #graphiql-session > .graphiql-horizontal-drag-bar { display: none; }
}`;

const ROOT = '<div id="root"></div>';

/** Yoga's own page loads GraphiQL from a CDN, and is blank offline. */
export const renderGraphiQL: YogaServerOptions<object, object>['renderGraphiQL'] = async (options) => {
  const page = (await import('@graphql-yoga/render-graphiql')).renderGraphiQL(options);
  return page.replace(ROOT, () => `${ROOT}<style>${STACK_WHEN_NARROW}</style><script>${KEEP_NO_SECRETS}</script>`);
};
