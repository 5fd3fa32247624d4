import { ListRef } from '@pothos/core';
import { type Column, isText } from '../contracts/column.js';
import { type Dataset, type FoundRow, OPERATORS, type Operator } from '../contracts/dataset.js';
import { entryOf } from '../contracts/entry-of.js';
import { byName, type Json, type JsonObject, mapValues } from '../contracts/json.js';
import { pascalCase } from '../contracts/source.js';
import { resolveStored, type StoredPage } from '../resolvers/stored.js';
import type { Builder, Fields, Types } from './builder.js';
import { PageInfoType } from './common.js';
import type { FreeNames } from './free-names.js';
import type { Dynamic } from './value-types.js';

/** One field for each dataset, typed from its columns. */
export function declareStored(builder: Builder, datasets: readonly Dataset[], names: FreeNames): void {
  const Stored = builder.objectRef<object>(names.type('Stored'));
  const types = new StoredTypes(builder, names);
  const parts = datasets.map((dataset) => ({ name: dataset.name, ...types.of(dataset) }));
  builder.objectType(Stored, {
    description: "Each dataset's rows. Nothing here fetches.",
    fields: (t) => ({
      _names: t.idList({
        nullable: false,
        description: 'Of the datasets.',
        resolve: async (_, __, { services }) => (await services.datasets.list()).map(({ name }) => name),
      }),
      ...byName(parts, ({ name, page, where, order }) =>
        t.field({
          type: page,
          args: {
            ...(where && { where: t.arg({ type: where }) }),
            ...(order && {
              orderBy: t.arg({ type: [order], description: 'One field in each entry. Nulls come last.' }),
            }),
            asOf: t.arg({ type: 'DateTime', description: 'The rows as they were then.' }),
            first: t.arg.int({ defaultValue: 20 }),
            after: t.arg.string(),
          },
          resolve: (_, args, context, info) => resolveStored(name, args, context, info),
        }),
      ),
    }),
  });
  builder.queryField(names.field('query', 'stored'), (t) =>
    t.field({ type: Stored, extensions: { isStored: true }, resolve: () => ({}) }),
  );
}

/** GraphQL keeps names that start with `__` for itself, so a `__typename` needs an alias to be shown. */
const nameable = (columns: Column[] = []): Column[] => columns.filter(({ name }) => !name.startsWith('__'));

class StoredTypes {
  private readonly shared = new Map<unknown, Dynamic>();

  constructor(
    private readonly builder: Builder,
    private readonly names: FreeNames,
  ) {}

  of({ name, columns }: Dataset): { page: Dynamic; where?: Dynamic; order?: Dynamic } {
    const owner = `Stored${pascalCase(name)}`;
    const [fields, node] = [this.fields(owner, columns), this.builder.objectRef<FoundRow>(this.names.type(owner))];
    node.implement({
      fields: (t) => ({
        ...fields(t, (row) => row.data),
        _key: t.field({ type: 'JSON', nullable: false, resolve: ({ key }) => key }),
        _unread: t.exposeStringList('unread', {
          nullable: false,
          description: 'The fields that are null because they have never been read.',
        }),
      }),
    });
    const page = this.builder.objectRef<StoredPage>(this.names.type(`${owner}Connection`)).implement({
      fields: (t) => ({
        totalCount: t.int({ nullable: false, resolve: ({ totalCount }) => totalCount() }),
        seq: t.exposeInt('seq', { nullable: false, description: 'Of the last change that these rows reflect.' }),
        nodes: t.field({ type: [node], nullable: false, resolve: async ({ rows }) => (await rows()).nodes }),
        pageInfo: t.field({
          type: PageInfoType(this.builder),
          nullable: false,
          async resolve({ rows, cursorOf, hasPreviousPage }) {
            const { nodes, hasNextPage } = await rows();
            const [startCursor, endCursor] = [() => cursorOf(nodes[0]), () => cursorOf(nodes.at(-1))];
            return { hasNextPage, hasPreviousPage, startCursor, endCursor };
          },
        }),
      }),
    });
    return { page: page as never, where: this.where(owner, columns, true), order: this.order(owner, columns) };
  }

  private fields(
    owner: string,
    columns: Column[],
  ): <Parent>(t: Fields<Parent>, dataOf: (parent: Parent) => JsonObject) => Record<string, never> {
    const typed = nameable(columns).map((column) => ({ name: column.name, type: this.output(owner, column) }));
    return (t, dataOf) =>
      byName(typed, ({ name, type }) => t.field({ type, resolve: (parent) => dataOf(parent)[name] as Json }) as never);
  }

