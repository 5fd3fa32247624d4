import type { Money, ValueContext } from '../../../contracts/field.js';
import { isObject, type Json, type JsonObject } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Availability } from '../../../contracts/structured.js';
import { headlineOf, likeness, titlesOf } from '../../page/metadata/headline.js';
import { hasType, localName, textsOf, valuesOf } from '../../page/metadata/items.js';
import { metaContents } from '../../page/metadata/meta-tags.js';
import { subjectsOf } from '../../page/metadata/subjects.js';
import { textOf } from '../../page/text.js';
import { isCurrencyCode } from '../../page/values/currencies.js';
import { valueFromJson } from '../../page/values/from-json.js';
import { pricesIn } from '../../page/values/money.js';

export type Stock = Exclude<Availability, 'UNKNOWN'>;

/** One way to buy the product, as structured data states it. */
export interface Offer {
  price?: Money;
  listPrice?: Money;
  stock?: Stock;
  /** Of its variant. */
  name?: string;
  sku?: string;
  url?: string;
}

/** What the page's structured data says about its own product. */
export interface Claims {
  items: JsonObject[];
  offers: Offer[];
  /** The page describes several products, and is named after none of them. */
  isListing: boolean;
}

const PRODUCT = /^(?:(?:Individual|Some)?Products?(?:Group|Model)?|Vehicle|Car|Motorcycle)$/i;
const SELLER = /Organization|Business|Store|WebSite|Offer$/i;
const FORMER = /ListPrice|StrikethroughPrice|MSRP|SRP/i;
const STOCK: [RegExp, Stock][] = [
  [/^(?:outofstock|oos|soldout|discontinued|unavailable|notavailable|false)$/, 'OUT_OF_STOCK'],
  [
    /^(?:instock|limitedavailability|onlineonly|instoreonly|preorder|presale|backorder|madetoorder|available(?:fororder)?|true)$/,
    'IN_STOCK',
  ],
];

export function claimsOf(snapshot: Snapshot, context: ValueContext): Claims {
  const subjects = subjectsOf(snapshot);
  const products = subjects.filter(
    (item) => hasType(item, PRODUCT) || (valuesOf(item, 'offers').length && !hasType(item, SELLER)),
  );
  const items = ownItems(products, snapshot);
  const loose = subjects.filter((item) => hasType(item, /^(?:Aggregate)?Offer$/));
  const offers = [
    ...items.flatMap((item) => offersOf(item, context)),
    ...(loose.length <= 2 ? loose : []).flatMap((offer) => offersIn(offer, context)),
    ...metaOffers(snapshot, context),
  ];
  return { items, offers, isListing: products.length > 2 && !items.length };
}

/** Related products are marked up just as the main one is, so it is told by its name. */
function ownItems(products: JsonObject[], snapshot: Snapshot): JsonObject[] {
  const headline = headlineOf(snapshot);
  const titles = [...(headline ? [textOf(headline)] : []), ...titlesOf(snapshot)];
  const nameOf = (item: JsonObject): string => textsOf(item, 'name')[0] ?? '';
  const fits = products.map((item) => Math.max(0, ...titles.map((title) => likeness(nameOf(item), title))));
  const best = Math.max(0, ...fits);
  const names = new Set(products.map(nameOf).filter(Boolean));
  if (names.size <= 1) return products.filter((item) => nameOf(item) || products.length <= 2);
  const rivals = new Set(products.filter((_, index) => (fits[index] ?? 0) > best - 0.15).map(nameOf));
  if (best < 0.4 || (best < 0.8 && rivals.size > 2)) return [];
  const main = nameOf(products[fits.indexOf(best)] ?? {});
  return products.filter(
    (item, index) => fits[index] === best || (names.size === 2 && likeness(nameOf(item), main) > 0.8),
  );
}

