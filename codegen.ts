import type { CodegenConfig } from '@graphql-codegen/cli';
import { CODEGEN_CONFIG } from './src/cli/codegen/config.js';

/** The console's types, from the core's schema and the documents in its code. */
export default {
  schema: 'schema.graphql',
  documents: ['ui/src/**/*.{ts,tsx}', '!ui/src/generated'],
  generates: {
    'ui/src/generated/': {
      preset: 'client',
      presetConfig: { fragmentMasking: false },
      // Documents are sent as they are written, so the browser needs no GraphQL library.
      config: { ...CODEGEN_CONFIG, documentMode: 'string', onlyOperationTypes: true, skipTypename: true },
    },
  },
} satisfies CodegenConfig;
