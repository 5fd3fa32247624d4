import { createHash } from 'node:crypto';
import { Script } from 'node:vm';
import { z } from 'zod';
import { parseInput, SitegraphError } from '../../contracts/failure.js';
import type { Site, StoredAdapter } from '../../contracts/knowledge.js';
import { type Sealed, type Shelf, sealed, siteKey } from './shelf.js';

const LONGEST_CODE = 100_000;
const FUNCTION = /^(?:\s|\/\/.*|\/\*[\s\S]*?\*\/)*(async\b\s*)?(function\b|(\([^)]*\)|[\w$]+)\s*=>)/;

const Written = z.object({
  origin: z.url({ protocol: /^https?$/ }).transform((url) => new URL(url).origin),
  profile: z.string().optional(),
  name: z.string().regex(/^[a-z_][\w.-]{0,63}$/i, 'must be up to 64 letters, digits, dots, dashes and underscores'),
  description: z.string().max(2000),
  code: z.string().regex(/\S/, 'must not be empty').max(LONGEST_CODE),
});
type Written = z.input<typeof Written>;
const Kept = Written.extend({ hash: z.string(), approved: z.boolean() });

/** Code that calls a site's API from one of its own tabs. */
export class AdapterStore {
  readonly #stored: Sealed<StoredAdapter>;

  constructor(private readonly shelf: Shelf) {
    this.#stored = sealed(shelf, 'adapters', Kept);
  }

  /** Stores an adapter that a person wrote, and so approves. */
  async register(adapter: Written): Promise<StoredAdapter> {
    return this.#keep({ ...checked(adapter), approved: true });
  }

  /** Stores an adapter that a model wrote. It is inert until a person approves its hash, and replaces no approved one. */
  async propose(adapter: Written): Promise<StoredAdapter> {
    const proposed = checked({ ...this.shelf.credentials.redact(adapter), profile: adapter.profile });
    const earlier = await this.#find(proposed, proposed.name);
    if (!earlier?.approved) return this.#keep({ ...proposed, approved: false });
    if (earlier.hash === proposed.hash) return earlier;
    throw new SitegraphError('BAD_INPUT', `${proposed.origin} has an approved adapter "${proposed.name}".`, {
      hint: 'Choose another name.',
    });
  }

  async approve(site: Site, name: string, hash: string): Promise<StoredAdapter> {
    const adapter = await this.named(site, name);
    if (adapter.hash === hash) return this.#keep({ ...adapter, approved: true });
    throw new SitegraphError('BAD_INPUT', `The code of the adapter "${name}" does not have that hash.`, {
      hint: 'It may have changed since you read it. Read it again, and approve the hash shown with it.',
    });
  }

  remove(site: Site, name: string): Promise<boolean> {
    return this.#stored.delete(siteKey(site) + name);
  }

  /** A profile's own adapters, and those for any visitor that they do not hide. */
  async list(site: Site): Promise<StoredAdapter[]> {
    const own = await this.#stored.list(siteKey(site));
    const common = site.profile === undefined ? [] : await this.list({ origin: site.origin });
    return [...own, ...common.filter(({ name }) => !own.some((adapter) => adapter.name === name))];
  }

  /** Of every site and profile. */
  all(): Promise<StoredAdapter[]> {
    return this.#stored.list('');
  }

  async named(site: Site, name: string): Promise<StoredAdapter> {
    const adapter = await this.#find(site, name);
    if (adapter) return adapter;
    const names = (await this.list(site)).map((each) => each.name).join(', ');
    throw new SitegraphError('NOT_FOUND', `${site.origin} has no adapter "${name}".`, {
      hint: names ? `It has: ${names}.` : 'Store one with registerAdapter.',
    });
  }

  async #find(site: Site, name: string): Promise<StoredAdapter | undefined> {
    return (await this.#stored.get(siteKey(site) + name)) ?? this.#stored.get(siteKey({ origin: site.origin }) + name);
  }

  async #keep(adapter: StoredAdapter): Promise<StoredAdapter> {
    await this.#stored.put(siteKey(adapter) + adapter.name, adapter);
    return adapter;
  }
}

/** The code as a function's source. It may be one already, or just the body of one. */
export function asFunction(code: string): string {
  const [head, tail] = FUNCTION.test(code) ? ['(', ')'] : ['(async (args, credentials) => {', '})'];
  return `${head}\n${code.trimEnd().replace(/;$/, '')}\n${tail}`;
}

function checked(given: Written): Omit<StoredAdapter, 'approved'> {
  const adapter = parseInput(Written, given, 'The adapter');
  try {
    // It is compiled for its syntax, and never run here.
    new Script(asFunction(adapter.code), { filename: 'adapter', lineOffset: -1 });
  } catch (error) {
    const { message, stack = '' } = error as SyntaxError;
    const [, line = '1', indent = ''] = /^adapter:(\d+)\n.*\n(\s*)\^/.exec(stack) ?? /^adapter:(\d+)/.exec(stack) ?? [];
    const lines = adapter.code.trimEnd().split('\n').length;
    const place = Number(line) > lines ? `the end of line ${lines}` : `line ${line}, column ${indent.length + 1}`;
    throw new SitegraphError('BAD_INPUT', `The adapter "${adapter.name}" has a syntax error at ${place}: ${message}.`, {
      hint: 'Give a JavaScript function, such as async (args, credentials) => { … }.',
    });
  }
  return { ...adapter, hash: createHash('sha256').update(adapter.code).digest('hex') };
}
