import type { Way } from '../../contracts/rule.js';
import { toSelector } from '../../contracts/selector.js';
import type { Proposal } from './element-ways.js';
import { meaningOf, spaced, stemmed } from './names.js';
import type { Subject } from './wanted.js';

const WEIGHT = {
  property: 1.6,
  microdata: 1.2,
  itemprop: 0.8,
  label: 1.25,
  meta: 0.7,
  element: 1,
  prose: 1.8,
  knownHeading: 1,
  heading: 0.7,
  parts: 1,
  className: 0.4,
} as const;
/** What is left of the weight for each step down a list of alternatives. */
const FALLBACK = 0.8;
const MOST_LABELS = 5;

/** Where a field of this name and type usually is, on any page. */
export function guessesFor(subject: Subject): Proposal[] {
  const { field, isArray, type } = subject;
  const meaning = meaningOf(field);
  const camel = spaced(field.name).replace(/ (.)/g, (_, letter: string) => letter.toUpperCase());
  const isCount = type.kind === 'int' || type.kind === 'number';
  const properties = meaning?.properties?.length
    ? meaning.properties.filter((path) => isCount || !path.includes('|'))
    : [camel];
  const words = [spaced(field.name), ...(meaning?.names ?? []).filter((name) => stemmed(name) !== stemmed(field.name))];
  const graded = (ways: Way[], weight: number): Proposal[] =>
    ways.map((way, index) => ({ way, weight: weight * FALLBACK ** Math.min(index, 3) }));
  const typed = (from: string): Way[] => properties.map((json) => ({ from, json, ...measureFor(json, subject) }));
  const metas = (meaning?.metas ?? []).map((name) => ({
    css: `meta[name="${name}" i], meta[property="${name}"]`,
    attr: 'content',
    ...(isArray && { split: ',' }),
  }));
  const isText = type.kind === 'string';
  const isList = isArray && isText && !meaning?.prose && !meaning?.people && !meaning?.metas?.length;
  // Structured data seldom keeps the breaks between paragraphs.
  const flattened = meaning?.prose && isArray ? 0.4 : 1;
  const stem = stemmed(field.name);
  const guesses = [
    ...graded(typed('json-ld:*'), WEIGHT.property * flattened),
    ...graded(typed('microdata:*'), WEIGHT.microdata * flattened),
    ...graded(
      properties
        .filter((name) => /^\w{8,}$/.test(name))
        .map((name) => ({ css: `[itemprop="${name}"]:not(meta)`, ...timeUnitOf(subject) })),
      WEIGHT.itemprop * flattened,
    ),
    ...(meaning?.people ? metas.map((way) => ({ way, weight: WEIGHT.element })) : graded(metas, WEIGHT.meta)),
    ...(meaning?.elements ?? []).map((css) => ({ way: toSelector(css), weight: WEIGHT.element })),
    ...(meaning?.prose && isText && isArray ? [{ way: { prose: true as const }, weight: WEIGHT.prose }] : []),
    ...(isList
      ? underHeading(meaning?.headings ?? [...new Set(words.map(stemmed))], meaning?.headings !== undefined)
      : []),
    ...(isCount && meaning?.parts ? addedUp(meaning.parts, subject) : []),
    ...(isList || meaning?.prose
      ? []
      : words.slice(0, MOST_LABELS).map((label, index) => ({
          way: { label, ...labelledPart(subject) },
          weight: WEIGHT.label * (index ? FALLBACK : 1),
        }))),
    ...(/^[a-z]+$/.test(stem) && !meaning?.prose
      ? [{ way: namedClass(stem, isList, subject), weight: WEIGHT.className }]
      : []),
  ];
  const asPeople = ({ way: { split, ...way }, weight }: Proposal): Proposal => ({
    way: { ...way, items: 'people' },
    weight,
  });
  return isArray && meaning?.people ? guesses.map(asPeople) : guesses;
}

function underHeading(words: string[], isKnown: boolean): Proposal[] {
  const heading = words.join('|');
  const items = { way: { heading, css: 'li' }, weight: isKnown ? WEIGHT.knownHeading : WEIGHT.heading };
  return isKnown ? [items, { way: { heading, css: 'p' }, weight: WEIGHT.heading }] : [items];
}

function addedUp(parts: string[], subject: Subject): Proposal[] {
  const reading: Way = { as: 'minutes', ...timeUnitOf(subject), sum: true };
  const classOf = (part: string): string => part.replace(/(\w+) ?/g, '[class*="$1" i]');
  return [{ label: parts.join('|') }, { css: parts.map(classOf).join(', ') }].map((way) => ({
    way: { ...way, ...reading },
    weight: WEIGHT.parts,
  }));
}

function timeUnitOf({ field, type }: Subject): Way {
  if (type.kind !== 'int' && type.kind !== 'number') return {};
  const unit = /\b(second|minute|hour)/.exec(`${spaced(field.name)} ${field.description?.toLowerCase()}`)?.[1];
  return unit ? { as: `${unit}s` as 'minutes' } : {};
}

function measureFor(property: string, subject: Subject): Way {
  if (/Instructions$|^step$/.test(property))
    return subject.isArray ? { as: 'steps', split: '\n', items: 'bullets' } : {};
  if (/^(?:articleBody|text)$/.test(property) && subject.isArray) return { split: '\n' };
  if (property === 'keywords' && subject.isArray) return { split: ',' };
  if (subject.type.kind !== 'int' && subject.type.kind !== 'number') return {};
  if (/Time$|^duration$|^timeRequired$/.test(property))
    return { as: 'minutes', ...timeUnitOf(subject), ...(property.includes('|') && { sum: true }) };
  return /yield$/i.test(property) ? { as: 'number' } : {};
}

function labelledPart(subject: Subject): Way {
  if (subject.type.kind === 'url' || subject.type.kind === 'link') return { css: 'a', attr: 'href' };
  return subject.isArray ? { split: ',' } : timeUnitOf(subject);
}

function namedClass(stem: string, isList: boolean, subject: Subject): Way {
  const holder = `[class*="${stem}" i]`;
  if (isList) return { css: `${holder} li` };
  if (subject.type.kind === 'url' || subject.type.kind === 'link')
    return { css: `${holder} a, a${holder}`, attr: 'href' };
  return { css: `${holder}:not(:has(${holder}))`, ...timeUnitOf(subject) };
}
