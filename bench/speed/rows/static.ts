import { compare, type Result, type Rounds, race, report } from '../race.js';
import { type Fields, gatewayBatching, gatewayReading, type Pages, peerReading, sourceOf } from '../records.js';
import { type Inputs, truthOf } from '../row.js';
import { type Endpoint, inLanes, type Stage } from '../stage.js';

const PAGES = { warm: 600, timed: 1200, inQuery: 20 };

const roundsOver = ({ keys }: Pages): Rounds => ({
  warm: Math.ceil(PAGES.warm / keys.length),
  timed: Math.ceil(PAGES.timed / keys.length),
});

const DOCS: Fields = {
  title: { css: 'title', required: true },
  heading: { css: 'h1', required: true },
  book: { css: '.nav-item-1 a' },
  chapter: { css: '.nav-item-2 a' },
  crumb: { css: '.nav-item-this a' },
  previous: { css: 'link[rel=prev]', attr: 'title' },
  next: { css: 'link[rel=next]', attr: 'title' },
  release: { css: '#cpython-language-and-version a' },
  canonical: { css: 'link[rel=canonical]', attr: 'href' },
  sections: { css: '.body h2', all: true },
};

/** The articles come from a hundred sites, so these are what any page may have. */
const NEWS: Fields = {
  title: { css: 'head > title' },
  heading: { css: 'h1' },
  language: { css: 'html', attr: 'lang' },
  description: { css: 'meta[name=description]', attr: 'content' },
  image: { css: 'meta[property="og:image"]', attr: 'content' },
  siteName: { css: 'meta[property="og:site_name"]', attr: 'content' },
  canonical: { css: 'link[rel=canonical]', attr: 'href' },
  published: { css: 'time', attr: 'datetime' },
  lead: { css: 'article p' },
  sections: { css: 'h2', all: true },
};

async function served(stage: Stage, bodies: Buffer[], fields: Fields): Promise<Pages> {
  const origin = await stage.site((path) => bodies[Number(/^\/pages\/(\d+)$/.exec(path)?.[1])]);
  const kilobytes = bodies.reduce((sum, { length }) => sum + length, 0) / bodies.length / 1000;
  console.log(`  ${bodies.length} pages of ${kilobytes.toFixed(0)} KB on average`);
  return { origin, path: '/pages/{key}', keys: bodies.map((_, index) => String(index)), fields };
}

/** The library reference. The lab's own server is slower than the contenders, so its pages are served from memory. */
async function docsPages({ stage, lab }: Inputs): Promise<Pages> {
  const { base, pages } = truthOf<{ pages: { path: string }[] }>(lab, 'pydocs');
  const library = pages.filter(({ path }) => path.startsWith('/library/'));
  const bodies = await inLanes(library, async ({ path }) =>
    Buffer.from(await (await fetch(base + path)).arrayBuffer()),
  );
  return served(stage, bodies, DOCS);
}

async function againstCrawlee(stage: Stage, pages: Pages): Promise<void> {
  const gateway = (): Promise<Endpoint> => stage.gateway(stage.project([sourceOf(pages)]));
  const contenders = [
    gatewayBatching(await gateway(), pages, PAGES.inQuery),
    gatewayReading(await gateway(), pages, 'Sitegraph, 1 a query'),
    peerReading('CheerioCrawler', await stage.peer('cheerio-crawler', { fields: pages.fields }), pages),
  ];
  const [batched, single, crawlee] = (await race(contenders, roundsOver(pages))) as [Result, Result, Result];
  for (const ours of [batched, single]) {
    report([ours, crawlee], 'a page');
    compare(ours, crawlee);
  }
}

export async function docs(inputs: Inputs): Promise<void> {
  await againstCrawlee(inputs.stage, await docsPages(inputs));
}

export async function articles({ stage, corpora }: Inputs): Promise<void> {
  const bodies = corpora.load('articles').cases.map((item) => corpora.read(item));
  await againstCrawlee(stage, await served(stage, bodies, NEWS));
}

export function articles16(inputs: Inputs): Promise<void> {
  inputs.stage.lanes = 16;
  return articles(inputs);
}

/** The examples are what the selectors give on three of the pages. */
export async function learned(inputs: Inputs): Promise<void> {
  const { stage } = inputs;
  const pages = await docsPages(inputs);
  const written = await stage.gateway(stage.project([sourceOf(pages)]));
  const keys = [0.25, 0.5, 0.75].map((share) => String(Math.floor(pages.keys.length * share)));
  const shown = await gatewayReading(written, { ...pages, keys }).round();
  const examples = shown.map((record, index) => ({ key: keys[index], ...(record as object) }));
  const taught = await stage.gateway(stage.project([sourceOf(pages, examples)]));
  const results = await race(
    [gatewayReading(taught, pages, 'Learned recipes'), gatewayReading(written, pages, 'Hand-written selectors')],
    roundsOver(pages),
  );
  report(results, 'a page');
  compare(...(results as [Result, Result]));
}
