import type { Field, ValueType } from '../../../src/contracts/field.js';
import type { Json, JsonObject } from '../../../src/contracts/json.js';
import { outcomeOf } from '../learning/outcomes.js';
import { type PageOutcomes, sharesBySite } from '../learning/shares.js';
import { isChoiceSet, type Page, type Site, sitesOf, valuesOf } from '../learning/sites.js';
import type { EvalSet, Run } from '../set.js';

interface Reply {
  page: { extract: { data: JsonObject | null; failures: { field: string | null }[] } | null } | null;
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

function setOf(name: string): EvalSet {
  const pages: PageOutcomes[] = [];
  return {
    name,
    async predict(run) {
      const isChoice = isChoiceSet(run.corpora, name);
      for (const site of sitesOf(run.corpora, name)) {
        if (!run.enter(site.family)) continue;
        for (const page of site.tests) {
          const answers = await extract(page, site, run);
          const outcomes = Object.entries(page.label).map(([field, label]) => {
            const outcome = outcomeOf(answers[field], label, isChoice);
            const [wanted, got] = [label, answers[field]].map((value) => `${JSON.stringify(value)}`.slice(0, 120));
            if (outcome !== 'right') run.miss(`${page.id}: ${outcome} ${field}: wanted ${wanted}, got ${got}`);
            return outcome;
          });
          pages.push({ site: site.name, outcomes });
        }
      }
      return {};
    },
    score: () => sharesBySite(pages),
  };
}

export default ['swde', 'recipe-templates', 'product-templates', 'recipe-redesigns', 'news-redesigns'].map(setOf);
