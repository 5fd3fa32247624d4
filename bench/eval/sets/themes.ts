import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sitelab, truthOf } from '../../../test/lab/support/lab.js';
import { learnedWordpress } from '../../../test/lab/support/learned-sources.js';
import { acrossThemes, pagesOnly, THEME_PAIRS } from '../../../test/lab/support/wordpress.js';
import type { EvalSet, Run } from '../set.js';

const totals = { values: 0, right: 0, refused: 0, wrong: 0 };

async function measure(truth: unknown, origin: string, pair: readonly [string, string], { note }: Run): Promise<void> {
  const { createGateway } = await import('sitegraph');
  const folder = mkdtempSync(join(tmpdir(), 'sitegraph-themes-'));
  const learned = learnedWordpress(truth, origin);
  const gateway = await createGateway({
    sites: folder,
    data: folder,
    sources: [learned.source],
    onlyHosts: ['127.0.0.1'],
  });
  try {
    const { right, refused, wrong, total } = await acrossThemes(gateway, learned, pair);
    totals.values += total;
    totals.right += right;
    totals.refused += refused.length;
    totals.wrong += wrong.length;
    note(`${pair.join(' to ')}: ${right} of ${total} right, ${refused.length} refused, ${wrong.length} silently wrong`);
  } finally {
    await gateway.shutdown();
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Real redesigns: the lab's WordPress, learned in one theme and switched to another while the gateway runs. */
export default {
  name: 'themes',

  async predict(run) {
    if (!process.env.SITEGRAPH_LAB) {
      run.note("Not run: set SITEGRAPH_LAB to the site lab's folder.");
      return {};
    }
    const truth = await truthOf('wordpress');
    const proxy = createServer(async (request, response) => {
      const { status, headers, body } = await pagesOnly(
        truth.base,
        new URL(`http://${request.headers.host}${request.url}`),
      );
      response.writeHead(status, headers).end(body);
    });
    await new Promise<void>((resolve) => proxy.listen(0, '127.0.0.1', resolve));
    try {
      for (const pair of THEME_PAIRS)
        await measure(truth, `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`, pair, run);
    } finally {
      proxy.close();
      await sitelab('theme', 'wordpress', truth.theme);
    }
    return {};
  },

  score() {
    const { values, right, refused, wrong } = totals;
    return values ? { values, right: right / values, refused: refused / values, wrong: wrong / values } : { values };
  },
} satisfies EvalSet;
