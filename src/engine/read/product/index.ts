import type { Warning } from '../../../contracts/failure.js';
import type { Money } from '../../../contracts/field.js';
import { isObject, type JsonObject } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { contextOf } from '../context.js';
import { headlineOf, titlesOf, withoutSiteName } from '../metadata/headline.js';
import { textsOf, valuesOf } from '../metadata/items.js';
import { metaContents } from '../metadata/meta-tags.js';
import { sceneOf } from '../metadata/scene.js';
import { perSnapshot } from '../metadata/views.js';
import { collapse, textOf } from '../text.js';
import { absoluteUrl } from '../values/address.js';
import { type Claims, claimsOf, type Offer, type Stock } from './claims.js';
import { pricingOf } from './price.js';
import { shownPrices } from './shown-prices.js';
import { skuOf } from './sku.js';
import { shownStock, stockOf } from './stock.js';

export interface Product {
  name: string | null;
  description: string | null;
  brand: string | null;
  /** What a buyer pays now. */
  price: Money | null;
  /** The higher price that is struck through or recommended. */
  listPrice: Money | null;
  sku: string | null;
  gtin: string | null;
  mpn: string | null;
  availability: Stock | 'UNKNOWN';
  images: string[];
  rating: number | null;
  reviewCount: number | null;
  /** Where the structured data and the visible page disagree. */
  warnings: Warning[];
}

/** The product that a page is about, or null if it is about none, or about several. */
export const productOf = perSnapshot((snapshot: Snapshot): Product | null => {
  if (snapshot.kind !== 'html') return null;
  const context = contextOf(snapshot);
  const claims = claimsOf(snapshot, context);
  if (claims.isListing) return null;
  const scene = sceneOf(snapshot);
  const chosen = chosenOffers(claims.offers, snapshot.url);
  const currency = claims.offers.find(({ price }) => price?.currency)?.price?.currency ?? undefined;
  const shown = shownPrices(scene, { ...context, currency });
  const pricing = pricingOf(chosen ?? claims.offers, shown);
  const onShow = shownStock(scene);
  const sku = chosen?.[0]?.sku ?? skuOf(snapshot, claims.items, pricing.offer, scene);
  const signs = [pricing.price && (shown[0]?.score ?? 0) > 0, onShow.canBuy, onShow.stated, sku].filter(Boolean);
  if (!isDeclared(snapshot, claims) && signs.length < 2) return null;
  const { stock, warning } = stockOf(chosen ?? claims.offers, onShow);
  return {
    ...describedBy(claims.items, snapshot),
    price: pricing.price ?? null,
    listPrice: pricing.listPrice ?? null,
    sku: sku ?? null,
    availability: stock ?? 'UNKNOWN',
    warnings: [pricing.warning, warning].filter((each) => each !== undefined),
  };
});

function isDeclared(snapshot: Snapshot, { items, offers }: Claims): boolean {
  return (
    items.length + offers.length > 0 || /^(?:og:)?product(?:\.item)?$/i.test(metaContents(snapshot, 'og:type')[0] ?? '')
  );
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

function describedBy(
  items: JsonObject[],
  snapshot: Snapshot,
): Omit<Product, 'price' | 'listPrice' | 'sku' | 'availability' | 'warnings'> {
  const stated = (...names: string[]): string | undefined =>
    names.flatMap((name) => items.flatMap((item) => textsOf(item, name)))[0];
  const meta = (...names: string[]): string | undefined => metaContents(snapshot, ...names)[0];
  const headline = headlineOf(snapshot);
  const [title] = titlesOf(snapshot);
  const name = stated('name') ?? (headline ? textOf(headline) : title && withoutSiteName(title, snapshot));
  const ratings = items.flatMap((item) => valuesOf(item, 'aggregateRating')).filter(isObject);
  const rated = (...names: string[]): number | null => {
    const text = names.flatMap((each) => ratings.flatMap((rating) => textsOf(rating, each)))[0];
    return text && /^\d+(?:[.,]\d+)?$/.test(text) ? Number(text.replace(',', '.')) : null;
  };
  const reviewCount = rated('reviewCount', 'ratingCount');
  const pictured = items.flatMap((item) => [...textsOf(item, 'image', 'url'), ...textsOf(item, 'image', 'contentUrl')]);
  const images = (pictured.length ? pictured : metaContents(snapshot, 'og:image')).flatMap(
    (url) => absoluteUrl(url, contextOf(snapshot).baseUrl) ?? [],
  );
  return {
    name: name ? collapse(name) : null,
    description: stated('description') ?? meta('og:description', 'description') ?? null,
    brand: stated('brand', 'manufacturer') ?? meta('product:brand', 'og:brand') ?? null,
    gtin:
      stated('gtin', 'gtin13', 'gtin12', 'gtin14', 'gtin8', 'isbn') ??
      meta('product:gtin', 'product:ean', 'product:upc') ??
      null,
    mpn: stated('mpn') ?? meta('product:mfr_part_no') ?? null,
    images: [...new Set(images)],
    rating: rated('ratingValue'),
    reviewCount: Number.isSafeInteger(reviewCount) ? reviewCount : null,
  };
}
