import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Predictions } from '../corpora.js';
import type { EvalSet } from '../set.js';

/** A page's encoding is not among its fields, so it is told from how two bytes added at its end are read. */
const PROBE = Buffer.from([0x20, 0xa3, 0xb1, 0x20]);

function encodingOf(html: string, names: string[]): string | null {
  return names.find((name) => html.endsWith(new TextDecoder(name).decode(PROBE))) ?? null;
}

export default {
  name: 'encodings',
  async predict({ corpora, query, note }) {
    const { cases, labels } = corpora.load<unknown, string>('encodings');
    const server = createServer((request, response) => {
      const item = cases.find(({ id }) => request.url === `/${id}`);
      response.writeHead(item ? 200 : 404, { 'content-type': 'text/html' });
      response.end(item && Buffer.concat([corpora.read(item), PROBE]));
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const predictions: Predictions = {};
    try {
      for (const { id } of cases) {
        const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/${id}`;
        const document = 'query ($url: URL!) { page(url: $url, policy: { maxTier: HTML }) { html } }';
        const { page } = await query<{ page: { html: string | null } | null }>(document, { url });
        predictions[id] = encodingOf(page?.html ?? '', [...new Set(Object.values(labels))]);
        if (predictions[id] !== labels[id]) note(`${id}: read as ${predictions[id]}, labelled ${labels[id]}`);
      }
    } finally {
      server.close();
      server.closeAllConnections();
    }
    return predictions;
  },
} satisfies EvalSet;
