import { startSite } from '../../support/site.js';

const HIDDEN = /^\/wp-json|[?&](rest_route|feed)=|\/feed(\/|$|\?)/;

/** WordPress under another address, with no API and no feeds: only its pages can give a value. Closed when the test ends. */
export async function startWordpressProxy(base: string) {
  const site = await startSite({
    '*': async ({ url }) => {
      if (HIDDEN.test(url.pathname + url.search)) return { status: 404 };
      const reply = await fetch(base + url.pathname + url.search, { redirect: 'manual' });
      const moved = (text: string) => text.replaceAll(new URL(base).host, url.host);
      const headers = Object.fromEntries(
        ['content-type', 'location'].flatMap((name) =>
          reply.headers.has(name) ? [[name, moved(reply.headers.get(name) ?? '')]] : [],
        ),
      );
      return { status: reply.status, headers, body: moved(await reply.text()) };
    },
  });
  return site;
}

export const THEMES = ['twentytwentyone', 'twentytwentytwo', 'twentytwentythree'];
