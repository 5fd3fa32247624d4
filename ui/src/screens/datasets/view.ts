import { isRecord } from '../../format.js';
import { type Column, isNumber, type Leaf, leavesOf, shownIn } from './columns.js';

export const PAGE_ROWS = 25;

export const OPERATORS = {
  contains: 'contains',
  eq: 'is',
  ne: 'is not',
  lt: '<',
  lte: '≤',
  gt: '>',
  gte: '≥',
  isNull: 'is null',
  isNotNull: 'is not null',
} as const;
export type Operator = keyof typeof OPERATORS;

export interface Filter {
  leaf: Leaf;
  operator: Operator;
  text: string;
}

/** Which rows are shown. It lives in the address, so that it outlasts a reload and can be sent to someone. */
export interface View {
  filters: Filter[];
  sort?: { leaf: Leaf; isDescending: boolean };
  asOf?: string;
}

export function operatorsOf(leaf: Leaf): Operator[] {
  const { type, lists } = leaf;
  const nulls: Operator[] = ['isNull', 'isNotNull'];
  if (lists) return ['contains', ...nulls];
  if (type === 'Boolean' || type === 'Enum') return ['eq', 'ne', ...nulls];
  if (isNumber(leaf) || type.startsWith('Date')) return ['lt', 'lte', 'gt', 'gte', 'eq', 'ne', ...nulls];
  return ['contains', 'eq', 'ne', ...nulls];
}

export const takesValue = (operator: Operator): boolean => !operator.endsWith('Null');

/** What the address says of fields that the dataset does not have is left out. */
export function viewIn(parameters: URLSearchParams, columns: Column[]): View {
  const leaves = leavesOf(columns);
  const filters = (parameters.get('where') ?? '').split('\n').flatMap((line) => {
    const [, name, named, text = ''] = /^(\S+) (\w+) (.*)/s.exec(line) ?? [];
    const leaf = leaves.find((each) => each.name === name);
    const operator = leaf && operatorsOf(leaf).find((each) => each === named);
    return leaf && operator ? { leaf, operator, text } : [];
  });
  const [, sign, name] = /^(-?)(.*)/.exec(parameters.get('sort') ?? '') ?? [];
  const leaf = leaves.find((each) => each.name === name && !each.lists);
  return { filters, sort: leaf && { leaf, isDescending: sign === '-' }, asOf: parameters.get('asOf') ?? undefined };
}

export function parametersOf({ filters, sort, asOf }: View): Record<string, string | undefined> {
  return {
    where: filters.map(({ leaf, operator, text }) => `${leaf.name} ${operator} ${text}`).join('\n'),
    sort: sort && `${sort.isDescending ? '-' : ''}${sort.leaf.name}`,
    asOf,
  };
}

/** An enum's value: a text in JSON, and bare in a document. */
class Name {
  constructor(private readonly text: string) {}

  toJSON(): string {
    return this.text;
  }
}

const nested = ({ path }: Leaf, value: unknown): unknown =>
  path.reduceRight((inner, name) => ({ [name]: inner }), value);

function testOf({ leaf, operator, text }: Filter): unknown {
  if (!takesValue(operator)) return { isNull: operator === 'isNull' };
  if (leaf.values?.includes(text)) return { [operator]: new Name(text) };
  if (leaf.type === 'Boolean') return { [operator]: text === 'true' };
  return { [operator]: isNumber(leaf) && Number.isFinite(Number(text || 'none')) ? Number(text) : text };
}

/** The view as arguments of `stored`. */
export function argumentsOf({ filters, sort, asOf }: View): { where?: unknown; orderBy?: unknown; asOf?: string } {
  const tests = filters.map((filter) => nested(filter.leaf, testOf(filter)));
  return {
    where: tests.length > 1 ? { and: tests } : tests[0],
    orderBy: sort && [nested(sort.leaf, new Name(sort.isDescending ? 'DESC' : 'ASC'))],
    asOf,
  };
}

function literal(value: unknown): string {
  if (value instanceof Name) return value.toJSON();
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  return isRecord(value) ? `{ ${pairs(value)} }` : JSON.stringify(value);
}

function pairs(values: object): string {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return given.map(([name, value]) => `${name}: ${literal(value)}`).join(', ');
}

function selectionOf(columns?: Column[]): string[] {
  return shownIn(columns).map(({ name, fields }) => {
    const inner = selectionOf(fields).join(' ');
    return inner ? `${name} { ${inner} }` : name;
  });
}

/** The query for one page of the view. Each dataset has types of its own, so it cannot be written beforehand. */
export function queryOf(name: string, columns: Column[], view: View, after?: string): string {
  return `{
  stored {
    rows: ${name}(${pairs({ ...argumentsOf(view), first: PAGE_ROWS, after })}) {
      totalCount
      seq
      nodes { _key _unread ${selectionOf(columns).join(' ')} }
      pageInfo { hasNextPage endCursor }
    }
  }
}
`;
}
