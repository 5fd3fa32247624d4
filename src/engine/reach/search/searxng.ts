import { z } from 'zod';
import { SitegraphError } from '../../../contracts/failure.js';
import { parsedJson } from '../../../contracts/json.js';
import type { SearchHit } from '../../../contracts/page.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { isWebAddress } from '../../../contracts/url-template.js';
import { collapse } from '../../page/text.js';
import { failureOfReply } from '../../web/status.js';
import { fetchSnapshot } from '../visit.js';
import type { Backend } from './backend.js';

const Reply = z.object({
  results: z.array(z.object({ url: z.string().nullish(), title: z.string().nullish(), content: z.string().nullish() })),
  unresponsive_engines: z.array(z.array(z.unknown())).catch([]),
});

export function searxng(address: string): Backend {
  const server = new URL(address);
  const endpoint = `${server.origin}${server.pathname.replace(/\/(?:search\/?)?$/, '')}/search`;
  const login =
    server.username && btoa(`${decodeURIComponent(server.username)}:${decodeURIComponent(server.password)}`);
  // Its limiter turns away a client that does not accept HTML, or names no language. With `*`, its own default is searched in.
  const headers = {
    accept: 'application/json, text/html;q=0.9',
    'accept-language': '*',
    ...(login && { authorization: `Basic ${login}` }),
  };
  return {
    name: 'searxng',
    async page(run, text, number) {
      const query = new URLSearchParams([
        ...server.searchParams,
        ['q', text],
        ['format', 'json'],
        ['pageno', String(number)],
      ]);
      // The operator named this server, so it may be private, and its robots.txt does not speak to us.
      const visitor = { run, access: { hosts: [server.host], robots: false } };
      return hitsIn(await fetchSnapshot(visitor, { url: `${endpoint}?${query}`, headers }, 'API'), endpoint, number);
    },
  };
}

function hitsIn(snapshot: Snapshot, endpoint: string, number: number): SearchHit[] {
  const failure = failureOfReply(snapshot);
  if (failure?.code === 'FORBIDDEN') {
    throw new SitegraphError('FORBIDDEN', `${endpoint} answered 403, as SearXNG does when its JSON format is off.`, {
      hint: 'Add json to search.formats in its settings.yml.',
    });
  }
  if (failure && failure.code !== 'NOT_FOUND') throw SitegraphError.from(failure);
  const reply = Reply.safeParse(parsedJson(snapshot.body)).data;
  if (!reply) {
    throw new SitegraphError('UNREADABLE', `${endpoint} did not answer with SearXNG's JSON.`, {
      hint: 'Check --searxng.',
    });
  }
  if (number === 1 && !reply.results.length && reply.unresponsive_engines.length) {
    const engines = reply.unresponsive_engines.map(([name, reason]) => `${name} (${reason})`).join(', ');
    throw new SitegraphError('UPSTREAM', `SearXNG found nothing, but these of its engines did not answer: ${engines}.`);
  }
  return reply.results.flatMap(({ url, title, content }) =>
    url && isWebAddress(url)
      ? { url, title: collapse(title ?? '') || url, snippet: collapse(content ?? '') || null, engine: 'searxng' }
      : [],
  );
}
