import type { Way } from '../../contracts/rule.js';
import { toSelector } from '../../contracts/selector.js';
import { meaningOf, spaced, stemmed } from './names.js';
import type { Subject } from './wanted.js';

const MOST_LABELS = 5;

/** Where a field of this name and type usually is, on any page. */
export function guessesFor(subject: Subject): Way[] {
  const { field, isArray, type } = subject;
  const meaning = meaningOf(field);
  const camel = spaced(field.name).replace(/ (.)/g, (_, letter: string) => letter.toUpperCase());
  const isCount = type.kind === 'int' || type.kind === 'number';
  const properties = meaning?.properties?.length
    ? meaning.properties.filter((path) => isCount || !path.includes('|'))
    : [camel];
  const words = [spaced(field.name), ...(meaning?.names ?? []).filter((name) => stemmed(name) !== stemmed(field.name))];

  const typed = (from: string): Way[] => properties.map((json) => ({ from, json, ...measureFor(json, subject) }));
  const metas = (meaning?.metas ?? []).map((name) => ({
    css: `meta[name="${name}" i], meta[property="${name}"]`,
    attr: 'content',
    ...(isArray && { split: ',' }),
  }));
  const isText = type.kind === 'string';
  const isList = isArray && isText && !meaning?.prose && !meaning?.people && !meaning?.metas?.length;
  const stem = stemmed(field.name);
  const guesses: Way[] = [
    ...typed('json-ld:*'),
    ...typed('microdata:*'),
    ...properties
      .filter((name) => /^\w{8,}$/.test(name))
      .map((name) => ({ css: `[itemprop="${name}"]:not(meta)`, ...timeUnitOf(subject) })),
    ...metas,
    ...(meaning?.elements ?? []).map(toSelector),
    ...(meaning?.prose && isText && isArray ? [{ prose: true as const }] : []),
    ...(isList
      ? underHeading(meaning?.headings ?? [...new Set(words.map(stemmed))], meaning?.headings !== undefined)
      : []),
    ...(isCount && meaning?.parts ? addedUp(meaning.parts, subject) : []),
    ...(isList || meaning?.prose
      ? []
      : words.slice(0, MOST_LABELS).map((label) => ({ label, ...labelledPart(subject) }))),
    ...(/^[a-z]+$/.test(stem) && !meaning?.prose ? [namedClass(stem, isList, subject)] : []),
  ];
  return isArray && meaning?.people ? guesses.map(({ split, ...way }) => ({ ...way, items: 'people' })) : guesses;
}

function underHeading(words: string[], isKnown: boolean): Way[] {
  return (isKnown ? ['li', 'p'] : ['li']).map((css) => ({ heading: words.join('|'), css }));
}

function addedUp(parts: string[], subject: Subject): Way[] {
  const reading: Way = { as: 'minutes', ...timeUnitOf(subject), sum: true };
  const classOf = (part: string): string => part.replace(/(\w+) ?/g, '[class*="$1" i]');
  return [{ label: parts.join('|') }, { css: parts.map(classOf).join(', ') }].map((way) => ({ ...way, ...reading }));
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
