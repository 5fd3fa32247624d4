import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { preset } from '@graphql-codegen/client-preset';
import { codegen } from '@graphql-codegen/core';
import { gqlPluckFromCodeStringSync } from '@graphql-tools/graphql-tag-pluck';
import {
  concatAST,
  type DocumentNode,
  type GraphQLSchema,
  NoUnusedFragmentsRule,
  parse,
  printSchema,
  specifiedRules,
} from 'graphql';
import { messageOf, SitegraphError } from '../../contracts/failure.js';
import { validateDocument } from '../../resolvers/document.js';
import { CLIENT_SOURCE } from './client-source.js';
import { CODEGEN_CONFIG } from './config.js';

export interface Document {
  location: string;
  rawSDL: string;
  document: DocumentNode;
}

/** The documents of `.graphql` files, and those in code that `graphql(…)` or `gql` marks. */
export function readDocuments(files: string[]): Document[] {
  return files.flatMap((location) => {
    const text = readFileSync(location, 'utf8');
    try {
      const isCode = !/\.(graphql|gql)$/.test(location);
      if (isCode && !/\b(graphql|gql)\s*[(`]/.test(text)) return [];
      const bodies = isCode
        ? gqlPluckFromCodeStringSync(location, text, { skipIndent: true }).map(({ body }) => body)
        : [text];
      return bodies
        .map((rawSDL) => ({ location, rawSDL, document: parse(rawSDL) }))
        .filter(({ document }) => isExecutable(document));
    } catch (error) {
      throw new SitegraphError('BAD_INPUT', `${location}: ${messageOf(error)}`, {
        hint: 'Correct it, or leave it out of --documents.',
      });
    }
  });
}

function isExecutable({ definitions }: DocumentNode): boolean {
  return definitions.every(({ kind }) => kind === 'OperationDefinition' || kind === 'FragmentDefinition');
}

/** The client's files, by name. */
export async function generateClient(schema: GraphQLSchema, documents: Document[]): Promise<Record<string, string>> {
  checkDocuments(schema, documents);
  const sdl = printSchema(schema);
  const sections = await preset.buildGeneratesSection({
    baseOutputDir: './',
    schema: parse(sdl),
    schemaAst: schema,
    documents,
    config: CODEGEN_CONFIG,
    presetConfig: { fragmentMasking: false },
    plugins: [],
    pluginMap: {},
  });
  const files: Record<string, string> = { 'client.ts': CLIENT_SOURCE, 'schema.graphql': `${sdl}\n` };
  for (const section of sections)
    files[basename(section.filename)] = await codegen({ ...section, skipDocumentsValidation: true });
  files['index.ts'] = `${['client', 'gql', 'graphql'].map((name) => `export * from './${name}.js';`).join('\n')}\n`;
  return files;
}

function checkDocuments(schema: GraphQLSchema, documents: Document[]): void {
  const fileOf = (text?: string): string => documents.find(({ rawSDL }) => rawSDL === text)?.location ?? 'A document';
  const unnamed = documents.find(({ document }) =>
    document.definitions.some((each) => each.kind === 'OperationDefinition' && !each.name),
  );
  if (unnamed) {
    throw new SitegraphError('BAD_INPUT', `${unnamed.location} has an operation with no name.`, {
      hint: 'Its types are named after it: write query Prices { … }.',
    });
  }
  const rules = specifiedRules.filter((rule) => rule !== NoUnusedFragmentsRule);
  const errors = validateDocument(schema, concatAST(documents.map(({ document }) => document)), rules);
  if (errors.length)
    throw new SitegraphError(
      'BAD_INPUT',
      errors.map(({ source, message }) => `${fileOf(source?.body)}: ${message}`).join('\n'),
    );
}
