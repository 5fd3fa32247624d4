import type { Json } from '../../contracts/json.js';
import { contextOf } from '../page/context.js';
import { isFrame, isHidden, lineOf, parentOf } from '../page/text.js';
import { parseValue } from '../page/values/index.js';
import { pricesIn } from '../page/values/money.js';
import { valueKey } from '../read/rules/keys.js';
import { fromElement } from '../read/rules/pieces.js';
import { isRow, type Scope } from '../read/rules/scope.js';
import { formOf } from '../read/rules/shape.js';
import { shownIn } from './inventory.js';
import { meaningOf } from './names.js';
import type { Subject } from './wanted.js';

const LONGEST = 60;

/** The only value in a scope that could be this field's, by its type: its one standing price, or its one date. */
export function soleValue(subject: Subject, former: Json, scope: Scope): Json | undefined {
  const holders = new Set(
    shownIn(scope).nodes.flatMap(({ node }) => (/\d/.test(node.data) ? (parentOf(node) ?? []) : [])),
  );
  const texts = [...holders]
    .filter((holder) => !lineOf(holder).some((at) => isHidden(at) || (!isRow(scope) && isFrame(at))))
    .flatMap((holder) => fromElement(holder, {}, scope))
    .flatMap(({ raw, struck }) => (struck || String(raw).length > LONGEST ? [] : String(raw)));
  const values = texts.flatMap((text) => valuesLike(former, text, subject, scope));
  return new Set(values.map((value) => valueKey(value, subject.type))).size === 1 ? values[0] : undefined;
}

function valuesLike(former: Json, text: string, { type, field, settings }: Subject, scope: Scope): Json[] {
  const context = contextOf(scope.snapshot, settings);
  if (type.kind === 'money') return pricesIn(text, context);
  if (type.kind === 'string')
    return /\d/.test(String(former)) && /[^9a ]/.test(formOf(text)) && formOf(text) === formOf(String(former))
      ? [text]
      : [];
  if (type.kind === 'number' || type.kind === 'int') {
    return meaningOf(field)?.names.includes('price') ? pricesIn(text, context).map(({ amount }) => Number(amount)) : [];
  }
  const parsed = type.kind === 'date' || type.kind === 'datetime' ? parseValue(text, type, context) : undefined;
  return parsed?.state === 'found' ? [parsed.value] : [];
}
