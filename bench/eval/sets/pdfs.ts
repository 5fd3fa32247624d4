import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Predictions } from '../corpora.js';
import type { EvalSet } from '../set.js';

const PDF = 'query ($url: URL!) { page(url: $url) { pages: pageCount text } }';

export default {
  name: 'pdfs',
  async predict({ corpora, query }) {
    const { cases } = corpora.load('pdfs');
    const server = createServer(({ url }, response) => {
      const item = cases.find(({ id }) => url === `/${id}`);
      response.writeHead(item ? 200 : 404).end(item && corpora.read(item));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    try {
      const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
      const predictions: Predictions = {};
      for (const { id } of cases)
        predictions[id] = (await query<{ page: unknown }>(PDF, { url: `${origin}/${id}` })).page;
      return predictions;
    } finally {
      server.close();
      server.closeAllConnections();
    }
  },
} satisfies EvalSet;
