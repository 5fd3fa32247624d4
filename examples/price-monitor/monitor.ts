import { createClient, graphql } from './generated/index.js';

const Cheapest = graphql(`
  query Cheapest($asOf: DateTime) {
    stored {
      prices(orderBy: [{ price: { amount: ASC } }], asOf: $asOf, first: 100) {
        nodes { name price { amount currency } }
      }
    }
  }
`);

const Changes = graphql(`
  subscription Changes($after: Int) {
    changes(dataset: "prices", after: $after) { seq kind before after }
  }
`);

type Offer = { name?: string | null; price?: { amount?: string | null; currency?: string | null } | null };

const label = ({ name, price }: Offer): string => `${name}: ${price?.amount} ${price?.currency}`;

/** Every shop's offers, the cheapest first, as they are or as they were. No shop is asked. */
export async function compare(url: string, asOf?: string): Promise<string[]> {
  const { data, errors } = await createClient({ url }).query(Cheapest, { asOf });
  if (errors) throw new Error(errors[0]?.message);
  return data?.stored?.prices?.nodes.map(label) ?? [];
}

/** The changes after the one numbered `seq`: those that were missed, and then each new one. */
export async function* changesAfter(url: string, seq: number): AsyncGenerator<{ seq: number; news: string }> {
  for await (const { data, errors } of createClient({ url }).subscribe(Changes, { after: seq })) {
    if (!data) throw new Error(errors?.[0]?.message);
    const { kind, before, after } = data.changes;
    yield { seq: data.changes.seq, news: `${kind} ${label((after ?? before) as Offer)}` };
  }
}
