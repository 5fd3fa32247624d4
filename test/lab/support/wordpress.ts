import type { Gateway } from 'sitegraph';
import { sitelab } from './lab.js';
import { type learnedWordpress, tally } from './learned-sources.js';

const HIDDEN = /^\/wp-json|[?&](rest_route|feed)=|\/feed(\/|$|\?)/;

export const THEMES = ['twentytwentyone', 'twentytwentytwo', 'twentytwentythree'];
export const THEME_PAIRS = THEMES.flatMap((from) =>
  THEMES.filter((to) => to !== from).map((to) => [from, to] as const),
);

/** What a proxy answers for `url`, when it hides the API and the feeds of the WordPress at `base`. */
export async function pagesOnly(base: string, url: URL) {
  if (HIDDEN.test(url.pathname + url.search)) return { status: 404 };
  const reply = await fetch(base + url.pathname + url.search, { redirect: 'manual' });
  const moved = (text: string) => text.replaceAll(new URL(base).host, url.host);
  const headers = Object.fromEntries(
    ['content-type', 'location'].flatMap((name) =>
      reply.headers.has(name) ? [[name, moved(reply.headers.get(name) ?? '')]] : [],
    ),
  );
  return { status: reply.status, headers, body: moved(await reply.text()) };
}

/** Reads ten posts in one theme, switches to another while the gateway runs, and reads them all. */
export async function acrossThemes(
  gateway: Gateway,
  learned: ReturnType<typeof learnedWordpress>,
  [from, to]: readonly [string, string],
) {
  const read = (first: number) =>
    gateway.query(
      `{ wordpress(policy: { maxAgeSeconds: 0 }) { posts(first: ${first}) { nodes { ${learned.selection} } } } }`,
    );
  await sitelab('theme', 'wordpress', from);
  await read(10);
  await sitelab('theme', 'wordpress', to);
  const { data, errors, extensions } = await read(200);
  const messages = [...new Set(errors?.map(({ message }) => message.replace(/https?:\S+/g, '')))];
  return { ...tally(data?.wordpress.posts?.nodes ?? [], errors, learned), messages, cost: extensions.cost };
}
