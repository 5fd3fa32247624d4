import type { Field, ValueType } from '../../../src/contracts/field.js';
import type { Json, JsonObject } from '../../../src/contracts/json.js';
import { describeShares, type Outcome, type Overlap, outcomeOf, overlapOf, sharesOf } from '../learning/outcomes.js';
import { isChoiceSet, type Page, type Site, sitesOf, valuesOf } from '../learning/sites.js';
import type { EvalSet, Run } from '../set.js';

interface Reply {
  page: { extract: { data: JsonObject | null; failures: { field: string | null }[] } | null } | null;
}

/** One labelled field of one page. */
interface Cell extends Overlap {
  site: string;
  field: string;
  isHeldOut: boolean;
  outcome: Outcome;
}

const QUERY = `query ($url: URL!, $html: String!, $schema: JSON!, $examples: [PageExample!]) {
  page(url: $url, html: $html) { extract(schema: $schema, examples: $examples) { data failures { field } } }
}`;

function jsonSchemaOf(type: ValueType): Json {
  return type.kind === 'array' ? { type: 'array', items: jsonSchemaOf(type.of) } : { type: type.kind };
}

/** A page's values, without those that were refused. */
async function extract({ url, html }: Page, { fields, seeds }: Site, { query }: Run): Promise<JsonObject> {
  const schema = {
    type: 'object',
    properties: Object.fromEntries(fields.map(({ name, type }) => [name, jsonSchemaOf(type)])),
  };
  const examples = seeds.map((seed) => ({ url: seed.url, html: seed.html, data: valuesOf(seed, fields) }));
  const { page } = await query<Reply>(QUERY, { url, html, schema, examples });
  const isAnswered = ({ name }: Field): boolean =>
    page?.extract?.failures.every(({ field }) => field !== name) === true;
  return Object.fromEntries(fields.filter(isAnswered).map(({ name }) => [name, page?.extract?.data?.[name] ?? null]));
}

/** The scorer takes whole sets, so a part is scored here by its measure: pooled for each field, or each site's field. */
function f1Of(cells: Cell[], isChoice: boolean): string {
  const pools = new Map<string, Cell[]>();
  for (const cell of cells) {
    const key = isChoice ? cell.field : `${cell.site} ${cell.field}`;
    pools.set(key, [...(pools.get(key) ?? []), cell]);
  }
  const scores = [...pools.values()].map((pool) => {
    const total = sum(pool.map(({ given, wanted }) => given + wanted));
    return total ? (2 * sum(pool.map(({ hits }) => hits))) / total : 1;
  });
  return (sum(scores) / scores.length).toFixed(3);
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

function setOf(name: string): EvalSet {
  const cells: Cell[] = [];
  return {
    name,
    async predict(run) {
      const isChoice = isChoiceSet(run.corpora, name);
      const predictions: Record<string, JsonObject> = {};
      for (const site of sitesOf(run.corpora, name)) {
        for (const page of site.tests) {
          const answers = await extract(page, site, run);
          predictions[page.id] = answers;
          for (const [field, label] of Object.entries(page.label)) {
            const outcome = outcomeOf(answers[field], label, isChoice);
            cells.push({
              site: site.name,
              field,
              isHeldOut: site.isHeldOut,
              outcome,
              ...overlapOf(answers[field], label, isChoice),
            });
          }
        }
      }
      for (const isHeldOut of [false, true]) {
        const part = cells.filter((cell) => cell.isHeldOut === isHeldOut);
        run.note(
          `sites ${isHeldOut ? 'held out' : 'tuned on'}: F1 ${f1Of(part, isChoice)}; ${describeShares(part.map(({ outcome }) => outcome))}`,
        );
      }
      const wrong = cells.filter(({ outcome }) => outcome === 'wrong');
      run.note(
        `of ${wrong.length} wrong values, ${wrong.filter(({ hits }) => hits).length} are lists that are partly right`,
      );
      return predictions;
    },
    score(predictions, { corpora }) {
      return { f1: corpora.score(name, predictions).f1, ...sharesOf(cells.map(({ outcome }) => outcome)) };
    },
  };
}

export default ['swde', 'recipe-templates', 'product-templates', 'recipe-redesigns', 'news-redesigns'].map(setOf);
