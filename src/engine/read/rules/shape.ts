import type { Json } from '../../../contracts/json.js';
import type { Shape } from '../../../contracts/rule.js';

function digitShare(text: string): number {
  return text.replace(/\D/g, '').length / (text.length || 1);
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
export function shapeOf(pages: Json[][], isArray: boolean): Shape {
  const measures = pages.map(measuresOf);
  return {
    length: rangeOf(measures.map(({ length }) => length)),
    digits: rangeOf(measures.map(({ digits }) => digits)),
    ...(isArray && { items: rangeOf(pages.map((items) => items.length)) }),
  };
}

/** 1 within `slack` times the range, and falling steeply beyond. */
function ratioFit(value: number, [least, most]: [number, number], slack: number, floor: number): number {
  const beyond = Math.max((least + floor) / (value + floor), (value + floor) / (most + floor)) / slack;
  return beyond <= 1 ? 1 : 1 / beyond ** 2;
}

/** From 0, nothing like the examples, to 1. It is lenient, since a few examples say little of what else is usual. */
export function shapeFit(items: Json[], shape: Shape | undefined): number {
  if (!shape) return 1;
  const { length, digits } = measuresOf(items);
  const [fewest, most] = shape.digits;
  const gap = Math.max(fewest - digits, digits - most);
  const lostDigits = digits === 0 && fewest >= 0.3;
  const digitFit = lostDigits ? 0.3 : gap > 0.55 ? 0.3 : gap > 0.35 ? 0.6 : 1;
  return (
    ratioFit(length, shape.length, 3, 8) * digitFit * (shape.items ? ratioFit(items.length, shape.items, 4, 2) : 1)
  );
}