  private output(owner: string, column: Column): Dynamic {
    let type: unknown = column.type === 'Decimal' ? 'String' : this.scalar(owner, column);
    if (nameable(column.fields).length) {
      const name = owner + pascalCase(column.name);
      const fields = this.fields(name, column.fields ?? []);
      const object = this.builder.objectRef<JsonObject>(this.names.type(name));
      type = object.implement({ fields: (t) => fields(t, (data) => data) });
    }
    for (let depth = 0; depth < column.lists; depth += 1) type = new ListRef<Types, unknown>(type as Dynamic, false);
    return type as Dynamic;
  }

  private scalar(owner: string, column: Column): Dynamic {
    const { name, type, values = [] } = column;
    if (type !== 'Enum') return ({ Decimal: 'Float', Object: 'JSON' }[type as string] ?? type) as Dynamic;
    return this.once(column, () => this.builder.enumType(this.names.type(owner + pascalCase(name)), { values }));
  }

  private where(owner: string, columns: Column[], isRoot = false): Dynamic | undefined {
    const fields = this.inputs(owner, columns, (column, name) =>
      column.fields ? this.where(name, column.fields) : this.filter(owner, column),
    );
    if (!Object.keys(fields).length) return undefined;
    const where = this.builder.inputRef(this.names.type(`${owner}Where`));
    const own = isRoot ? { and: [where], or: [where], not: where } : { isNull: 'Boolean' };
    const all: Record<string, unknown> = { ...fields, ...own, ...fields };
    return where.implement({ fields: (t) => mapValues(all, (type) => t.field({ type: type as Dynamic })) }) as never;
  }

  private filter(owner: string, column: Column): Dynamic | undefined {
    const { name, type, lists } = column;
    if (type === 'JSON' || lists > Number(isText(type))) return undefined;
    // A part of an address is no URL.
    const value = type === 'URL' || type === 'ID' ? ('String' as Dynamic) : this.scalar(owner, column);
    const stem = typeof value === 'string' ? `Stored${value}` : owner + pascalCase(name);
    const operators: Operator[] = lists
      ? ['contains', 'isNull']
      : type === 'Boolean' || type === 'Enum'
        ? ['eq', 'ne', 'in', 'isNull']
        : OPERATORS.filter((operator) => operator !== 'contains' || isText(type));
    const wanted = `${stem}${lists ? 'List' : ''}Filter`;
    return this.once(typeof value === 'string' ? wanted : value, () =>
      this.builder.inputType(this.names.type(wanted), {
        fields: (t) =>
          Object.fromEntries(
            operators.map((operator) => {
              if (operator === 'isNull') return [operator, t.boolean()];
              const description = operator === 'contains' ? `${lists ? 'An item' : 'A part'}, in any case.` : undefined;
              return [operator, t.field({ type: (operator === 'in' ? [value] : value) as Dynamic, description })];
            }),
          ),
      }),
    );
  }

  private order(owner: string, columns: Column[]): Dynamic | undefined {
    const fields = this.inputs(owner, columns, ({ type, lists, fields: inner }, name) => {
      if (lists || type === 'JSON') return undefined;
      const direction = (): unknown => this.builder.enumType(this.names.type('SortOrder'), { values: ['ASC', 'DESC'] });
      return inner ? this.order(name, inner) : this.once('direction', direction);
    });
    if (!Object.keys(fields).length) return undefined;
    return this.builder.inputType(this.names.type(`${owner}Order`), {
      fields: (t) => mapValues(fields, (type) => t.field({ type })),
    }) as never;
  }

  /** By name, the input type of each column that has one. A list of objects has none. */
  private inputs(
    owner: string,
    columns: Column[],
    typeOf: (column: Column, name: string) => Dynamic | undefined,
  ): Record<string, Dynamic> {
    const entries = nameable(columns).flatMap((column) => {
      const type = column.fields && column.lists ? undefined : typeOf(column, owner + pascalCase(column.name));
      return type ? [[column.name, type]] : [];
    });
    return Object.fromEntries(entries);
  }

  private once(key: unknown, make: () => unknown): Dynamic {
    return entryOf(this.shared, key, make as () => Dynamic);
  }
}
