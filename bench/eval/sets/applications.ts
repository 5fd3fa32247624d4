// The lab's applications, which the judge is not trained on, each learned from ten seeded pairs of its records.
import { defineSource, entity, list, one, type SourceDefinition, z } from 'sitegraph';
import { truthOf } from '../../../test/lab/support/lab.js';
import { Dice } from '../../judge/dice.js';
import type { Outcome } from '../learning/outcomes.js';
import { withGateway } from '../learning/served.js';
import { type PageOutcomes, sharesBySite } from '../learning/shares.js';
import type { EvalSet, Run } from '../set.js';

type Values = Record<string, unknown>;

interface Application {
  /** What a record's own page shows, and what a row of the list does. The row's first field tells it from the others. */
  page: Record<string, z.ZodType>;
  row: Record<string, z.ZodType>;
  /** How many rows the list's first page has. */
  listed: number;
  /** The truth's record, under the fields' names. */
  valuesOf?(record: Values): Values;
}

const PAIRS = 10;
const PAGES_READ = 12;
const text = z.string();
const PRODUCT = {
  sku: text,
  title: text,
  maker: text,
  category: text,
  price: z.number().optional(),
  stock: z.int(),
  active: z.boolean(),
};
const WORKFLOW = { run: text, id: text, type: text, status: text };
const PIECE = { title: text, author: text, price: z.number().optional() };

const APPLICATIONS: Record<string, Application> = {
  djangoadmin: { page: { ...PRODUCT, summary: text }, row: PRODUCT, listed: 100 },
  temporal: { page: { ...WORKFLOW, queue: text }, row: WORKFLOW, listed: 100 },
  nextjs: {
    page: { ...PIECE, summary: text, stock: z.int(), note: text.optional() },
    row: PIECE,
    listed: 12,
    valuesOf: (record) => ({ ...record, author: (record.author as Values).name }),
  },
};

const pages: PageOutcomes[] = [];

function pick(record: Values, fields: object): Values {
  return Object.fromEntries(Object.keys(fields).map((name) => [name, record[name] ?? null]));
}

async function measure(
  name: string,
  { page, row, listed, valuesOf = (record) => record }: Application,
  run: Run,
): Promise<void> {
  const { base, login, ...truth } = await truthOf(name);
  const shown = truth.private ?? truth;
  const records: Values[] = shown.records.map(valuesOf);
  const [key] = Object.keys(row);
  const auth = login !== undefined;
  const sourceOf = (examples: Values[], rows: Values[]): SourceDefinition => {
    const Item = entity('Item', {
      auth,
      fields: page,
      examples: examples.map((record) => ({ url: base + record.path, ...pick(record, page) })),
    });
    const items = list(z.object(row), {
      auth,
      url: shown.list,
      examples: [{ items: rows.map((record) => pick(record, row)) }],
    });
    return defineSource({
      name: 'app',
      origin: base,
      robots: false,
      ...(auth && { login: { url: login.path, signedIn: 'a[href$="/logout/"]' } }),
      queries: { item: one(Item), items },
    });
  };
  const outcomes: Outcome[] = [];
  for (let seed = 0; seed < PAIRS; seed++) {
    const dice = new Dice(seed + 1);
    const [first, second, ...others] = dice.shuffled(records);
    await withGateway(
      [sourceOf([first, second], dice.shuffled(records.slice(0, listed)).slice(0, 2))],
      async (gateway) => {
        const secrets = auth && { username: login.username, password: login.password };
        if (auth)
          await gateway.query(
            'mutation ($base: URL!, $secrets: JSON) { saveProfile(id: "me", origin: $base, secrets: $secrets) { id } }',
            { base, secrets },
          );
        const app = auth ? 'app(profile: "me")' : 'app';
        const compare = (
          wanted: Values | undefined,
          got: Values | undefined,
          fields: object,
          isRefused: (field: string) => boolean,
        ): void => {
          for (const field of Object.keys(fields)) {
            const [ours, theirs] = [got?.[field] ?? null, wanted?.[field] ?? null];
            const outcome = isRefused(field) ? 'refused' : wanted && got && ours === theirs ? 'right' : 'wrong';
            outcomes.push(outcome);
            if (outcome !== 'right')
              run.miss(
                `${name}, pair ${seed}, ${fields === row ? 'row' : 'page'}: ${outcome} ${field}: wanted ${theirs}, got ${ours}`,
              );
          }
        };
        for (const record of others.slice(0, PAGES_READ)) {
          const { data, errors = [] } = await gateway.query(
            `{ ${app} { item(url: ${JSON.stringify(base + record.path)}) { ${Object.keys(page)} } } }`,
          );
          if (errors[0]) run.miss(errors[0].message);
          compare(record, data?.app?.item, page, (field) =>
            errors.some(({ path = [] }) => path.length < 3 || path[2] === field),
          );
        }
        const { data, errors = [] } = await gateway.query(
          `{ ${app} { items(first: ${listed}) { nodes { ${Object.keys(row)} } } } }`,
        );
        if (errors[0]) run.miss(errors[0].message);
        const nodes: Values[] = data?.app?.items?.nodes ?? [];
        const failed = (index: number, field: string): boolean =>
          errors.some(({ path = [] }) => path[3] === index && (path[4] ?? field) === field);
        for (const [index, node] of nodes.entries()) {
          compare(
            failed(index, key) ? records[index] : records.find((record) => record[key] === node?.[key]),
            node,
            row,
            (field) => failed(index, field),
          );
        }
        for (const record of records.slice(nodes.length, listed))
          compare(record, undefined, row, () => errors.some(({ path = [] }) => path.length < 4));
      },
    );
  }
  pages.push({ site: name, outcomes });
  run.note(
    `${outcomes.filter((outcome) => outcome === 'wrong').length} of ${outcomes.length} values are silently wrong`,
  );
}

export default Object.entries(APPLICATIONS).map(
  ([name, application]): EvalSet => ({
    name,
    async predict(run) {
      if (process.env.SITEGRAPH_LAB) await measure(name, application, run);
      else run.note("Not run: set SITEGRAPH_LAB to the site lab's folder.");
      return {};
    },
    score: () => sharesBySite(pages.filter(({ site }) => site === name)),
  }),
);
