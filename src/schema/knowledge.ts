import type { Json } from '../contracts/json.js';
import type { Audit, Endpoint, SelectorHealth, Site, StoredAdapter } from '../contracts/knowledge.js';
import { callAdapter, generateAdapter, siteNamed } from '../resolvers/knowledge.js';
import { openBranch } from '../resolvers/scope.js';
import { type Builder, objectType } from './builder.js';
import { scopeArgs } from './common.js';
import { declareRevisions, RevisionType } from './revisions.js';

const EndpointType = objectType<Endpoint>('Endpoint', "A kind of request that a site's pages make.", (t) => ({
  method: t.exposeString('method', { nullable: false }),
  url: t.exposeString('url', {
    nullable: false,
    description: 'With {id} for what varies, and parameters by name alone.',
  }),
  shape: t.expose('shape', { type: 'JSON', description: 'The keys and types of its last reply.' }),
  httpStatus: t.exposeInt('httpStatus', { nullable: false }),
  seen: t.exposeInt('seen', { nullable: false }),
  lastSeenAt: t.expose('lastSeenAt', { type: 'DateTime', nullable: false }),
}));

const HealthType = objectType<SelectorHealth>('SelectorHealth', 'How one selector has fared.', (t) => ({
  selector: t.exposeString('selector', { nullable: false }),
  action: t.exposeString('action', { nullable: false, description: 'read, click, fill or select.' }),
  successes: t.expose('successes', { type: 'SafeInt', nullable: false }),
  failures: t.expose('failures', { type: 'SafeInt', nullable: false }),
  fragile: t.exposeBoolean('fragile', { nullable: false, description: 'Above 30% failures in 5 or more uses.' }),
}));

const AuditType = objectType<Audit>('Audit', "One comparison of a cheap read with the browser's.", (t) => ({
  operation: t.exposeString('operation', { nullable: false }),
  url: t.expose('url', { type: 'URL', nullable: false }),
  at: t.expose('at', { type: 'DateTime', nullable: false }),
  differing: t.exposeStringList('differing', { nullable: false, description: 'Empty when they agreed.' }),
}));

const AdapterType = objectType<StoredAdapter>(
  'StoredAdapter',
  "Code that calls a site's API from one of its tabs.",
  (t) => ({
    origin: t.expose('origin', { type: 'URL', nullable: false }),
    profile: t.exposeID('profile', { description: 'Null when any profile may call it.' }),
    name: t.exposeString('name', { nullable: false }),
    description: t.exposeString('description', { nullable: false }),
    code: t.exposeString('code', { nullable: false }),
    hash: t.exposeString('hash', { nullable: false, description: 'SHA-256 of the code.' }),
    approved: t.exposeBoolean('approved', { nullable: false }),
  }),
);

const KnowledgeType = objectType<Site>(
  'Knowledge',
  'What is known of a site, under one profile or none.',
  (t, builder) => ({
    origin: t.expose('origin', { type: 'URL', nullable: false }),
    profile: t.exposeID('profile'),
    endpoints: t.field({
      type: [EndpointType(builder)],
      nullable: false,
      resolve: async (site, _, { services }) => (await services.knowledge()).endpoints(site),
    }),
    adapters: t.field({
      type: [AdapterType(builder)],
      nullable: false,
      resolve: async (site, _, { services }) => (await services.knowledge()).adapters(site),
    }),
    tokenNames: t.stringList({
      nullable: false,
      description: 'Their values never leave the vault.',
      resolve: async (site, _, { services }) => (await services.knowledge()).tokenNames(site),
    }),
    revisions: t.field({
      type: [RevisionType(builder)],
      nullable: false,
      description: 'Newest first. They serve every profile.',
      resolve: async ({ origin }, _, { services }) => (await services.knowledge()).revisions({ origin }),
    }),
    selectors: t.field({
      type: [HealthType(builder)],
      nullable: false,
      description: 'The fragile first.',
      resolve: async (site, _, { services }) => (await services.knowledge()).selectors(site),
    }),
    audits: t.field({
      type: [AuditType(builder)],
      nullable: false,
      resolve: async (site, _, { services }) => (await services.knowledge()).audits(site),
    }),
  }),
);

export function declareKnowledge(builder: Builder): void {
  declareRevisions(builder);
  const site = builder.args((arg) => ({ origin: arg.field({ type: 'URL', required: true }), profile: arg.id() }));
  const named = { ...site, ...builder.args((arg) => ({ name: arg.string({ required: true }) })) };
  builder.queryField('knowledge', (t) =>
    t.field({ type: KnowledgeType(builder), args: site, resolve: (_, args) => siteNamed(args) }),
  );
  builder.queryField('adapters', (t) =>
    t.field({
      type: [AdapterType(builder)],
      nullable: false,
      description: 'The stored adapters of every site and profile.',
      resolve: async (_, __, { services }) => (await services.knowledge()).allAdapters(),
    }),
  );
  builder.mutationFields((t) => ({
    registerAdapter: t.field({
      type: AdapterType(builder),
      nullable: false,
      description:
        'Stores your own code, encrypted and approved: `async (args, credentials) => …`, or the body of that.',
      args: { ...named, description: t.arg.string({ required: true }), code: t.arg.string({ required: true }) },
      resolve: async (_, args, { services }) =>
        (await services.knowledge()).registerAdapter({
          ...args,
          ...siteNamed(args),
          profile: args.profile ?? undefined,
        }),
    }),
    generateAdapter: t.field({
      type: AdapterType(builder),
      nullable: false,
      description: 'Has the model write an adapter from what the page at `url` fetches. It is inert until approved.',
      args: {
        url: t.arg({ type: 'URL', required: true }),
        name: t.arg.string({ required: true }),
        description: t.arg.string({ required: true }),
        ...scopeArgs(builder),
      },
      resolve: (_, { url, name, description, ...scope }, context, { path }) =>
        generateAdapter(openBranch(context, scope, path), { url, name, description }),
    }),
    approveAdapter: t.field({
      type: AdapterType(builder),
      nullable: false,
      description: "Lets a model's adapter run. The hash says which code you have read.",
      args: { ...named, hash: t.arg.string({ required: true }) },
      resolve: async (_, args, { services }) =>
        (await services.knowledge()).approveAdapter(siteNamed(args), args.name, args.hash),
    }),
    removeAdapter: t.boolean({
      nullable: false,
      description: 'False when there was no such adapter.',
      args: named,
      resolve: async (_, args, { services }) => (await services.knowledge()).removeAdapter(siteNamed(args), args.name),
    }),
    callAdapter: t.field({
      type: 'JSON',
      description: "Runs a stored adapter in a tab of the profile, which can reach only that site's hosts.",
      args: { ...named, args: t.arg({ type: 'JSON' }), ...scopeArgs(builder) },
      resolve: (_, args, context, { path }) =>
        callAdapter(openBranch(context, args, path), siteNamed(args).origin, args.name, (args.args ?? {}) as Json),
    }),
  }));
}
