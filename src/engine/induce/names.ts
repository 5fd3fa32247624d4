import type { Field } from '../../contracts/field.js';
import { memoize } from '../page/dom.js';
import { rememberedByText } from '../page/values/plain.js';
import { MEANINGS, type Meaning } from './vocabulary.js';

/** `recipeIngredients`, `recipe-ingredients` and "Recipe ingredients" all give "recipe ingredients". */
export function spaced(name: string): string {
  return name
    .replace(/(\p{Ll})(\p{Lu})|(\p{L})(\d)/gu, '$1$3 $2$4')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
}

/** Spaced, and with every word in the singular. */
export const stemmed = rememberedByText((name): string =>
  spaced(name).replace(/ies\b|s\b/g, (ending, at: number, text: string) =>
    at < 3 || /[s\s]/.test(text[at - 1] ?? '') ? ending : ending === 's' ? '' : 'y',
  ),
);

/** The words that only say what a field belongs to, as in `productName`. */
const OWNER = /^(?:product|item|recipe|article|post|book|job|event|page|movie|is|has) /;

export const meaningOf = memoize((field: Field): Meaning | undefined => {
  const own = stemmed(field.name);
  const named = (name: string): Meaning | undefined =>
    MEANINGS.find(({ names }) => names.some((each) => stemmed(each) === name));
  return named(own) ?? named(own.replace(OWNER, '')) ?? named(own.replace(/ name$/, ''));
});

const termsOf = memoize((field: Field): { own: string[]; akin: string[] } => {
  const own = stemmed(field.name).replace(OWNER, '');
  const { names = [], properties = [] } = meaningOf(field) ?? {};
  const akin = [
    ...names,
    ...properties.filter((path) => !path.includes('|')).map((path) => path.split('.').at(-1) as string),
  ].map(stemmed);
  return { own: own.split(' '), akin: akin.filter((term) => term.length > 2) };
});

/** From 0 to 1: how plainly a class, key or label speaks of this field. */
export function likenessOf(text: string, field: Field): number {
  const words = ` ${stemmed(text)} `;
  const has = (term: string): boolean => words.includes(term.length > 4 ? term : ` ${term} `);
  if (meaningOf(field)?.unlike?.some((word) => words.includes(` ${word} `))) return 0;
  const { own, akin } = termsOf(field);
  if (own.every(has)) return 1;
  if (akin.some(has)) return 0.8;
  return (own.filter((word) => word.length > 2 && has(word)).length / own.length) * 0.8;
}
