import type { z } from 'zod';
import type { AdapterContext } from '../contracts/adapter.js';
import type { ExtendBuilder, ExtendRefs } from '../contracts/extend.js';
import type { FormConfig } from '../contracts/form.js';
import type { SelectorInput } from '../contracts/selector.js';
import type { Login } from '../contracts/source.js';
import type { Pacing } from '../contracts/web.js';

type Fields = Record<string, z.ZodType>;
type None = Record<never, never>;
type Awaitable<Value> = Value | Promise<Value>;
type InputOf<Shape extends Fields> = keyof Shape extends never ? None : z.output<z.ZodObject<Shape>>;

/** `'30s'`, `'5m'`, `'1h'`, `'7d'`, or a number of seconds. */
export type Duration = number | `${number}${'ms' | 's' | 'm' | 'h' | 'd'}`;

type Written<Value> = Value extends Date
  ? Value | string
  : Value extends (infer Item)[]
    ? readonly Written<Item>[]
    : Value;
/** Some of a record's values, as a person sees them. `null` says that the page has none. */
type Seen<Shape extends Fields> = { [Name in keyof Shape]?: Written<z.input<Shape[Name]>> | null } & { url?: string };
/** What an adapter knows of a record. Each value is parsed by its field's type; a missing one is read from the page. */
type Supplied<Shape extends Fields> = { [Name in keyof Shape | 'url']?: unknown };

interface Ways<Shape extends Fields> {
  description?: string;
  /** A path or a whole address, with `{name}` for each input. `{+name}` may hold slashes. */
  url?: string;
  /** Needs a profile that is signed in. */
  auth?: boolean;
  ttl?: Duration;
  read?: { [Name in keyof Shape | 'url']?: SelectorInput };
  /** Go straight to the browser: the static page looks right, but scripts add to it or change it. */
  render?: boolean;
  /** A sentence for the agent, for when nothing cheaper works. */
  objective?: string;
}

export interface InterfaceDefinition {
  readonly kind: 'interface';
  readonly name: string;
  readonly description?: string;
  readonly fields: Fields;
}

type Lookup<Shape extends Fields, Key> = [Key] extends [never]
  ? { url: string }
  : { [Name in Key & keyof Shape]: z.output<Shape[Name]> };

export interface EntityConfig<Shape extends Fields, Key extends keyof Shape> extends Ways<NoInfer<Shape>> {
  fields: Shape;
  /** The field that a record is looked up by. Without one, its page's address is its identity. */
  key?: Key;
  implements?: InterfaceDefinition | InterfaceDefinition[];
  /** Tried first. `null` says that there is no such record. */
  api?: (
    lookup: NoInfer<Lookup<Shape, Key>>,
    ctx: AdapterContext,
  ) => Awaitable<Supplied<NoInfer<Shape>> | null | undefined>;
  /** Answers many keys with one call: records that hold their keys, or one answer for each key in order. */
  batch?: (
    keys: NoInfer<[Key] extends [never] ? string : z.output<Shape[Key]>>[],
    ctx: AdapterContext,
  ) => Awaitable<readonly (Supplied<NoInfer<Shape>> | null | undefined)[]>;
  examples?: readonly Seen<NoInfer<Shape>>[];
}

export interface EntityDefinition<Shape extends Fields = Fields> {
  readonly kind: 'entity';
  readonly name: string;
  readonly fields: Shape;
  readonly config: object;
}

type Target<Shape extends Fields> = EntityDefinition<Shape> | z.ZodObject<Shape, z.core.$ZodObjectConfig>;

export interface OneConfig<Shape extends Fields, Input extends Fields> extends Ways<Shape> {
  input?: Input;
  /** A form to fill in and send on the page at `url`. */
  form?: FormConfig;
  api?: (
    input: keyof Input extends never
      ? { [Name in keyof Shape]: z.output<Shape[Name]> } & { url: string }
      : InputOf<Input>,
    ctx: AdapterContext,
  ) => Awaitable<Supplied<Shape> | null | undefined>;
  examples?: readonly (Seen<Shape> & { input?: NoInfer<Partial<InputOf<Input>>> })[];
}

