import { z } from 'zod';

const names = z.preprocess(
  (value) => (typeof value === 'string' ? value.split(/[\s,]+/).filter(Boolean) : value),
  z.array(z.string()),
);
const number = (schema: z.ZodNumber): z.ZodType<number, number | string> =>
  z.preprocess((value) => (typeof value === 'string' && value.trim() ? Number(value) : value), schema) as never;
const flag = z.union([z.boolean(), z.stringbool()]);
const address = z.url({ protocol: /^https?$/, error: 'Expected an address that starts with http:// or https://' });
const origins = z.preprocess(
  (value) =>
    typeof value === 'string' ? Object.fromEntries(names.parse(value).map((pair) => pair.split(/=(.*)/s, 2))) : value,
  z.record(z.string(), z.url({ protocol: /^https?$/, error: 'Expected NAME=URL' })),
);

/** `value` names a flag's argument; a switch has none. `serving` settings matter only to a listening gateway. */
export interface SettingNotes {
  description: string;
  value?: string;
  serving?: boolean;
}

function setting<Schema extends z.ZodType>(schema: Schema, notes: SettingNotes): Schema {
  return schema.meta({ ...notes });
}

/** Each is a flag, a variable in the environment and an option of `createGateway`. */
export const Settings = z.strictObject({
  sites: setting(z.string().default('./sites'), { value: 'DIR', description: 'the site folders' }),
  data: setting(z.string().default('./.sitegraph'), { value: 'DIR', description: 'the store, cache and vault key' }),
  host: setting(z.string().default('127.0.0.1'), {
    value: 'HOST',
    description: 'the address to listen on; any but loopback requires --api-key',
    serving: true,
  }),
  port: setting(number(z.int().min(0).max(65535)).default(4000), {
    value: 'PORT',
    description: 'the port to listen on; 0 picks a free one',
    serving: true,
  }),
  apiKey: setting(z.string().min(1).optional(), {
    value: 'KEY',
    description: 'what callers must send as "Authorization: Bearer KEY"',
    serving: true,
  }),
  apiKeys: setting(z.string().optional(), {
    value: 'FILE',
    description: 'further keys, each with its own limits',
    serving: true,
  }),
  publicHosts: setting(names.default([]), {
    value: 'HOSTS',
    description: 'the names by which a proxy in front serves the gateway',
    serving: true,
  }),
  cors: setting(names.default([]), {
    value: 'ORIGINS',
    description: 'origins whose pages may call the gateway',
    serving: true,
  }),
  allowPrivate: setting(names.default([]), {
    value: 'HOSTS',
    description: "private hosts that a caller's URL may reach",
  }),
  onlyHosts: setting(names.optional(), { value: 'HOSTS', description: 'limit all outbound traffic to these hosts' }),
  proxy: setting(address.optional(), { value: 'URL', description: 'send outbound traffic through this proxy' }),
  noProxyFor: setting(names.default([]), { value: 'HOSTS', description: 'hosts to reach without --proxy' }),
  rate: setting(number(z.number().min(0)).optional(), {
    value: 'N',
    description: 'run starts for each host and second (1; 0 is no limit, the default on loopback)',
  }),
  fetchRate: setting(number(z.number().min(0)).optional(), {
    value: 'N',
    description: 'fetches for each host and second (5; 0 is no limit, the default on loopback)',
  }),
  concurrency: setting(number(z.int().min(1)).default(4), { value: 'N', description: 'fetches at once for each host' }),
  workers: setting(number(z.int().min(0)).default(16), {
    value: 'N',
    description: 'runs at work at once, and under way for each host; with --redis, 0 leaves them all to workers',
  }),
  answerSeconds: setting(number(z.number().positive()).default(300), {
    value: 'N',
    description: 'how long a run waits for a person',
  }),
  auditEvery: setting(number(z.int().min(0)).default(500), {
    value: 'N',
    description: "compare one in N of an operation's cheap reads with the browser's; 0 is never",
  }),
  keepDays: setting(number(z.number().positive()).default(14), { value: 'N', description: 'days to keep ended runs' }),
  keepRuns: setting(number(z.int().min(1)).default(50_000), { value: 'N', description: 'the most ended runs to keep' }),
  keepHistoryDays: setting(number(z.number().positive()).default(365), {
    value: 'N',
    description: "days to keep a dataset's changes",
  }),
  maxStoreMb: setting(number(z.number().positive()).default(1024), {
    value: 'N',
    description: 'past this size of the SQLite store, less its datasets, the oldest runs are deleted',
  }),
  maxCacheMb: setting(number(z.number().positive()).default(1024), {
    value: 'N',
    description: 'past this size of the cache, the oldest entries are deleted',
  }),
  logLevel: setting(z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('warn'), {
    value: 'LEVEL',
    description: 'of serve and worker: debug, info, warn, error or silent',
  }),
  ignoreRobots: setting(flag.default(false), { description: 'do not obey robots.txt' }),
  use: setting(names.default([]), { value: 'NAMES', description: 'built-in sources to turn on' }),
  origin: setting(origins.default({}), { value: 'NAME=URL', description: 'point a source at another address' }),
  browser: setting(z.string().optional(), { value: 'PATH', description: 'the Chromium to use' }),
  model: setting(
    z
      .string()
      .regex(/^(anthropic|openai|compatible):.+/, 'Expected anthropic:ID, openai:ID or compatible:ID')
      .optional(),
    { value: 'PROVIDER:ID', description: 'anthropic:ID, openai:ID or compatible:ID; none is called unless named' },
  ),
  modelUrl: setting(address.optional(), { value: 'URL', description: "the model server's address" }),
  modelKey: setting(z.string().optional(), {
    value: 'KEY',
    description: "the model's key, in place of the provider's own variable",
  }),
  modelContext: setting(number(z.int().min(500)).optional(), {
    value: 'TOKENS',
    description: 'what a request and its reply may hold; longer pages are read in parts',
  }),
  modelReply: setting(number(z.int().min(64)).optional(), {
    value: 'TOKENS',
    description: "the room for a model's reply, thinking included (8192)",
  }),
  modelSeconds: setting(number(z.number().positive().max(86_400)).optional(), {
    value: 'N',
    description: 'how long one call to the model may take (600)',
  }),
  redis: setting(z.url({ protocol: /^rediss?$/, error: 'Expected redis://HOST:PORT' }).optional(), {
    value: 'URL',
    description: 'the Redis that several machines share',
  }),
  database: setting(
    z
      .string()
      .regex(/^postgres(ql)?:\/\//, 'Expected postgres://USER@HOST/NAME')
      .optional(),
    { value: 'URL', description: 'the PostgreSQL that several machines share' },
  ),
  searxng: setting(address.optional(), { value: 'URL', description: 'the search server' }),
  searchEngines: setting(names.optional(), {
    value: 'NAMES',
    description: 'the search engines to fall back on, each NAME or NAME=URL; or none',
  }),
});
export type Settings = z.output<typeof Settings>;
