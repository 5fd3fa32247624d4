import type { Json } from '../../../contracts/json.js';
import type { ValueProfile } from '../../../contracts/rule.js';

/** The fit of a list with no number in it where the examples listed amounts, or with all its items run into one. */
const UNLIKE = 0.1;
/** However long the examples' items were, one that is a whole sentence is not too short. */
const LONG_ITEM = 120;
const ADDRESS = /^(?:https?:\/\/|www\.)\S+$/i;

function digitShare(text: string): number {
  let digits = 0;
  for (let at = 0; at < text.length; at++) if (text.charCodeAt(at) >= 48 && text.charCodeAt(at) <= 57) digits++;
  return digits / (text.length || 1);
}

export function formOf(text: string): string {
  if (ADDRESS.test(text)) return 'www';
  return text
    .replace(/\p{L}+(?: \p{L}+)*/gu, 'a')
    .replace(/\d+(?:[.,]\d+)*/g, '9')
    .replace(/\s+/g, ' ');
}

function mean(numbers: number[]): number {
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
    forms.size === 1 && (form === 'www' || (form.includes('9') && (pages.length > 1 || !form.includes('a'))));
  return {
    length: rangeOf(measures.map(({ length }) => length)),
    digits: rangeOf(measures.map(({ digits }) => digits)),
    ...(isFormal && { form }),
    ...(texts.every((text) => !text.includes('\n')) && { oneLine: true }),
    ...(isArray && { items: rangeOf(pages.map((items) => items.length)) }),
  };
}

/** 1 within `slack` times the range, and falling steeply beyond. */
function ratioFit(value: number, [least, most]: [number, number], slack: number, floor: number): number {
  const beyond = Math.max((least + floor) / (value + floor), (value + floor) / (most + floor)) / slack;
  return beyond <= 1 ? 1 : 1 / beyond ** 2;
}

/** From 0, nothing like the examples, to 1. It is lenient, since a few examples say little of what else is usual. */
export function shapeFit(items: Json[], shape: ValueProfile | undefined): number {
  if (!shape) return 1;
  const { length, digits } = measuresOf(items);
  const [fewest, most] = shape.digits;
  const gap = Math.max(fewest - digits, digits - most);
  if (shape.amounts && items.length > 2 && !items.some((item) => /\p{N}/u.test(String(item)))) return UNLIKE;
  if (items.length === 1 && (shape.items?.[0] ?? 0) > 2 && length > 2 * Math.max(shape.length[1], LONG_ITEM))
    return UNLIKE;
  const lostDigits = digits === 0 && fewest >= 0.3;
  const digitFit = lostDigits ? 0.3 : gap > 0.55 ? 0.3 : gap > 0.35 ? 0.6 : 1;
  const texts = items.map(String);
  const formFit = shape.form === undefined || texts.every((text) => formOf(text) === shape.form) ? 1 : 0.5;
  const lineFit = shape.oneLine && texts.filter((text) => text.includes('\n')).length * 2 > texts.length ? 0.5 : 1;
  return (
    formFit *
    lineFit *
    ratioFit(length, shape.items ? [Math.min(shape.length[0], LONG_ITEM), shape.length[1]] : shape.length, 3, 8) *
    digitFit *
    (shape.items ? Math.max(0.6, ratioFit(items.length, shape.items, 4, 2)) : 1)
  );
}

/** A value of the examples' form that has a note after it, on a line or behind a bar, without that note. */
export function trimmedToForm(text: string, shape: ValueProfile | undefined): string {
  if (shape?.form === undefined || formOf(text) === shape.form) return text;
  const start = text.split(/\n| [|·•] /)[0] as string;
  return formOf(start) === shape.form ? start : text;
}
