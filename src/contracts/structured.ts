import type { Warning } from './failure.js';
import type { Money } from './field.js';
import type { JsonObject } from './json.js';
import type { Snapshot } from './snapshot.js';

/** Items of every syntax have the shape of JSON-LD: `@type`, `@id`, and properties that are arrays when repeated. */
export type Metadata = {
  jsonLd: JsonObject[];
  microdata: JsonObject[];
  rdfa: JsonObject[];
  openGraph: JsonObject;
  meta: JsonObject;
};

export interface Table {
  caption: string | null;
  /** One for each column, or none if the table has no header. Stacked headers are joined with " / ". */
  headers: string[];
  rows: string[][];
  /** Columns past the size limit were left out. */
  truncated: boolean;
}

export const AVAILABILITIES = ['IN_STOCK', 'OUT_OF_STOCK', 'UNKNOWN'] as const;
export type Availability = (typeof AVAILABILITIES)[number];

/** What a product is, as against the terms on which it is sold. */
export interface ProductDescription {
  name: string | null;
  description: string | null;
  brand: string | null;
  gtin: string | null;
  mpn: string | null;
  images: string[];
  /** Out of 5, whatever the shop's own scale. */
  rating: number | null;
  reviewCount: number | null;
}

/** One size or colour of a product, as its structured data states it. */
export interface Variant extends Pick<Product, 'name' | 'price' | 'listPrice' | 'sku' | 'availability'> {
  url: string | null;
}

export interface Product extends ProductDescription {
  /** What a buyer pays now. */
  price: Money | null;
  /** The higher price that is struck through or recommended. */
  listPrice: Money | null;
  sku: string | null;
  availability: Availability;
  variants: Variant[];
  /** Where the structured data and the visible page disagree. */
  warnings: Warning[];
}

export interface Article {
  title: string | null;
  description: string | null;
  authors: string[];
  /** ISO 8601, no more exact than the page: a day, a time with no zone, or an instant. */
  publishedAt: string | null;
  modifiedAt: string | null;
  /** A BCP 47 tag. */
  language: string | null;
  siteName: string | null;
  image: string | null;
  /** Where the structured data and the visible page disagree. */
  warnings: Warning[];
}

/** What any page holds as typed data. */
export interface StructuredViews {
  metadata(snapshot: Snapshot): Promise<Metadata>;
  tables(snapshot: Snapshot): Promise<Table[]>;
  product(snapshot: Snapshot): Promise<Product | null>;
  article(snapshot: Snapshot): Promise<Article | null>;
}
