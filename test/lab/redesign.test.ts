import { defineSource, entity, list } from 'sitegraph';
import { expect, it } from 'vitest';
import { startGateway } from '../support/gateway.js';
import { truthOf } from './support/lab.js';
import { learnedWordpress, POST } from './support/learned-sources.js';
import { holdTheme } from './support/theme.js';
import { acrossThemes, THEME_PAIRS } from './support/wordpress.js';
import { startWordpressProxy } from './support/wordpress-proxy.js';

holdTheme();

async function expectSurvives(pair: readonly [string, string], sourceAt?: (origin: string) => unknown) {
  const truth = await truthOf('wordpress');
  const { origin } = await startWordpressProxy(truth.base);
  const learned = learnedWordpress(truth, origin);
  const gateway = await startGateway({ sources: [(sourceAt?.(origin) ?? learned.source) as never] });
  const { right, refused, wrong, total, messages, cost } = await acrossThemes(gateway, learned, pair);
  console.info(
    `${pair.join(' to ')}: ${right} of ${total} right, ${refused.length} refused, ${wrong.length} wrong, ${cost.fetches} fetches, ${cost.browserPages} browser pages`,
  );

  expect(wrong).toEqual([]);
  expect(right / total, messages.join('\n')).toBeGreaterThanOrEqual(0.98);
}

it.each(THEME_PAIRS)('reads WordPress, learned in %s, after a switch to %s', (from, to) => expectSurvives([from, to]));

it.each(THEME_PAIRS.slice(0, 2))('repairs selectors written for %s after a switch to %s', (from, to) =>
  expectSurvives([from, to], (origin) => {
    const read = {
      title: 'h1.entry-title',
      summary: '.entry-content > p:first-child',
      price: { css: '.entry-content', label: 'Price' },
      stock: { css: '.entry-content', label: 'In stock' },
      note: '.entry-content em',
      author: 'a[rel=author]',
      category: '.cat-links a',
      tags: '.tags-links a',
      date: 'time.published@datetime',
    };
    const rows = {
      rows: 'main > article',
      read: { url: '.entry-title a@href', title: '.entry-title' },
      next: 'a.next',
    };
    return defineSource({
      name: 'wordpress',
      origin,
      queries: { posts: list(entity('Post', { fields: POST, read }), { url: '/', ...rows }) },
    });
  }),
);
