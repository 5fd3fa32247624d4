import { z } from 'zod';
import { Level, type Rules } from './rule.js';

const Count = z.int().positive();

/**
 * How a page is rewritten so that each row is an element that holds its values: spanning cells repeated, scripted links
 * made plain, a heading with what follows it, text between rules or blank lines, single lines, a group's heading given
 * to its rows, or a table's columns.
 */
export const Layout = z.enum(['spans', 'links', 'sections', 'blocks', 'lines', 'groups', 'columns']);
export type Layout = z.infer<typeof Layout>;

/** With `trees`, a list of rows within rows has only those at the top, and each holds those below it. */
const Nested = { trees: z.literal(true).optional() };

export const ElementRows = z.object({
  layout: Layout.optional(),
  /** For rows within rows: what tells how deep each is. */
  level: Level.optional(),
  ...Nested,
  /** One element of each row. */
  css: z.string(),
  /** Other selectors that gave the same rows, or nearly so, tried when `css` matches nothing. */
  otherwise: z.array(z.string()).optional(),
  /** A sibling of the same make is a row too, whatever its class: one that is sold out, say. */
  alike: z.literal(true).optional(),
  /** Things that an example showed to be no rows: CSS for them, or digests of their texts. */
  not: z.array(z.string()).optional(),
  notTexts: z.array(z.string()).optional(),
  /** How many siblings before and after that element may belong to its row. */
  before: Count.optional(),
  after: Count.optional(),
  /** Words that mark an advert elsewhere, and an ordinary row on this site. */
  ordinary: z.array(z.string()).optional(),
  /** The page says "no results" above its rows too, in a notice that only its style sheet hides. */
  ignoreNotice: z.literal(true).optional(),
});
export type ElementRows = z.infer<typeof ElementRows>;

export const JsonRows = z.object({
  /** The keys that lead to the rows; `*` stands for each item or member. */
  path: z.array(z.string()),
  /** Which of a page's embedded documents holds them. Left out when the reply itself is JSON. */
  source: z.string().optional(),
  /** Members that every row has, and their other neighbours lack. */
  where: z.record(z.string(), z.string()).optional(),
  /** For rows within rows: the path from each to those in it. */
  children: z.string().optional(),
  ...Nested,
});
export type JsonRows = z.infer<typeof JsonRows>;

export const RowsRule = z.union([ElementRows, JsonRows]);
export type RowsRule = z.infer<typeof RowsRule>;

/** How a list was seen to go on. With none, a page is searched for a plain link to its next page. */
export const Paging = z.discriminatedUnion('kind', [
  /** A link, or a form whose fields make an address. */
  z.object({ kind: z.literal('link'), css: z.string() }),
  /** Links whose page numbers fall. */
  z.object({ kind: z.literal('countdown') }),
  /** An address that the page keeps for a script, as in `hx-get` or `data-next`. */
  z.object({ kind: z.literal('attribute') }),
  /** A control with no address. With `scripted`, its form turns no page unless a browser sends it. */
  z.object({ kind: z.literal('click'), css: z.string(), scripted: z.literal(true).optional() }),
  z.object({ kind: z.literal('scroll') }),
  /** A query parameter that counts pages; `first` is what its absence means. */
  z.object({ kind: z.literal('page'), parameter: z.string(), first: z.int() }),
  /** A query parameter that counts rows. */
  z.object({ kind: z.literal('offset'), parameter: z.string() }),
  /** A value in the JSON: the next address, or with `parameter` a token to send as that. */
  z.object({ kind: z.literal('cursor'), path: z.array(z.string()), parameter: z.string().optional() }),
]);
export type Paging = z.infer<typeof Paging>;

/** All that is learned about a list: where its rows are, how each is read, and how it goes on. */
export interface ListRule {
  rows: RowsRule;
  paging?: Paging;
  rules: Rules;
}

/** How the record that a row stands for is identified. */
export interface RowIdentity {
  key: string;
  template?: string;
}
