import type { Warning } from '../../../contracts/failure.js';
import type { Money } from '../../../contracts/field.js';
import type { Offer } from './claims.js';
import type { ShownPrice } from './shown-prices.js';

export interface Pricing {
  price?: Money;
  listPrice?: Money;
  /** The offer that the price belongs to. */
  offer?: Offer;
  warning?: Warning;
}

/** A shown price needs this score to count at all, to stand with no other evidence, and to overrule structured data. */
const SCORE = { plausible: -2.5, alone: -1, overrules: 1.2 } as const;

function isSame(one: Money | undefined, other: Money | undefined): boolean {
  return !!one && !!other && Math.abs(Number(one.amount) - Number(other.amount)) < 0.0051;
}

/** What a buyer pays, from the structured offers and the prices on show, each a check on the other. */
export function pricingOf(offers: Offer[], shown: ShownPrice[]): Pricing {
  const priced = offers.filter(({ price }) => price);
  const current = shown.filter(({ former, score }) => !former && score > SCORE.plausible);
  const former = shown.filter(
    (price) => price.former && !current.some((each) => isSame(each.money, price.money) && each.score > price.score),
  );
  const [best] = current;
  const agreed = current.find(
    ({ money }) => priced.some(({ price }) => isSame(price, money)) && !former.some((old) => isSame(old.money, money)),
  );
  const offer = priced.find(({ price }) => isSame(price, agreed?.money)) ?? priced[0];
  const pricing =
    agreed && offer?.price ? { price: joined(agreed.money, offer.price) } : unconfirmed(offer?.price, best, shown);
  const source = agreed ?? (isSame(best?.money, pricing.price) ? best : undefined);
  return {
    ...pricing,
    offer,
    listPrice: pricing.price && listPriceOf(pricing.price, source, former, [offer, ...offers]),
  };
}

function unconfirmed(claimed: Money | undefined, best: ShownPrice | undefined, shown: ShownPrice[]): Pricing {
  if (!claimed) {
    if (best && best.score > SCORE.alone) return { price: best.money };
    // Some themes call the only price "original".
    const only = shown.find(({ score }) => score > SCORE.overrules);
    return { price: only && !/^(?:s|del|strike)$/.test(only.spot.element.name) && !best ? only.money : undefined };
  }
  if (!best || best.score <= SCORE.alone) return { price: claimed };
  if (isSame(claimed, best.money)) return { price: joined(best.money, claimed) };
  const isConverted =
    best.money.currency !== null && claimed.currency !== null && best.money.currency !== claimed.currency;
  const wasClaimed = shown.some(({ former, money }) => former && isSame(money, claimed));
  const trustsPage = wasClaimed || (best.score > SCORE.overrules && best.money.symbol !== null && !isConverted);
  const message =
    `The page shows the price ${best.money.amount}, but its structured data says ${claimed.amount}. ` +
    `The ${trustsPage ? 'shown' : 'structured'} price is given.`;
  return {
    price: trustsPage ? joined(best.money, claimed) : claimed,
    warning: { code: 'CONFLICT', message, field: 'price' },
  };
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
  const isBeside = ({ spot, score }: ShownPrice): boolean =>
    !spot.hidden && (source ? Math.abs(spot.distance - source.spot.distance) <= 8 : score > SCORE.overrules);
  const candidates = [
    ...former.filter(isBeside).map(({ money }) => money),
    ...offers.flatMap((offer) => (offer?.listPrice && isSame(offer.price, price) ? [offer.listPrice] : [])),
  ];
  const higher = candidates.find(({ amount }) => Number(amount) > Number(price.amount));
  return higher && { ...higher, currency: higher.currency ?? price.currency };
}
