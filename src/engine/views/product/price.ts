import type { Warning } from '../../../contracts/failure.js';
import type { Money } from '../../../contracts/field.js';
import type { Offer } from './claims.js';
import { isBeside, type ShownPrice } from './shown-prices.js';

export interface Pricing {
  price?: Money;
  listPrice?: Money;
  /** The offer that the price belongs to. */
  offer?: Offer;
  warning?: Warning;
}

const SCORE = {
  /** A shown price needs this much to count at all, */
  plausible: -2.5,
  /** to stand with no other evidence, */
  alone: -1,
  /** and to overrule structured data. */
  overrules: 1.2,
  /** Two prices this close cannot be told apart. */
  tie: 0.25,
  /** A price this far behind the best is some other product's. */
  outshone: 4,
} as const;

/** In texts from the headline. */
const FAR = 100;

function isSame(one: Money | undefined, other: Money | undefined): boolean {
  return !!one && !!other && Math.abs(Number(one.amount) - Number(other.amount)) < 0.0051;
}

/** What a buyer pays, from the structured offers and the prices on show, each a check on the other. */
export function pricingOf(offers: Offer[], shown: ShownPrice[]): Pricing {
  const priced = offers.filter(({ price }) => price);
  const current = shown.filter(({ former, score }) => !former && score > SCORE.plausible);
  const former = shown.filter(
    (price) => price.former && !current.some((each) => isSame(each.money, price.money) && each.score >= price.score),
  );
  const [best] = current;
  const isOffered = ({ money, score }: ShownPrice): boolean =>
    score > (best?.score ?? 0) - SCORE.outshone &&
    priced.some(({ price }) => isSame(price, money)) &&
    !former.some((old) => isSame(old.money, money));
  const agreed = current.find(isOffered);
  const offer = priced.find(({ price }) => isSame(price, agreed?.money)) ?? priced[0];
  const claimed = offer?.price;
  const pricing = !claimed
    ? shownOnly(current)
    : agreed
      ? confirmed(agreed.money, claimed)
      : disputed(claimed, best, former);
  const source = agreed ?? (isSame(best?.money, pricing.price) ? best : undefined);
  return {
    ...pricing,
    offer,
    listPrice: pricing.price && listPriceOf(pricing.price, source, former, [offer, ...offers]),
  };
}

/** With no structured data, a near tie between two amounts is reported, and so is a remote one. */
function shownOnly(current: ShownPrice[]): Pricing {
  const [best] = current;
  if (!best || best.score <= SCORE.alone) return {};
  const rival = current.find(({ money, score }) => !isSame(money, best.money) && score > best.score - SCORE.tie);
  const doubt = rival
    ? `it could be ${rival.money.amount}`
    : Math.abs(best.spot.distance) > FAR && 'it stands far from the title';
  const message = `The page has no structured price. ${best.money.amount} is given, but ${doubt}.`;
  return { price: best.money, warning: doubt ? { code: 'AMBIGUOUS', message, field: 'price' } : undefined };
}

/** The amounts agree. A template may still state one currency whatever the page shows. */
function confirmed(shown: Money, claimed: Money): Pricing {
  if (!shown.currency || !claimed.currency || shown.currency === claimed.currency)
    return { price: joined(shown, claimed) };
  const message = `The page shows its price in ${shown.currency}, but its structured data says ${claimed.currency}. The shown currency is given.`;
  return { price: shown, warning: { code: 'CONFLICT', message, field: 'price' } };
}

/** The structured price is not the one on show: it is stale, leaves out tax, or the page shows none. */
function disputed(claimed: Money, best: ShownPrice | undefined, former: ShownPrice[]): Pricing {
  if (!best || best.score <= SCORE.alone) return { price: claimed };
  if (isSame(claimed, best.money)) return confirmed(best.money, claimed);
  const { money, score, spot } = best;
  const isConverted = money.currency !== null && claimed.currency !== null && money.currency !== claimed.currency;
  // Cents that a style sheet sets apart are read as part of the units, or not at all.
  const isMisread = [Math.round(Number(claimed.amount) * 100), Math.trunc(Number(claimed.amount))].includes(
    Number(money.amount),
  );
  const isPlain = score > SCORE.overrules || (spot.distance > 0 && spot.distance <= 5);
  const trustsPage = former.some((each) => isSame(each.money, claimed)) || (isPlain && !isConverted && !isMisread);
  const message =
    `The page shows the price ${money.amount}, but its structured data says ${claimed.amount}. ` +
    `The ${trustsPage ? 'shown' : 'structured'} price is given.`;
  return {
    price: trustsPage ? joined(money, claimed) : claimed,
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
  const isNear = ({ spot, score }: ShownPrice): boolean =>
    !spot.hidden && (source ? isBeside(spot, source.spot) : score > SCORE.overrules);
  const candidates = [
    ...former.filter(isNear).map(({ money }) => money),
    ...offers.flatMap((offer) => (offer?.listPrice && isSame(offer.price, price) ? [offer.listPrice] : [])),
  ];
  const higher = candidates.find(({ amount }) => Number(amount) > Number(price.amount));
  return higher && { ...higher, currency: higher.currency ?? price.currency };
}
