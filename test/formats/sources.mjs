// The site files that make.mjs starts from. There is one source for each thing that a release can come to know.
import { ORIGIN } from './site.mjs';

const SELECTORS = {
  toy: `read: { name: 'h1.name', price: '.price', maker: '.specs tr:nth-child(1) td', colour: '.specs tr:nth-child(2) td' }`,
  toys: `rows: 'li.card', read: { slug: 'a@href', name: 'a.name', price: '.price' }, next: 'a.older'`,
};
const EXAMPLES = {
  toy: `examples: [{ slug: 'kite', name: 'Box kite', price: '€30.00', maker: 'Aldergrove', colour: 'Crimson' }]`,
  toys: `examples: [{ items: [{ slug: 'kite', name: 'Box kite', price: '€30.00' }, { slug: 'loom', name: 'Table loom', price: '€64.50' }] }]`,
};
const NO_SPECS = { toy: `read: { name: 'h1.name', price: '.price' }` };

const SOURCES = {
  learned: EXAMPLES,
  relearned: EXAMPLES,
  filed: EXAMPLES,
  selected: SELECTORS,
  steady: SELECTORS,
  listed: SELECTORS,
  labelled: { toy: SELECTORS.toy },
  promoted: { toy: SELECTORS.toy },
  doubted: { toy: SELECTORS.toy },
  undone: { toy: SELECTORS.toy },
  rendered: { toy: SELECTORS.toy },
  staged: { toy: SELECTORS.toy },
  app: { ...SELECTORS, toys: SELECTORS.toys.replace(", next: 'a.older'", '') },
  taught: {
    ...NO_SPECS,
    rowType: 'z.object({ name: z.string(), price: money() })',
    toys: `objective: 'List the toys'`,
  },
  broken: { toy: `render: true, read: { name: '.none', price: '.none', maker: '.none', colour: '.none' }` },
  sampled: NO_SPECS,
  driven: NO_SPECS,
  club: {
    toy: `auth: true, ${SELECTORS.toy}`,
    more: `
  login: { url: '/login', signedIn: 'a[href="/logout"]' },
  mutations: {
    order: action({
      auth: true,
      input: { slug: z.string() },
      output: { number: z.int() },
      api: ({ slug }, ctx) => ctx.json('/club/orders', { json: { slug } }),
    }),
  },`,
  },
};

function sourceFile(name, { toy, toys, rowType = 'Toy', more = '' }) {
  return `import { ${more && 'action, '}defineSource, entity, ${toys ? 'list, ' : ''}money, one, z } from 'sitegraph';

const Toy = entity('Toy', {
  key: 'slug',
  url: '/${name}/toys/{slug}',
  fields: { slug: z.string(), name: z.string(), price: money(), maker: z.string(), colour: z.string() },
  ${toy},
});

export default defineSource({
  name: '${name}',
  origin: '${ORIGIN}',
  queries: {
    toy: one(Toy),${toys ? `\n    toys: list(${rowType}, { url: '/${name}/toys', ${toys} }),` : ''}
  },${more}
});
`;
}

/** By path within the site folders. */
export const SITE_FILES = {
  ...Object.fromEntries(Object.entries(SOURCES).map(([name, parts]) => [`${name}/source.ts`, sourceFile(name, parts)])),
  'staged/details.stage.ts': `import { defineStage } from 'sitegraph';

export default defineStage({
  title: 'Open the details',
  for: 'toy',
  match: async ({ page }) => !(await page.locator('.specs').isVisible()),
  run: ({ page }) => page.getByRole('button', { name: 'Details' }).click(),
  success: ({ page }) => page.locator('.specs').isVisible(),
});
`,
};
