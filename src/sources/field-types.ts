import type { z } from 'zod';
import { Money } from '../contracts/field.js';
import { Upload } from '../contracts/file.js';
import { markedSchema } from '../contracts/zod-fields.js';

/** A price as the page writes it, a bare amount, or its parts. */
export type MoneyInput =
  string | number | { amount: string | number; currency?: string | null; symbol?: string | null };

/** A price: an exact amount, an ISO currency code when that is settled, and the symbol as written. */
export function money(): z.ZodType<Money, MoneyInput> {
  return markedSchema({ kind: 'money' }, (value) => Money.safeParse(value).success);
}

/** A key, an address, or the linked record with the fields that are already known. */
export type LinkInput = string | number | Record<string, unknown>;

/** Another entity: `link('Author')` in this source, `link('github.Repo')` in another. */
export function link(entity: string): z.ZodType<string | number, LinkInput> {
  return markedSchema({ kind: 'link', entity }, (value) => value !== null && value !== undefined);
}

/** A file. A page gives its address, and it is fetched when more is selected. As an action's input it is an Upload. */
export function file(): z.ZodType<string | Upload, string | Upload> {
  return markedSchema(
    { kind: 'url', file: true },
    (value) => typeof value === 'string' || Upload.safeParse(value).success,
  );
}
