import { z } from 'zod';
import { profile, type Toolbox } from './toolbox.js';

const REVISION = '{ id diff { part before after } }';

/** Answering what the learned rules are unsure of, and correcting what they read wrongly. */
export function addDoubtTools(tools: Toolbox): void {
  tools.add('doubts', {
    description:
      'The values and rows that learned sources are unsure of, the most telling first. Fetch the page, answer the first with settle_doubt, and list them again: one answer often settles the rest.',
    input: { source: z.string().optional() },
    readOnly: true,
    run: (variables) =>
      tools.field(
        'query ($source: ID) { doubts(source: $source) { id source operation profile url field row question choices } }',
        variables,
      ),
  });

  tools.add('settle_doubt', {
    description: 'Answers a doubt. The answer becomes a further example, and counts at once for all pages.',
    input: {
      id: z.string(),
      value: z
        .unknown()
        .describe('One of its choices, or another value of the page. Null is "it has none". For a row: true or false.'),
    },
    run: (variables) =>
      tools.field(`mutation ($id: ID!, $value: JSON) { settleDoubt(id: $id, value: $value) ${REVISION} }`, variables),
  });

  tools.add('correct', {
    description: 'Gives the right values of a page that a learned source reads wrongly. They become a further example.',
    input: {
      source: z.string(),
      operation: z.string().describe("A query's or an entity's name."),
      url: z.string(),
      data: z
        .union([z.record(z.string(), z.unknown()), z.array(z.record(z.string(), z.unknown()))])
        .describe(
          "Some of a record's values, as the page shows them. For a list: a row, an array of rows, or { items, notItems }.",
        ),
      profile,
    },
    run: (variables) =>
      tools.field(
        `mutation ($source: ID!, $operation: String!, $url: URL!, $data: JSON!, $profile: ID) {
          correct(source: $source, operation: $operation, url: $url, data: $data, profile: $profile) ${REVISION}
        }`,
        variables,
      ),
  });
}
