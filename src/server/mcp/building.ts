import { z } from 'zod';
import { type Answer, profile, type Toolbox } from './toolbox.js';

/** Runs one of the commands that write to `sites/`, and answers with all that it prints. */
export type RunCommand = (name: 'add' | 'learn' | 'check', args: string[], options: object) => Promise<Answer>;

const origin = z.string().describe('Such as https://example.com');

/** Making sources and adapters, and what is known of a site. */
export function addBuildingTools(tools: Toolbox, runCommand: RunCommand): void {
  const value = z.union([z.string(), z.number(), z.boolean()]);
  const afterReload: RunCommand = (...command) => tools.gateway.services.reload().then(() => runCommand(...command));

  tools.add('add_source', {
    description:
      'Drafts sites/HOST/source.ts from a page, learns it with no model, and shows a query with its result. Fetch the page first, and give values exactly as it shows them. It never overwrites a file.',
    input: {
      url: z.string().describe('A page of one thing, or of a list.'),
      name: z.string().optional().describe("The source's GraphQL field."),
      examples: z
        .record(z.string(), z.union([value, z.array(value)]))
        .default({})
        .describe(
          'A value for each field; for a list, the values of two rows as an array. With none, fields are guessed.',
        ),
      profile,
    },
    run({ url, examples, ...options }) {
      const example = Object.entries(examples).flatMap(([field, values]) =>
        [values].flat().map((each) => `${field}=${each}`),
      );
      return afterReload('add', [url], { ...options, example });
    },
  });

  tools.add('learn_source', {
    description:
      "Learns a source again after you have edited its source.ts, writes its recipes and fixtures, and reports each field's locator, its confidence, what verified it, and the open doubts.",
    input: { name: z.string(), profile },
    run: ({ name, ...options }) => afterReload('learn', [name], options),
  });

  tools.add('check_source', {
    description: "Replays a source's fixtures against its recipes, or with live asks the site.",
    input: { name: z.string(), live: z.boolean().default(false), profile },
    readOnly: true,
    run: ({ name, ...options }) => afterReload('check', [name], options),
  });

  tools.add('knowledge', {
    description:
      'What visits have shown of a site: its API endpoints with their shapes, stored adapters, the names of its tokens, revisions and selector health.',
    input: { origin, profile },
    readOnly: true,
    run: (variables) =>
      tools.field(
        `query ($origin: URL!, $profile: ID) { knowledge(origin: $origin, profile: $profile) {
          endpoints { method url shape httpStatus seen }
          adapters { name description approved }
          tokenNames
          revisions { id source operation cause status evidence }
          selectors { selector action successes failures fragile }
        } }`,
        variables,
      ),
  });

  tools.add('register_adapter', {
    description:
      "Stores a JavaScript function for a site. It runs in a browser tab of the profile, and can reach only that site's hosts.",
    input: {
      origin,
      name: z.string(),
      description: z.string(),
      code: z
        .string()
        .describe(
          'Such as: async (args, credentials) => (await fetch("/api/items/" + encodeURIComponent(args.id))).json()',
        ),
      profile,
    },
    run: (variables) =>
      tools.field(
        `mutation ($origin: URL!, $profile: ID, $name: String!, $description: String!, $code: String!) {
          registerAdapter(origin: $origin, profile: $profile, name: $name, description: $description, code: $code) { name hash approved }
        }`,
        variables,
      ),
  });

  tools.add('generate_adapter', {
    description:
      "Has the gateway's model write an adapter from the JSON that a page fetches, and answers with its code and hash. It cannot be called until a person has approved that hash.",
    input: {
      url: z.string().describe('A page that loads the data with scripts.'),
      name: z.string(),
      description: z.string().describe('What the adapter is to do.'),
      profile,
    },
    run: (variables) =>
      tools.field(
        `mutation ($url: URL!, $profile: ID, $name: String!, $description: String!) {
          generateAdapter(url: $url, profile: $profile, name: $name, description: $description) { name description code hash approved }
        }`,
        variables,
      ),
  });

  tools.add('call_adapter', {
    description: 'Calls a stored adapter, and answers with what it returns.',
    input: { origin, name: z.string(), args: z.unknown().optional(), profile },
    run: (variables) =>
      tools.field(
        'mutation ($origin: URL!, $profile: ID, $name: String!, $args: JSON) { callAdapter(origin: $origin, profile: $profile, name: $name, args: $args) }',
        variables,
      ),
  });
}
