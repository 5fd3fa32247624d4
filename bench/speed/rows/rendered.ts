import { findBrowser } from '../../../dist/engine/web/browser/find.js';
import { compare, type Result, race, report } from '../race.js';
import { type Fields, gatewayReading, type Pages, peerReading, sourceOf } from '../records.js';
import { type Inputs, truthOf } from '../row.js';

const PAGES = 12;
const ROUNDS = { warm: 1, timed: 3 };
/** A peer reads the page as soon as this is there. */
const READY = '.detail-info';

/** The application's API holds these. */
const PACKAGE: Fields = {
  title: { css: '.detail-info h6', required: true },
  description: { css: '.detail-info h6 + div', required: true },
  author: { css: '[data-testid=sidebar] li > h6', required: true },
  keywords: { css: '[data-testid=keyword-list] .MuiChip-label', all: true },
};

/** The page's scripts work these out, so no API can stand in for the browser. */
const WORKED_OUT: Fields = {
  published: { css: '.detail-info > [title]', required: true },
  publishedAt: { css: '.detail-info > [title]', attr: 'title', required: true },
  install: { css: '[data-testid=installNpm]', attr: 'aria-label', required: true },
};

function packagePages(lab: string, fields: Fields): Pages {
  const { base, records } = truthOf<{ records: { name: string; keywords: string[] }[] }>(lab, 'verdaccio');
  const plain = records.filter(({ name, keywords }) => !name.includes('/') && keywords.length);
  return { origin: base, path: '/-/web/detail/{key}', keys: plain.slice(0, PAGES).map(({ name }) => name), fields };
}

async function against({ stage }: Inputs, pages: Pages, module: string, name: string): Promise<void> {
  const ours = gatewayReading(await stage.gateway(stage.project([sourceOf(pages)])), pages);
  const peer = await stage.peer(module, { fields: pages.fields, ready: READY, browser: findBrowser() });
  const results = await race([ours, peerReading(name, peer, pages)], ROUNDS);
  report(results, 'a page');
  compare(...(results as [Result, Result]));
  console.log(`  Sitegraph used the browser for ${ours.browserPages} of the last ${PAGES} pages`);
}

export function browser(inputs: Inputs): Promise<void> {
  const pages = packagePages(inputs.lab, { ...PACKAGE, ...WORKED_OUT });
  return against(inputs, pages, 'playwright-crawler', 'PlaywrightCrawler');
}

/** Sitegraph finds the API while it warms up. */
export function discovered(inputs: Inputs): Promise<void> {
  return against(inputs, packagePages(inputs.lab, PACKAGE), 'playwright', 'Playwright');
}
