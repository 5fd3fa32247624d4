import { z } from 'zod';
import { JsonObjectSchema } from '../../contracts/json.js';
import { Paging, RowsRule } from '../../contracts/list-rule.js';
import { Rules } from '../../contracts/rule.js';
import { collection } from '../../store/collection.js';
import { shared } from '../run/deps.js';

/** What a model's answers have taught about one kind of question on one site. */
export const Teaching = z.object({
  /** One set for each template, the newest first. Each holds only the fields that it can be trusted with. */
  rules: z.array(Rules).default([]),
  /** For a field that no page has had: the markup of the pages on which the model looked for it. */
  neverSeen: z.record(z.string(), z.array(z.string())).default({}),
  list: z.object({ rows: RowsRule, rules: Rules, paging: Paging.optional() }).optional(),
  /** The JSON Schema that a model planned for an objective which came with none. */
  plan: JsonObjectSchema.optional(),
  /** Which of several stages that match together is to run, and the words on the page that say so. */
  choices: z.array(z.object({ among: z.array(z.string()), run: z.string(), sign: z.string() })).default([]),
});
export type Teaching = z.infer<typeof Teaching>;

/** A page that a model has read, with the values that were then found on it. */
export const Sample = z.object({
  snapshot: z.object({
    url: z.string(),
    status: z.number(),
    headers: z.record(z.string(), z.string()),
    kind: z.enum(['html', 'json', 'xml', 'text']),
    body: z.string(),
    rendered: z.boolean(),
    fetchedAt: z.number(),
  }),
  values: JsonObjectSchema,
});
export type Sample = z.infer<typeof Sample>;

/** Callers choose the questions, so their number has to be capped. The least lately taught go first. */
const MOST_KEPT = { samples: 50, teachings: 5000 };

export const teachingsOf = shared(({ store: { records } }) => {
  const teachings = collection(records, { name: 'teachings', schema: Teaching });
  const samples = collection(records, { name: 'teaching-samples', schema: z.array(Sample) });
  const order = collection(records, { name: 'teaching-order', schema: z.array(z.string()) });

  async function keep(key: string, change: (known: Teaching) => Teaching, pages?: Sample[]): Promise<void> {
    await teachings.update(key, (known) => change(known ?? Teaching.parse({})));
    if (pages) await samples.put(key, pages);
    const keys = await order.update('keys', (old = []) =>
      [key, ...old.filter((other) => other !== key)].slice(0, MOST_KEPT.teachings + 1),
    );
    if (keys[MOST_KEPT.samples]) await samples.delete(keys[MOST_KEPT.samples] as string);
    if (keys[MOST_KEPT.teachings]) await teachings.delete(keys[MOST_KEPT.teachings] as string);
  }

  return { get: teachings.get, samples: samples.get, keep };
});
