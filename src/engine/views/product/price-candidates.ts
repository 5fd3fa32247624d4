// Every amount that could be the product's price, described for the judge.
import { entryOf } from '../../../contracts/entry-of.js';
import type { Money, ValueContext } from '../../../contracts/field.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Features } from '../../judge/judge.js';
import { headlineOf } from '../../page/metadata/headline.js';
import { sceneOf } from '../../page/metadata/scene.js';
import { moneyOf } from '../../page/values/money.js';
import type { Offer } from './claims.js';
import { kindOf, scriptedValues } from './scripted.js';
import { isPlausible, type ShownPrice, shownPrices } from './shown-prices.js';

/** One amount, with all that shows it or states it. */
export interface PriceCandidate {
  money: Money;
  /** The one that is most plainly the price comes first. */
  shown: ShownPrice[];
  offer?: Offer;
  features: Features;
}

const MOST_KEPT = 20;
/** Signs that count against a candidate when another has them and it has not. */
const RIVALLED = { priceAgreed: 'priceLacksAgreement', priceStated: 'priceLacksStated', priceFirst: 'priceLacksFirst' };

export function priceCandidates(snapshot: Snapshot, offers: Offer[], context: ValueContext): PriceCandidate[] {
  const amounts = new Map<string, PriceCandidate>();
  const candidateOf = (money: Money): PriceCandidate =>
    entryOf(amounts, Number(money.amount).toFixed(2), () => ({ money, shown: [], features: { isPrice: true } }));
  const shown = shownPrices(snapshot, context);
  for (const price of shown) candidateOf(price.money).shown.push(price);
  const priced = offers.filter(({ price }) => price);
  for (const offer of priced) candidateOf(offer.price as Money).offer ??= offer;
  const stated = [...amounts.values()].filter(({ offer }) => offer).length;
  for (const [feature, kept] of keptAmounts(snapshot)) {
    for (const amount of [...kept].slice(0, MOST_KEPT)) {
      // Scripts often count in cents.
      const inCents = /^\d{3,}$/.test(amount) && amounts.get((Number(amount) / 100).toFixed(2));
      const { features } =
        amounts.get(Number(amount).toFixed(2)) ?? (inCents || candidateOf(moneyOf(amount, undefined, context)));
      features[feature] = 1 / kept.size;
    }
  }

  const plausible = shown.filter(isPlausible);
  const first = plausible.find(({ spot }) => spot.distance >= 0);
  const all = [...amounts.values()];
  for (const { money, shown: own, offer, features } of all) {
    const [best] = own;
    const isMisread = ({ price }: Offer): boolean =>
      [Math.round(Number(price?.amount) * 100), Math.trunc(Number(price?.amount))].includes(Number(money.amount));
    Object.assign(features, best?.features, {
      priceShown: !!best,
      priceShownOften: Math.log2(1 + own.filter(isPlausible).length),
      priceEverFormer: own.some(({ former }) => former),
      priceFirst: !!first && own.includes(first),
      priceRank: best && isPlausible(best) ? 1 / (1 + plausible.indexOf(best)) : 0,
      priceStated: offer ? 1 / stated : 0,
      priceStatedFirst: !!offer && offer === priced[0],
      priceAgreed: !!offer && own.some(isPlausible),
      priceNoHeadline: !headlineOf(snapshot),
      priceAlone: all.length === 1,
      priceNoneShown: !plausible.length,
      // Cents that a style sheet sets apart are read as part of the units, or not at all.
      priceMisread: !offer && priced.some(isMisread),
      priceConverted:
        !offer && priced.some(({ price }) => price?.currency && money.currency && price.currency !== money.currency),
    });
  }
  for (const [name, lack] of Object.entries(RIVALLED)) {
    if (!all.some(({ features }) => features[name])) continue;
    for (const { features } of all) features[lack] = !features[name];
  }
  return all;
}

/** The amounts in scripts and attributes, by the feature that each kind gives. */
function keptAmounts(snapshot: Snapshot): Map<string, Set<string>> {
  const kinds = new Map<string, Set<string>>();
  const add = (feature: string, amount = ''): unknown =>
    /^\d{1,9}(?:\.\d+)?$/.test(amount) &&
    Number(amount) > 0 &&
    entryOf(kinds, feature, () => new Set()).add(String(Number(amount)));
  for (const { kind, value, isOwn } of scriptedValues(snapshot))
    if (kind === 'price') add(isOwn ? 'priceInRecord' : 'priceInScript', value);
  for (const { attribs } of sceneOf(snapshot).map(({ element }) => element)) {
    for (const name in attribs) {
      const key = name === 'value' || name === 'content' ? (attribs.itemprop ?? attribs.name ?? attribs.id) : name;
      if (key && /price/i.test(key) && kindOf(key) === 'price') add('priceInAttribute', attribs[name]);
    }
  }
  return kinds;
}
