import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Product } from '../../../contracts/structured.js';
import { contextOf } from '../../page/context.js';
import { memoize } from '../../page/dom.js';
import { metaContents } from '../../page/metadata/meta-tags.js';
import { sceneOf } from '../../page/metadata/scene.js';
import { type Claims, claimsOf, foreignName, type Offer } from './claims.js';
import { descriptionOf } from './description.js';
import { pricingOf } from './price.js';
import { shownPrices } from './shown-prices.js';
import { skuConflict, skuOf } from './sku.js';
import { shownStock, stockOf } from './stock.js';
import { withVariants } from './variants.js';

/** The product that a page is about, or null if it is about none, or about several. */
export const productOf = memoize((snapshot: Snapshot): Product | null => {
  if (snapshot.kind !== 'html') return null;
  const claims = claimsOf(snapshot, contextOf(snapshot));
  if (claims.isListing) return null;
  const product = productBy(claims, snapshot);
  const foreign = foreignName(claims.items, snapshot);
  if (!product || !foreign) return product;
  // A name may be a translation. With another price too, the data was left in the template by another product.
  const isAnothers = product.warnings.some(({ code, field }) => code === 'CONFLICT' && field === 'price');
  const given = isAnothers ? productBy({ items: [], offers: [], isListing: false }, snapshot) : product;
  const message = `The page's structured data names "${foreign}", which its title does not. That data is ${isAnothers ? 'left out' : 'given'}.`;
  return given && { ...given, warnings: [...given.warnings, { code: 'CONFLICT', message, field: 'name' }] };
});

function productBy(claims: Claims, snapshot: Snapshot): Product | null {
  const context = contextOf(snapshot);
  const scene = sceneOf(snapshot);
  const chosen = chosenOffers(claims.offers, snapshot.url);
  const currency = claims.offers.find(({ price }) => price?.currency)?.price?.currency ?? undefined;
  const shown = shownPrices(snapshot, { ...context, currency });
  const pricing = pricingOf(chosen ?? claims.offers, shown);
  const onShow = shownStock(scene);
  const sku = chosen?.[0]?.sku ?? skuOf(snapshot, claims.items, pricing.offer, scene);
  const signs = [pricing.price, onShow.canBuy, onShow.stated, sku].filter(Boolean);
  if (signs.length < signsNeeded(snapshot, claims)) return null;
  const { stock, warning } = stockOf(chosen ?? claims.offers, onShow);
  const product: Omit<Product, 'variants'> = {
    ...descriptionOf(claims.items, snapshot),
    price: pricing.price ?? null,
    listPrice: pricing.listPrice ?? null,
    sku: sku ?? null,
    availability: stock ?? 'UNKNOWN',
    warnings: [pricing.warning, warning, skuConflict(sku, scene)].filter((each) => each !== undefined),
  };
  return withVariants(product, claims.offers, snapshot.url);
}

/** Shops put `og:type` "product" on their lists too, so it needs some support. */
function signsNeeded(snapshot: Snapshot, { items, offers }: Claims): number {
  if (items.length + offers.length > 0) return 0;
  return /^(?:og:)?product(?:\.item)?$/i.test(metaContents(snapshot, 'og:type')[0] ?? '') ? 1 : 2;
}

/** The offers of the variant that the address picks out, as `?variant=7` does. */
function chosenOffers(offers: Offer[], pageUrl: string): Offer[] | undefined {
  if (!URL.canParse(pageUrl) || new Set(offers.flatMap(({ url }) => url ?? [])).size < 2) return undefined;
  const page = new URL(pageUrl);
  const chosen = offers.filter(({ url }) => {
    const own = url && URL.canParse(url, pageUrl) ? new URL(url, pageUrl) : undefined;
    return (
      own?.pathname === page.pathname &&
      [...own.searchParams].every(([name, value]) => page.searchParams.get(name) === value)
    );
  });
  return chosen.some(({ price }) => price) ? chosen : undefined;
}
