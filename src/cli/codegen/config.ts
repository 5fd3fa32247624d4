/** The client preset's settings, for a user's client and for the console's. */
export const CODEGEN_CONFIG = {
  // An entity's key is an ID, and is often a number.
  scalars: {
    ID: { input: 'string | number', output: 'string' },
    JSON: 'unknown',
    URL: 'string',
    Date: 'string',
    DateTime: 'string',
    SafeInt: 'number',
  },
  useTypeImports: true,
  enumsAsTypes: true,
  // Node's own module rules want an extension.
  emitLegacyCommonJSImports: false,
} as const;
