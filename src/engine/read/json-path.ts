import { isObject, type Json } from '../../contracts/json.js';

/** The values at a path such as `offers.price`, `items[0].id` or `prices.*`. A name applies to each item of an array. */
export function valuesAt(json: Json, path: string): Json[] {
  const steps = path
    .replace(/^\$/, '')
    .split(/[.[\]]+/)
    .filter(Boolean);
  return steps.reduce<Json[]>((values, step) => values.flatMap((value) => stepInto(value, step)), [json]);
}

function stepInto(value: Json, step: string): Json[] {
  if (Array.isArray(value)) {
    if (step === '*') return value;
    return /^\d+$/.test(step)
      ? value.slice(Number(step), Number(step) + 1)
      : value.flatMap((item) => stepInto(item, step));
  }
  if (!isObject(value)) return [];
  if (step === '*') return Object.values(value);
  return Object.hasOwn(value, step) ? [value[step] as Json] : [];
}
