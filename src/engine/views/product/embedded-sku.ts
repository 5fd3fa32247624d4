import { isObject, type Json, type JsonObject } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { embeddedJson } from '../../page/embedded/index.js';
import { likeness } from '../../page/metadata/headline.js';

const NAME_KEY = /^(?:product_?|item_?|display_?)?(?:name|title)$/i;
const SKU_KEY = /^(?:product_?)?sku(?:_?(?:id|code|number))?$|^(?:article|item)_?(?:number|no|code)$/i;

/** The SKU in a script's record of the product with this name, if all such records agree on it. */
export function embeddedSku(snapshot: Snapshot, name: string): string | undefined {
  const codes = new Set<string>();
  const waiting: Json[] = embeddedJson(snapshot).map(({ value }) => value);
  for (let value = waiting.pop(); value !== undefined; value = waiting.pop()) {
    if (typeof value !== 'object' || value === null) continue;
    for (const inner of Object.values(value)) if (typeof inner === 'object') waiting.push(inner);
    const code = isObject(value) ? textUnder(value, SKU_KEY) : undefined;
    if (code && likeness(textUnder(value as JsonObject, NAME_KEY) ?? '', name) > 0.9) codes.add(code);
  }
  return codes.size === 1 ? [...codes][0] : undefined;
}

function textUnder(record: JsonObject, key: RegExp): string | undefined {
  const value = record[Object.keys(record).find((name) => key.test(name)) ?? ''];
  return typeof value === 'string' || typeof value === 'number' ? String(value) : undefined;
}
