import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { type CommandSpec, repeated, say, UsageError } from '../command.js';

const EVERYWHERE = '**/*.{graphql,gql,ts,tsx,mts,js,jsx,mjs}';

export const command: CommandSpec<{ out: string; documents?: string[] }> = {
  summary: 'write a typed client for your own queries',
  declare: (codegen) =>
    codegen
      .option('--out <dir>', 'where to write it', './generated')
      .option(
        '--documents <glob>',
        'files with queries; give it again for more (all .graphql files and code)',
        repeated,
      ),
  async run({ options: { out, documents: patterns = [EVERYWHERE] }, open }) {
    if (existsSync(out) && readdirSync(out).some((name) => name.endsWith('.ts')) && !existsSync(join(out, 'gql.ts'))) {
      throw new UsageError(`${out} holds code that codegen did not write. Choose an empty folder with --out.`);
    }
    const { schema, services } = await open();
    const [{ glob }, { generateClient, readDocuments }] = await Promise.all([
      import('tinyglobby'),
      import('../codegen/generate.js'),
    ]);
    const found = await glob(patterns, { ignore: ['**/node_modules/**', '**/dist/**'] });
    const documents = readDocuments(found.filter((file) => !resolve(file).startsWith(resolve(out) + sep)).sort());
    const files = await generateClient(schema, documents);
    mkdirSync(out, { recursive: true });
    for (const [name, text] of Object.entries(files)) writeFileSync(join(out, name), text);
    say(
      `Wrote a client for ${documents.length} document${documents.length === 1 ? '' : 's'} to ${out}. Import createClient and graphql from its index.`,
    );
    say('It needs two packages in your project: npm install graphql@16 @graphql-typed-document-node/core');
    return services.catalog.problems.length ? 1 : 0;
  },
};
