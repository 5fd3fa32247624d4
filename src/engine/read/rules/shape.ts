import type { Json } from '../../../contracts/json.js';
import type { ValueProfile } from '../../../contracts/rule.js';
import type { Features } from '../../judge/forest.js';

/** However long the examples' items were, one that is a whole sentence is not too short. */
const LONG_ITEM = 120;
const ADDRESS = /^(?:https?:\/\/|www\.)\S+$/i;

const MAIL = /^[^\s@]+@[^\s@.]+\.[^\s@]+$/;

function digitShare(text: string): number {
  let digits = 0;
  for (let at = 0; at < text.length; at++) if (text.charCodeAt(at) >= 48 && text.charCodeAt(at) <= 57) digits++;
  return digits / (text.length || 1);
}

export function formOf(text: string): string {
  if (ADDRESS.test(text)) return 'www';
  if (MAIL.test(text)) return '@';
  return text
    .replace(/\p{L}+(?: \p{L}+)*/gu, 'a')
    .replace(/\d+(?:[.,]\d+)*/g, '9')
    .replace(/\s+/g, ' ');
}

export function mean(numbers: number[]): number {
  return numbers.reduce((sum, number) => sum + number, 0) / (numbers.length || 1);
}

function measuresOf(items: Json[]): { length: number; digits: number } {
  const texts = items.map(String);
  return { length: Math.round(mean(texts.map((text) => text.length))), digits: mean(texts.map(digitShare)) };
}

function rangeOf(numbers: number[]): [number, number] {
  const round = (number: number): number => Math.round(number * 100) / 100;
  return [round(Math.min(...numbers)), round(Math.max(...numbers))];
}

/** The shape of some pages' texts. Each page gives one, or the items of an array. */
export function shapeOf(pages: Json[][], isArray: boolean): ValueProfile {
  const measures = pages.map(measuresOf);
  const texts = pages.flat().map(String);
  const forms = new Set(texts.map(formOf));
  const [form = ''] = forms;
  const isFormal =
    forms.size === 1 &&
    (form === 'www' || form === '@' || (form.includes('9') && (pages.length > 1 || !form.includes('a'))));
  return {
    length: rangeOf(measures.map(({ length }) => length)),
    digits: rangeOf(measures.map(({ digits }) => digits)),
    ...(isFormal && { form }),
    ...(texts.every((text) => !text.includes('\n')) && { oneLine: true }),
    ...(isArray && { items: rangeOf(pages.map((items) => items.length)) }),
  };
}

/** How far a value lies below a range and above it, in powers of e. */
function beyond(value: number, [least, most]: [number, number], floor: number): [number, number] {
  return [(least + floor) / (value + floor), (value + floor) / (most + floor)].map((ratio) =>
    Math.max(0, Math.log(ratio)),
  ) as [number, number];
}

/** How a value, or an array's items, differ from the examples'. */
export function shapeFeatures(items: Json[], shape: ValueProfile | undefined): Features {
  if (!shape) return {};
  const { length, digits } = measuresOf(items);
  const texts = items.map(String);
  const [fewest, most] = shape.digits;
  const [shorter, longer] = beyond(length, [Math.min(shape.length[0], LONG_ITEM), shape.length[1]], 8);
  const [fewer, more] = shape.items ? beyond(items.length, shape.items, 2) : [];
  const hasForm = shape.form !== undefined && texts.every((text) => formOf(text) === shape.form);
  return {
    shorter,
    longer,
    fewer,
    more,
    digitGap: Math.max(0, fewest - digits, digits - most),
    lostDigits: digits === 0 && fewest > 0,
    lostLetters: most < 0.5 && !texts.some((text) => /\p{L}/u.test(text)) && shape.length[1] > 0,
    lostAmounts: shape.amounts && !texts.some((text) => /\p{N}/u.test(text)),
    sameForm: hasForm && Math.log1p(shape.form?.length ?? 0),
    otherForm: shape.form !== undefined && !hasForm,
    moreLines: shape.oneLine && mean(texts.map((text) => Number(text.includes('\n')))),
    likeLabel: mean(texts.map((text) => Number(/[:：]$/.test(text)))),
  };
}

/** It has plainly another build than the examples' values. */
export function isMisshapen(items: Json[], shape: ValueProfile | undefined): boolean {
  const { otherForm, lostDigits, lostAmounts, moreLines } = shapeFeatures(items, shape);
  return Boolean(otherForm || lostDigits || lostAmounts || moreLines);
}

/** A value of the examples' form that has a note after it, on a line or behind a bar, without that note. */
export function trimmedToForm(text: string, shape: ValueProfile | undefined): string {
  if (shape?.form === undefined || formOf(text) === shape.form) return text;
  const start = text.split(/\n| [|·•] /)[0] as string;
  return formOf(start) === shape.form ? start : text;
}
