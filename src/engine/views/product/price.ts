import type { Warning } from '../../../contracts/failure.js';
import type { Money } from '../../../contracts/field.js';
import type { Offer } from './claims.js';
import type { PriceCandidate } from './price-candidates.js';
import { CHANCE, type Ranked } from './ranked.js';
import { isBeside, isPlausible, type ShownPrice } from './shown-prices.js';

export interface Pricing {
  price?: Money;
  listPrice?: Money;
  /** The offer that the price belongs to. */
  offer?: Offer;
  /** The judge is sure of the price, or the page's markup calls it one. */
  isPlain?: boolean;
  warning?: Warning;
}

type Judged = Ranked<PriceCandidate>;

/** In texts from the headline. */
const NEAR = 40;

function isSame(one: Money | undefined, other: Money | undefined): boolean {
  return !!one && !!other && Math.abs(Number(one.amount) - Number(other.amount)) < 0.0051;
}

/** What a buyer pays: the likeliest amount, with a warning where the page and its structured data differ. */
export function pricingOf(offers: Offer[], amounts: Judged[]): Pricing {
  const claimed = amounts.find(({ offer }) => offer);
  const best = amounts.find(({ chance }) => chance >= CHANCE.given) ?? claimed;
  if (!best) return {};
  const pricing = claimed ? checked(best, claimed, amounts) : unstated(best, amounts[1]);
  const former = amounts.flatMap(({ shown }) => shown.filter((price) => price.former));
  const offer = claimed?.offer;
  const listPrice = listPriceOf(best.money, best.shown[0], former, [offer, ...offers]);
  return { ...pricing, offer, listPrice, isPlain: best.chance >= CHANCE.sure || !!best.shown[0]?.features.priceNamed };
}

function unstated(best: Judged, rival?: Judged): Pricing {
  const isRivalled = rival && rival.chance > best.chance / 2;
  if (best.chance >= CHANCE.sure && !isRivalled) return { price: best.money };
  const doubt = isRivalled ? `it could be ${rival.money.amount}` : 'little marks it as the price';
  const message = `The page has no structured price. ${best.money.amount} is given, but ${doubt}.`;
  return { price: best.money, warning: { code: 'AMBIGUOUS', message, field: 'price' } };
}

/** The structured price may be stale or leave out tax, and the page may show none. */
function checked(best: Judged, claimed: Judged, amounts: Judged[]): Pricing {
  const stated = claimed.offer?.price as Money;
  if (best === claimed && best.shown.some(isPlausible)) return confirmed(best.money, stated);
  const isOnShow = ({ shown: [first] }: Judged): boolean =>
    !!first && isPlausible(first) && Math.abs(first.spot.distance) < NEAR;
  const other = best === claimed ? amounts.find((each) => !each.offer && isOnShow(each)) : best;
  if (!other) return { price: best.shown.length ? joined(best.money, stated) : stated };
  const message =
    `The page shows the price ${other.money.amount}, but its structured data says ${stated.amount}. ` +
    `The ${best === claimed ? 'structured' : 'shown'} price is given.`;
  return {
    price: best === claimed ? stated : joined(best.money, stated),
    warning: { code: 'CONFLICT', message, field: 'price' },
  };
}

/** The amounts agree. A template may still state one currency whatever the page shows. */
function confirmed(shown: Money, claimed: Money): Pricing {
  if (!shown.currency || !claimed.currency || shown.currency === claimed.currency)
    return { price: joined(shown, claimed) };
  const message = `The page shows its price in ${shown.currency}, but its structured data says ${claimed.currency}. The shown currency is given.`;
  return { price: shown, warning: { code: 'CONFLICT', message, field: 'price' } };
}

/** The page has the amount as written and the symbol; the structured data says whose dollar that is. */
function joined(shown: Money, claimed: Money): Money {
  return {
    ...shown,
    currency: isSame(shown, claimed) ? (claimed.currency ?? shown.currency) : (shown.currency ?? claimed.currency),
  };
}

function listPriceOf(
  price: Money,
  source: ShownPrice | undefined,
  former: ShownPrice[],
  offers: (Offer | undefined)[],
): Money | undefined {
  const isNear = ({ spot }: ShownPrice): boolean =>
    !spot.hidden && isBeside(spot, source?.spot ?? { ...spot, distance: 0 });
  const candidates = [
    ...former.filter(isNear).map(({ money }) => money),
    ...offers.flatMap((offer) => (offer?.listPrice && isSame(offer.price, price) ? [offer.listPrice] : [])),
  ];
  const higher = candidates.find(({ amount }) => Number(amount) > Number(price.amount));
  return higher && { ...higher, currency: higher.currency ?? price.currency };
}
