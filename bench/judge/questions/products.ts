// The question `product`, from saved shops, changed copies of them, articles, and made-up pages.
import { htmlSnapshot } from '../../../src/contracts/snapshot.js';
import { contextOf } from '../../../src/engine/page/context.js';
import { claimsOf } from '../../../src/engine/views/product/claims.js';
import { priceCandidates } from '../../../src/engine/views/product/price-candidates.js';
import { skuCandidates } from '../../../src/engine/views/product/sku-candidates.js';
import type { Corpora } from '../../eval/corpora.js';
import { MUTATIONS, mutated } from '../../eval/learning/mutations.js';
import { isAmong } from '../../eval/sets/products.js';
import { madeUpFamily } from '../dice.js';
import { familyOf, isSealed } from '../families.js';
import { type Labelled, train } from '../fit.js';
import { madeUpProduct } from '../products/made-up.js';

type Truths = Partial<Record<'price' | 'sku', string[]>>;

const MADE_UP = 2500;
/** What a page counts for. A shop's pages share one weight. */
const WEIGHT = { saved: 3, changed: 1, article: 0.5, madeUp: 0.12 };
const [BARE, RENAMED] = [MUTATIONS['structured data removed'], MUTATIONS['classes renamed']];
const CHANGES = [BARE, RENAMED, [...BARE, ...RENAMED], MUTATIONS['labels reworded']];

const RISING = `priceNamed priceNamedCurrent priceBare priceClose priceCloseInTree priceByButton priceReplaces priceShownOften priceFirst
  priceRank priceStated priceStatedFirst priceAgreed priceInRecord priceInScript priceInAttribute
  skuStated skuOfOffer skuProductId skuInMeta skuLabelled skuVaguelyLabelled skuMarked skuNamed skuClose skuShown skuSegment skuEndsSlug
  skuEndsPath skuParameter skuInForm skuIdInForm skuInRecord skuInScript skuIdInRecord skuIdInScript skuInAddress skuInPicture skuMentions skuSources`;
const FALLING = `priceUnsigned priceInSentence priceSecond priceBeforeHeadline priceHidden priceLinked priceAfterLink priceOfOther priceWithoutTax
  priceBesideTaxed priceFar priceAmongPeers priceFormer priceEverFormer priceUndercut priceMisread priceConverted priceLacksAgreement priceLacksStated priceLacksFirst
  skuOfAnother skuOtherParameter skuShort skuLong skuSpaced skuNoDigit skuWordy skuMeasure skuLacksStated skuLacksLabel skuLacksShown`;

export default function trainProducts(corpora: Corpora): void {
  const things = [...saved(corpora), ...articles(corpora)];
  for (let seed = 0; seed < MADE_UP; seed++) {
    const { url, html, ...truths } = madeUpProduct(seed);
    things.push(...labelled(url, html, truths, madeUpFamily(seed), WEIGHT.madeUp));
  }
  train('product', things, { rising: RISING, falling: FALLING, trees: 100, smoothing: 3 });
}

/** A value that is labelled but is no candidate teaches nothing: without it, the labellers might have chosen another. */
function labelled(url: string, html: string, truths: Truths, family: string, weight: number): Labelled[] {
  const snapshot = htmlSnapshot(url, html);
  const context = contextOf(snapshot);
  const { items, offers } = claimsOf(snapshot, context);
  const currency = offers.find(({ price }) => price?.currency)?.price?.currency ?? undefined;
  const candidates = {
    price: priceCandidates(snapshot, offers, { ...context, currency }).map(({ money, features }) => ({
      value: money.amount,
      features,
    })),
    sku: skuCandidates(snapshot, items, offers[0]).map(({ code, features }) => ({ value: code, features })),
  };
  return Object.entries(truths).flatMap(([field, right]) => {
    const things = candidates[field as keyof Truths].map(({ value, features }) => ({
      family,
      weight,
      features,
      target: Number(isAmong(right, value, field)),
    }));
    return !right.length || things.some(({ target }) => target) ? things : [];
  });
}

function* saved(corpora: Corpora): Generator<Labelled> {
  const { cases, labels } = corpora.load<unknown, Truths>('products');
  for (const item of cases) {
    const family = familyOf(item);
    if (isSealed(family)) continue;
    const share = 1 / cases.filter((other) => familyOf(other) === family).length;
    const { price = [], sku = [] } = labels[item.id];
    const html = corpora.read(item).toString();
    const on = (page: string, weight: number): Labelled[] =>
      labelled(item.url as string, page, { price, sku }, family, weight * share);
    yield* on(html, WEIGHT.saved);
    for (const change of CHANGES) yield* on(mutated(html, change, family), WEIGHT.changed);
  }
}

/** The amounts in an article are no product's price. */
function* articles(corpora: Corpora): Generator<Labelled> {
  for (const item of corpora.load('articles').cases) {
    const family = familyOf(item);
    if (!isSealed(family))
      yield* labelled(item.url as string, corpora.read(item).toString(), { price: [] }, family, WEIGHT.article);
  }
}
