// A page's tree: parsed once, queried by CSS, and annotated with what is worked out from it.
export * from './css/select.js';
export * from './html/index.js';
export * from './memoize.js';