/** The name in the structured data, if it has no word in common with what the page calls itself. */
export function foreignName(items: JsonObject[], snapshot: Snapshot): string | undefined {
  const headline = headlineOf(snapshot);
  const names = items.flatMap((item) => textsOf(item, 'name'));
  if (!headline || !names.length) return undefined;
  const titles = [textOf(headline), ...titlesOf(snapshot)];
  return names.some((name) => titles.some((title) => likeness(name, title) > 0)) ? undefined : names[0];
}

function offersOf(item: JsonObject, context: ValueContext): Offer[] {
  const own = [...valuesOf(item, 'offers'), ...valuesOf(item, 'offerDetails')].filter(isObject);
  const variants = valuesOf(item, 'hasVariant').filter(isObject);
  return [
    ...(own.length ? own : [item]).flatMap((offer) => offersIn(offer, context)),
    ...variants.flatMap((variant) =>
      offersOf(variant, context).map((offer) => ({
        ...offer,
        name: textsOf(variant, 'name')[0] ?? offer.name,
        sku: offer.sku ?? textsOf(variant, 'sku')[0],
        url: offer.url ?? textsOf(variant, 'url')[0],
      })),
    ),
  ];
}

function offersIn(offer: JsonObject, context: ValueContext): Offer[] {
  const specifications = valuesOf(offer, 'priceSpecification').filter(isObject);
  const isFormer = (item: JsonObject): boolean => FORMER.test(textsOf(item, 'priceType').join());
  const priceOf = (item: JsonObject | undefined, name: string): Money | undefined =>
    item &&
    moneyOf(
      valuesOf(item, name).map((value) => (isObject(value) ? (value['@value'] ?? value) : value))[0],
      [item, offer, ...specifications].flatMap((each) => textsOf(each, 'priceCurrency'))[0],
      context,
    );
  const own: Offer = {
    price:
      priceOf(offer, 'price') ??
      priceOf(
        specifications.find((each) => !isFormer(each)),
        'price',
      ) ??
      priceOf(offer, 'lowPrice'),
    listPrice: priceOf(specifications.find(isFormer), 'price'),
    stock: stockOf(textsOf(offer, 'availability', '@id')[0]),
    name: textsOf(offer, 'name')[0],
    sku: textsOf(offer, 'sku')[0],
    url: textsOf(offer, 'url')[0],
  };
  const inner = valuesOf(offer, 'offers').filter(isObject);
  return [...(own.price || own.stock ? [own] : []), ...inner.flatMap((each) => offersIn(each, context))];
}

function metaOffers(snapshot: Snapshot, context: ValueContext): Offer[] {
  const content = (...names: string[]): string | undefined => metaContents(snapshot, ...names)[0];
  const currency = content('product:price:currency', 'og:price:currency', 'product:sale_price:currency');
  const money = (...names: string[]): Money | undefined => moneyOf(content(...names), currency, context);
  const [sale, regular] = [
    money('product:sale_price:amount'),
    money('product:price:amount', 'og:price:amount', 'product:price', 'og:price'),
  ];
  const offer: Offer = {
    price: sale ?? regular,
    listPrice: money('product:original_price:amount', 'og:price:standard_amount') ?? (sale && regular),
    stock: stockOf(content('product:availability', 'og:availability')),
  };
  return offer.price || offer.stock ? [offer] : [];
}

/** A price of 0 is how shops say "on request". */
function moneyOf(value: Json | undefined, code: string | undefined, context: ValueContext): Money | undefined {
  const currency = code && isCurrencyCode(code.toUpperCase()) ? code.toUpperCase() : undefined;
  const settled = { ...context, currency: currency ?? context.currency };
  const parsed = valueFromJson(value, { kind: 'money' }, settled);
  const [first, second] = typeof value === 'string' ? pricesIn(value, settled) : [];
  const money = parsed.state === 'found' ? (parsed.value as Money) : second ? undefined : first;
  return money && Number(money.amount) > 0 ? { ...money, currency: currency ?? money.currency } : undefined;
}

function stockOf(text: string | undefined): Stock | undefined {
  const word = localName(text ?? '')
    .toLowerCase()
    .replace(/[^a-z]/g, '');
  return STOCK.find(([pattern]) => pattern.test(word))?.[1];
}
