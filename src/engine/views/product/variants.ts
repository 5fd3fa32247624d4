import { digest } from '../../../contracts/json.js';
import type { Product, Variant } from '../../../contracts/structured.js';
import type { Offer } from './claims.js';

/**
 * The product with its variants. Its own price, SKU and stock are made to describe one thing: the variant that the
 * address picks out, else the one whose price is given.
 */
export function withVariants(product: Omit<Product, 'variants'>, offers: Offer[], pageUrl: string): Product {
  const variants = variantsOf(offers, pageUrl);
  const costs = ({ price }: Variant): boolean => Number(price?.amount) === Number(product.price?.amount);
  // A price that no variant has was found on the page, and the conflict has been told.
  if (!variants.some(costs)) return { ...product, variants };
  const asked = askedFor(variants, pageUrl);
  const priced = variants.filter(costs);
  const own =
    asked ??
    priced.find(({ sku }) => sku !== null && sku === product.sku) ??
    (priced.length === 1 ? priced[0] : undefined);
  const stocks = (own ? [own] : priced).map(({ availability }) => availability);
  const isDisputed = product.warnings.some(({ field }) => field === 'availability');
  const stock = isDisputed ? undefined : (['IN_STOCK', 'OUT_OF_STOCK'] as const).find((each) => stocks.includes(each));
  const isVariants = variants.some(({ sku }) => sku !== null && sku === product.sku);
  const price =
    own?.price && !costs(own) ? { ...own.price, symbol: own.price.symbol ?? product.price?.symbol ?? null } : undefined;
  return {
    ...product,
    price: price ?? product.price,
    listPrice: price ? (own?.listPrice ?? null) : product.listPrice,
    sku: asked?.sku ?? (isVariants ? (own?.sku ?? null) : product.sku),
    availability: stock ?? product.availability,
    // A range, or a lowest price, does not contradict a variant's own.
    warnings: product.warnings.filter(({ field }) => !(asked?.price && field === 'price')),
    variants,
  };
}

/** None for a product that comes in one form, however many sell it. */
function variantsOf(offers: Offer[], pageUrl: string): Variant[] {
  const variants = new Map<string, Variant>();
  for (const { name = null, sku = null, url: written, price = null, listPrice = null, stock } of offers) {
    const url = (written && URL.parse(written, pageUrl)?.href) || null;
    const identity = sku ?? digest([name, url]);
    if ((sku || name || url) && !variants.has(identity))
      variants.set(identity, {
        name,
        sku,
        url: url?.startsWith('http') ? url : null,
        price,
        listPrice,
        availability: stock ?? 'UNKNOWN',
      });
  }
  // A group's own offer sums up the others.
  const all = [...variants.values()];
  const named = all.filter(({ sku, name }) => sku || name);
  const own = named.length > 1 ? named : all.filter(({ url }) => url?.startsWith(new URL(pageUrl).origin));
  return own.length > 1 ? own : [];
}

/** The one variant whose address, or whose SKU, the page's address has. */
function askedFor(variants: Variant[], pageUrl: string): Variant | undefined {
  const page = new URL(pageUrl);
  const fit = ({ url, sku }: Variant): number => {
    const own = url ? new URL(url) : undefined;
    const pairs = [...(own?.searchParams ?? [])];
    if (sku && sku.length > 1 && [...page.searchParams.values()].includes(sku)) return 100;
    return own?.pathname === page.pathname && pairs.every(([name, value]) => page.searchParams.get(name) === value)
      ? 1 + pairs.length
      : 0;
  };
  const best = Math.max(...variants.slice(0, 10_000).map(fit));
  const [one, rival] = variants.filter((variant) => fit(variant) === best);
  return best > 0 && !rival ? one : undefined;
}