export interface ListConfig<Shape extends Fields, Input extends Fields> extends Ways<Shape> {
  input?: Input;
  /** A form to fill in and send on the page at `url`. */
  form?: FormConfig;
  /** One page: `ctx.cursor` is the `next` that the page before returned. */
  api?: (
    input: InputOf<Input>,
    ctx: AdapterContext,
  ) => Awaitable<{ items: readonly Supplied<Shape>[]; next?: unknown } | readonly Supplied<Shape>[] | null>;
  /**
   * Makes the list a field of these entities too, and says which of their fields fills each input:
   * `on: { Issue: { issue: 'key' } }` gives `issue { comments }` beside `comments(issue:)`.
   */
  on?: Record<string, { [Name in keyof NoInfer<Input>]?: string }>;
  /** CSS that matches each row. */
  rows?: string;
  /** The link to the next page, or the button that loads more. Without it, a rendered list is scrolled. */
  next?: SelectorInput;
  examples?: readonly {
    url?: string;
    input?: NoInfer<Partial<InputOf<Input>>>;
    /** Some of the page's rows, not all. */
    items: readonly Seen<Shape>[];
    /** Things on the page that look like rows and are not, each by some of its values. */
    notItems?: readonly Seen<Shape>[];
  }[];
}

export interface ActionConfig<Input extends Fields, Output extends Fields>
  extends Omit<Ways<NoInfer<Output>>, 'ttl' | 'render'> {
  input?: Input;
  output?: Output;
  /** A form to fill in and send on the page at `url`. */
  form?: FormConfig;
  api?: (input: InputOf<Input>, ctx: AdapterContext) => unknown;
}

export interface OperationDefinition<Kind extends 'one' | 'list' | 'action'> {
  readonly kind: Kind;
  readonly target?: EntityDefinition | z.ZodObject;
  readonly config: object;
}

export interface SourceDefinition extends Pacing {
  /** The source's field on `Query`, and the start of its types' names. */
  name: string;
  description?: string;
  origin: string;
  /** Further hosts that it may call. */
  hosts?: string[];
  headers?: Record<string, string>;
  /** False for a site that you run, or have leave to read. */
  robots?: boolean;
  /** Five minutes unless set. */
  ttl?: Duration;
  locale?: string;
  timezone?: string;
  currency?: string;
  login?: Login;
  /** Those that a query names are found without being listed. */
  entities?: readonly EntityDefinition[];
  queries?: Record<string, OperationDefinition<'one' | 'list'>>;
  mutations?: Record<string, OperationDefinition<'action'>>;
  /** The Pothos builder, for anything else. `refs` has each entity's type by its name. */
  extend?: (builder: ExtendBuilder, refs: ExtendRefs) => void;
}

// These only give the author types. A definition is checked when it is loaded, where its file can be named.

/** A site's typed contract: the default export of its `source.ts`. */
export function defineSource(source: SourceDefinition): SourceDefinition {
  return source;
}

/** A type that entities of several sources implement. */
export function defineInterface<Shape extends Fields>(
  name: string,
  config: { fields: Shape; description?: string },
): InterfaceDefinition & { readonly fields: Shape } {
  return { kind: 'interface', name, ...config };
}

/** A type with its own page. */
export function entity<Shape extends Fields, Key extends keyof Shape = never>(
  name: string,
  config: EntityConfig<Shape, Key>,
): EntityDefinition<Shape> {
  return { kind: 'entity', name, fields: config?.fields, config };
}

/** One record: an entity by its key, unless `url` or `input` say how else to find it. */
export function one<Shape extends Fields, Input extends Fields = None>(
  target: Target<Shape>,
  config: OneConfig<NoInfer<Shape>, Input> = {},
): OperationDefinition<'one'> {
  return { kind: 'one', target: target as EntityDefinition, config };
}

/** Many records, as a connection. */
export function list<Shape extends Fields, Input extends Fields = None>(
  target: Target<Shape>,
  config: ListConfig<NoInfer<Shape>, Input>,
): OperationDefinition<'list'> {
  return { kind: 'list', target: target as EntityDefinition, config };
}

/** A write. It is never cached, merged or tried twice. */
export function action<Input extends Fields = None, Output extends Fields = None>(
  config: ActionConfig<Input, Output>,
): OperationDefinition<'action'> {
  return { kind: 'action', config };
}
