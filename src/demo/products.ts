export interface Maker {
  slug: string;
  name: string;
  town: string;
  founded: number;
}

export interface Product {
  slug: string;
  name: string;
  sku: string;
  cents: number;
  /** The price before a sale. */
  wasCents?: number;
  inStock: boolean;
  grams?: number;
  added: string;
  description: string;
  tags: string[];
  maker: Maker;
}

export const MAKERS: Maker[] = [
  { slug: 'north-loft', name: 'North Loft', town: 'Bergen', founded: 1987 },
  { slug: 'tin-and-twine', name: 'Tin & Twine', town: 'Ghent', founded: 2004 },
  { slug: 'atelier-sud', name: 'Atelier Sud', town: 'Nîmes', founded: 1962 },
];

const THINGS = ['Kite', 'Loom', 'Easel', 'Lantern', 'Compass', 'Teapot', 'Sundial', 'Abacus'];
const FINISHES = ['Oak', 'Copper', 'Linen'];
const TAGS = ['handmade', 'gift', 'outdoor', 'desk'];

/** Made by rule, so that the shop is the same at every start. */
export const PRODUCTS: Product[] = FINISHES.flatMap((finish, row) =>
  THINGS.map((thing, column): Product => {
    const n = row * THINGS.length + column + 1;
    const cents = 950 + ((n * 3700) % 14_000);
    const maker = MAKERS[n % MAKERS.length] as Maker;
    return {
      slug: `${finish}-${thing}`.toLowerCase(),
      name: `${finish} ${thing}`,
      sku: `SG-${1000 + n * 7}`,
      cents,
      wasCents: n % 4 === 2 ? cents + 1500 : undefined,
      inStock: n % 5 !== 0,
      grams: n % 6 === 0 ? undefined : 120 + n * 35,
      added: new Date(Date.UTC(2026, 0, n * 9)).toISOString().slice(0, 10),
      description: `This ${thing.toLowerCase()} is finished in ${finish.toLowerCase()} by ${maker.name}, in a run of ${20 + n}.`,
      tags: TAGS.filter((_, index) => (n + index) % 3 === 0),
      maker,
    };
  }),
);
