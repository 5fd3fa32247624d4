import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Product } from '../../../contracts/structured.js';
import { contextOf } from '../../page/context.js';
import { memoize } from '../../page/dom.js';
import { metaContents } from '../../page/metadata/meta-tags.js';
import { sceneOf } from '../../page/metadata/scene.js';
import { type Claims, claimsOf, foreignName, type Offer } from './claims.js';
import { descriptionOf } from './description.js';
import { pricingOf } from './price.js';
import { priceCandidates } from './price-candidates.js';
import { ranked } from './ranked.js';
import { skuOf } from './sku.js';
import { skuCandidates } from './sku-candidates.js';
import { shownStock, stockOf } from './stock.js';
import { withVariants } from './variants.js';

/** The product that a page is about, or null if it is about none, or about several. */
export const productOf = memoize((snapshot: Snapshot): Product | null => {
  if (snapshot.kind !== 'html') return null;
  const claims = claimsOf(snapshot, contextOf(snapshot));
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
  const offers = chosen ?? claims.offers;
  const pricing = pricingOf(offers, ranked(priceCandidates(snapshot, offers, { ...context, currency })));
  const onShow = shownStock(scene);
  const sku = skuOf(ranked(skuCandidates(snapshot, claims.items, pricing.offer)), scene, chosen?.[0]?.sku);
  const hasPrice = pricing.isPlain || (pricing.price && onShow.canBuy);
  // A category's address has a number too.
  const hasSku = sku.isShown || (sku.code && !sku.warning && pricing.price);
  const signs = [hasPrice, onShow.canBuy, onShow.stated, hasSku].filter(Boolean);
  if (signs.length < signsNeeded(snapshot, claims)) return null;
  const { stock, warning } = stockOf(offers, onShow);
  const product: Omit<Product, 'variants'> = {
    ...descriptionOf(claims.items, snapshot),
    price: pricing.price ?? null,
    listPrice: pricing.listPrice ?? null,
    sku: sku.code ?? null,
    availability: stock ?? 'UNKNOWN',
    warnings: [pricing.warning, warning, sku.warning].filter((each) => each !== undefined),
  };
  return withVariants(product, claims.offers, snapshot.url);
}

/** Shops put `og:type` "product" on their lists too, so it needs some support. */
function signsNeeded(snapshot: Snapshot, { items, offers, isListing }: Claims): number {
  // A product's page may mark up only the other products that it suggests.
  if (isListing) return 3;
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
