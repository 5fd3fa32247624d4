import { createClient, graphql, type OfferFragment } from './generated/index.js';

graphql(`fragment Offer on Product { name price { amount currency } }`);

const Prices = graphql(`
  query Prices {
    hearth { products { nodes { ...Offer } } }
    brewly { products { nodes { ...Offer } } }
    kruse { products { nodes { ...Offer } } }
  }
`);

// GraphQL allows a subscription one root field.
const Hearth = graphql(`subscription Hearth { shop: hearth(everySeconds: 1) { products { nodes { ...Offer } } } }`);
const Brewly = graphql(`subscription Brewly { shop: brewly(everySeconds: 1) { products { nodes { ...Offer } } } }`);
const Kruse = graphql(`subscription Kruse { shop: kruse(everySeconds: 1) { products { nodes { ...Offer } } } }`);

type Offers = { products?: { nodes: OfferFragment[] } | null } | null | undefined;

const priceList = (shop: Offers): string[] =>
  (shop?.products?.nodes ?? []).map(({ name, price }) => `${name}: ${price?.amount} ${price?.currency}`);

/** Every shop's prices, in one query, and what could not be read. */
export async function compare(url: string): Promise<{ prices: Record<string, string[]>; failures: string[] }> {
  const { data, errors = [] } = await createClient({ url }).query(Prices);
  return {
    prices: { hearth: priceList(data?.hearth), brewly: priceList(data?.brewly), kruse: priceList(data?.kruse) },
    failures: errors.map(({ message }) => message),
  };
}

/** Reports each shop's prices at first, and from then on those that are new. */
export async function watch(url: string, report: (news: string[]) => void, signal: AbortSignal): Promise<void> {
  const client = createClient({ url });
  const shops = [
    client.subscribe(Hearth, {}, signal),
    client.subscribe(Brewly, {}, signal),
    client.subscribe(Kruse, {}, signal),
  ];
  await Promise.all(
    shops.map(async (replies) => {
      let known: string[] = [];
      for await (const { data, errors = [] } of replies) {
        const prices = priceList(data?.shop);
        report([...prices.filter((price) => !known.includes(price)), ...errors.map(({ message }) => message)]);
        known = prices;
      }
    }),
  );
}
