// What the judge is told of a way by itself: what it goes by, how it cuts, and what it is called.

import type { Way } from '../../../contracts/rule.js';
import type { Features } from '../../judge/forest.js';
import { isPath } from '../../read/rules/ballots.js';
import { isVocabulary } from '../../read/rules/json-roots.js';
import { likenessOf, meaningOf, nameOf, namesAround, stemmed } from '../names.js';
import type { Subject } from '../wanted.js';

const WORD = /[\p{L}\p{N}]/u;
/** These hold a value as it is; any other attribute only happens to. */
const VALUE_ATTRIBUTE = /^(?:content|datetime|value|href|src|data-.*)$/;

export function wayFeatures(way: Way, subject: Subject): Features {
  return Object.assign(routeFeatures(way), cutFeatures(way), nameFeatures(way, subject));
}

function routeFeatures(way: Way): Features {
  const { above, label, heading, prose, css = '', outline, attr, text, from, json, url, node } = way;
  const steps = json?.split(/(?<!\\)\./) ?? [];
  const isMeta = /^meta|^link/.test(css) || attr === 'content';
  return {
    jsonLd: from?.startsWith('json-ld:'),
    microdata: from?.startsWith('microdata:'),
    script: from !== undefined && !isVocabulary(from),
    reply: from === undefined && json !== undefined,
    keys: Math.log1p(steps.length),
    anyKey: json?.includes('*'),
    numberedItem: steps.some((step) => /^\d+$/.test(step)),
    namedItem: json?.includes('='),
    pairValue: /\.(?:values?|val|content|data)$/.test(json ?? '') && !json?.includes('='),
    address: url !== undefined,
    above: above !== undefined,
    label: label !== undefined,
    labelWithDigits: /\d/.test(label ?? ''),
    labelLength: Math.log1p(label?.length ?? 0),
    withinLabel: label !== undefined && css !== '',
    heading: heading !== undefined,
    prose,
    outline: outline !== undefined,
    wholeRow: (above ?? label ?? heading ?? prose ?? way.css ?? json ?? url) === undefined,
    node: node !== undefined,
    steps: Math.log1p(css.split(/ > | /).length - 1),
    counts: Math.log1p(css.split(':nth-').length - 1),
    countsFromEnd: css.includes(':nth-last'),
    path: isPath(way),
    marked: /:has\(| \+ /.test(css),
    narrowed: css.includes(':not('),
    union: css.includes(', ') && !isMeta,
    h1: /(?:^| )h1$/.test(css),
    meta: isMeta,
    valueAttribute: !isMeta && VALUE_ATTRIBUTE.test(attr ?? ''),
    otherAttribute: attr !== undefined && !VALUE_ATTRIBUTE.test(attr),
    ownText: text === 'own',
    stretch: text === 'stretches',
    state: text === 'state',
    without: way.without !== undefined,
    since: way.since !== undefined,
    until: way.until !== undefined,
  };
}

function cutFeatures({
  after,
  before,
  afterNth = 0,
  beforeNth = 0,
  like,
  split,
  nth,
  items,
  as,
  sum,
  none,
}: Way): Features {
  const kindOf = (mark: string): string =>
    /\d/.test(mark)
      ? 'figures'
      : /\p{L}[:：]\s*$/u.test(mark)
        ? 'label'
        : WORD.test(mark)
          ? 'word'
          : mark === '\n'
            ? 'line'
            : mark.trim()
              ? 'sign'
              : 'space';
  return {
    cuts: [after, before, like, nth === undefined ? undefined : split].filter((part) => part !== undefined).length,
    ...(after !== undefined && { [`after ${kindOf(after)}`]: true }),
    ...(before !== undefined && { [`before ${kindOf(before)}`]: true }),
    ...(split !== undefined && { [`split ${kindOf(split)}`]: true }),
    markLength: Math.log1p((after?.length ?? 0) + (before?.length ?? 0)),
    afterLast: afterNth === -1,
    beforeLast: beforeNth === -1,
    countedMarks: [afterNth, beforeNth].filter((place) => place > 0 || place < -1).length,
    pattern: like !== undefined && !like.endsWith('**'),
    opening: like?.endsWith('**'),
    first: nth === 0,
    last: nth === -1,
    nth: nth !== undefined && nth !== 0 && nth !== -1,
    people: items === 'people',
    bullets: items === 'bullets',
    time: isTime({ as }),
    ...(as && !isTime({ as }) && { [`as ${as}`]: true }),
    sum,
    none: none !== undefined,
  };
}

export function isTime({ as }: Way): boolean {
  return as === 'seconds' || as === 'minutes' || as === 'hours';
}

function nameFeatures(way: Way, subject: Subject): Features {
  const { field, others, type, isArray } = subject;
  const [{ near }, meaning] = [namesAround(way), meaningOf(field)];
  const name = nameOf(way, subject);
  const property = isVocabulary(way.from)
    ? meaning?.properties?.findIndex((each) => `${way.json}.`.startsWith(`${each}.`))
    : undefined;
  return {
    name,
    ownName: likenessOf(near, field) === 1,
    otherName: name < 0.5 && others.some((other) => likenessOf(near, other) === 1),
    unlikeName: meaning?.unlike?.some((word) => ` ${stemmed(near)} `.includes(` ${word} `)),
    firstProperty: property === 0,
    laterProperty: (property ?? 0) > 0,
    otherProperty: property === -1,
    typed: type.kind !== 'string',
    isArray,

    optionalFromEnd: field.optional && (way.nth === -1 || way.afterNth === -1 || way.css?.includes(':nth-last')),
    ofPeople: isArray && meaning?.people && way.items !== 'people',
    flattenedProse: isArray && meaning?.prose && way.json !== undefined,
  };
}
