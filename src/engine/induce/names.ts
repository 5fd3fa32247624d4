import type { Field } from '../../contracts/field.js';
import type { Way } from '../../contracts/rule.js';
import { memoize } from '../page/dom.js';
import { rememberedByText } from '../page/values/plain.js';
import { isVocabulary } from '../read/rules/json-roots.js';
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

/** The words of a way, those nearest to the value apart from the rest. */
export function namesAround({ above, label, heading, css = above ?? '', attr, json, url, after, before, like }: Way): {
  near: string;
  far: string;
} {
  const steps =
    json?.split('.') ??
    css.replace(/\[[\w-]+[*^~$]?=|:nth-(?:last-)?of-type|:has\(> | \+ /g, '_').split(/ > | (?=[.#[\w]\S*$)/);
  const last = steps.at(-1) === 'name' || steps.at(-1) === 'value' ? steps.slice(-2) : steps.slice(-1);
  const marks = [label, heading, attr?.startsWith('data-') && attr, url, after, before, like].filter(Boolean);
  return {
    near: [...marks, ...last, css === 'h1' || css.endsWith(' h1') ? 'heading' : ''].join(' '),
    far: steps.join(' '),
  };
}

/** From 0 to 1: how plainly a way speaks of the field. */
export function nameOf(way: Way, { field }: { field: Field }): number {
  if (isVocabulary(way.from) && meaningOf(field)?.properties?.length) return propertyFit(way.json ?? '', field);
  const { near, far } = namesAround(way);
  return Math.max(likenessOf(near, field), 0.7 * likenessOf(far, field));
}

/** schema.org says exactly where a known field is: `isPartOf.headline` is the title of something else. */
function propertyFit(path: string, field: Field): number {
  const known = meaningOf(field)?.properties?.some((property) =>
    `${path.replace(/\.\d+/g, '')}.`.startsWith(`${property}.`),
  );
  return known ? 1 : (path.includes('.') ? 0.3 : 0.8) * likenessOf(path, field);
}
