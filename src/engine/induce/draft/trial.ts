import { jsonSchemaOf } from '../../../contracts/field.js';
import type { Draft } from '../../../contracts/learning.js';
import type { SourcePlan } from './plan.js';

/** A plan as a JSON Schema and examples, so that it can be tried on other pages before anything is saved. */
export function trialOf({ fields, list, record }: SourcePlan): Draft['trial'] {
  if (!list)
    return {
      schema: jsonSchemaOf(fields, 'object'),
      examples: record ? [{ url: record.url, data: record.values }] : [],
    };
  const inRows = fields.filter(({ name }) => list.items.some((item) => name in item));
  return {
    schema: { type: 'array', items: jsonSchemaOf(inRows, 'object') },
    examples: [{ url: list.url, data: list.items }],
  };
}
