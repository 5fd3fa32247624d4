import { type Contender, compare, type Result, race, report } from '../race.js';
import type { Inputs } from '../row.js';
import { PRODUCT_FIELDS, shopPage, shopSource } from '../shop.js';
import { type Endpoint, inLanes } from '../stage.js';

const REQUESTS = 5000;
const QUERY = `{ shop { cards(first: 30) { nodes { ${PRODUCT_FIELDS} } } } }`;
const TYPES = `
  type Query { shop: Shop }
  type Shop { cards(first: Int): Cards }
  type Cards { nodes: [Card!]! }
  type Card { name: String, maker: String, town: String, price: Float, stock: Int, added: String }`;

export async function repeated({ stage }: Inputs): Promise<void> {
  const origin = await stage.site((path) => (path === '/cards' ? shopPage(30) : undefined));
  const gateway = await stage.gateway(stage.project([shopSource(origin)]));
  const { data } = await gateway.query(QUERY);
  async function constant(server: string): Promise<Endpoint> {
    const peer = await stage.peer('constant', { server, typeDefs: TYPES, data });
    return stage.endpoint(peer.pid, await peer.ask({}));
  }

  const endpoints = { Sitegraph: gateway, Yoga: await constant('yoga'), 'Bare node:http': await constant('bare') };
  const results = await race(Object.entries(endpoints).map(asking), { warm: 2, timed: 6 });
  report(results, 'a query');
  const [ours, yoga] = results.map((result) => ({
    ...result,
    outputs: JSON.parse(result.outputs.at(-1) as string).data.shop.cards.nodes,
  }));
  compare(ours as Result, yoga as Result);
}

function asking([name, { pid, post }]: [string, Endpoint]): Contender<string> {
  const bodies = new Array<string>(REQUESTS).fill(JSON.stringify({ query: QUERY }));
  async function round(): Promise<string[]> {
    const first = await post(bodies[0] as string);
    return inLanes(bodies, async (body) => {
      if ((await post(body)) !== first) throw new Error(`${name} gave two answers to one query.`);
      return first;
    });
  }
  return { name, pid, round };
}
