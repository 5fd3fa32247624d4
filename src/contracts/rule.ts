import { z } from 'zod';
import { filterEntries } from './json.js';

/** One learned way to a field's value. The parts apply in this order, and each may be left out. */
export const Locator = z.strictObject({
  /** In a row of several sibling elements, which one. */
  node: z.int().nonnegative().optional(),
  /** The nearest such element before the row that gives a value, as a heading does for the rows under it. */
  above: z.string().optional(),
  /** The value beside or under this text. */
  label: z.string().optional(),
  /** What follows the heading that has this word, or one of these `a|b`, up to the next heading. */
  heading: z.string().optional(),
  /** The paragraphs of the page's main text. */
  prose: z.literal(true).optional(),
  /** Elements within what is found so far, or else within the page or the row. */
  css: z.string().optional(),
  /** Only those whose tags and numbers of classes, from the outside in, are these. */
  outline: z.string().optional(),
  /** An attribute in place of the text. */
  attr: z.string().optional(),
  /**
   * In place of all the text: the text outside child elements, each stretch of it as a match of its own, or what is
   * chosen, ticked or typed in a control.
   */
  text: z.enum(['own', 'stretches', 'state']).optional(),
  /** The text around, after or before the child that this CSS matches. */
  without: z.string().optional(),
  since: z.string().optional(),
  until: z.string().optional(),
  /** Embedded JSON: `json-ld:Type`, `microdata:Type` or a script's name. Left out, `json` reads the reply or row. */
  from: z.string().optional(),
  /** A dotted path. Arrays are passed through; `*` is any key, `**` any depth, `a|b` both, `key=value` a filter. */
  json: z.string().optional(),
  /** Part of the page's address: `path` is its segments, `?name` a parameter. */
  url: z.string().optional(),
  /** Each piece between these separators is a match of its own. */
  split: z.string().min(1).optional(),
  /** An array's items: without their bullets and numbers, or as the people that a byline names. */
  items: z.enum(['bullets', 'people']).optional(),
  /** Which match: 0 is the first, -1 the last. */
  nth: z.int().optional(),
  /** The text after this. */
  after: z.string().min(1).optional(),
  /** The text before this. */
  before: z.string().min(1).optional(),
  /** Which `after` or `before`, where it is not the first: 1 is the second, -1 the last. */
  afterNth: z.int().optional(),
  beforeNth: z.int().optional(),
  /** The text that is built like this: `9` is a number, `999` that many digits, `*` a word and `**` any text. `…` at an end is text to leave out. */
  like: z.string().min(1).optional(),
  /** With the colon after its label, as the examples had it. */
  colon: z.literal(true).optional(),
  /** How the text is read before its type is: `present` and `missing` say whether anything matched. */
  as: z
    .enum(['number', 'cents', 'seconds', 'minutes', 'hours', 'html', 'steps', 'present', 'missing', 'sign'])
    .optional(),
  /** With `as: 'sign'`, the text or the `<icon>` that the examples showed for each answer. An empty one is a blank. */
  yes: z.string().optional(),
  no: z.string().optional(),
  /** The matches are the parts of one length of time, and are added up. */
  sum: z.literal(true).optional(),
  /** Settles `03/05/2024` or `1.249` as the examples did, where the page's own language does not. */
  locale: z.string().optional(),
  /** What stood in its place where an example had no value, such as "Price on request". */
  none: z.string().optional(),
  /** Its value stands among related items, where any other locator's is doubted. */
  aside: z.literal(true).optional(),
  /** It gave an example's list only nearly, or another value, so it is not enough alone on the examples' template. */
  rough: z.literal(true).optional(),
  /** A rough one gave every example's whole list, and always these items besides, each told by the classes around it. */
  extra: z.array(z.string()).optional(),
  /** The chance that a value which it gives is right, and that it gives one where there is one. */
  precision: z.number().min(0).max(1).optional(),
  recall: z.number().min(0).max(1).optional(),
  /** The chance that it is the right one, where locators that fit the examples differ. */
  contested: z.number().min(0).max(1).optional(),
  /** In a recipe of version 1, in place of those three: its say beside the rule's other locators. */
  weight: z.number().positive().optional(),
  /** It gives the examples as the best locator does, and other values on other pages, so it is asked on every read. */
  rival: z.literal(true).optional(),
  /** Nothing but its place tells this rival from the best locator, so neither is believed against the other. */
  tied: z.literal(true).optional(),
  /** No example bore it out. It is asked only when the others do not settle the value. */
  standby: z.literal(true).optional(),
});
export type Locator = z.infer<typeof Locator>;
/** A locator before it has been judged. */
export type Way = Omit<Locator, 'precision' | 'recall' | 'contested' | 'weight' | 'rival' | 'tied' | 'standby'>;

const Range = z.tuple([z.number(), z.number()]);

/** What the examples' values looked like. A value that is far from it is doubted. */
export const ValueProfile = z.strictObject({
  /** Characters in a value, or in an array's items. */
  length: Range,
  /** The share of them that are digits. */
  digits: Range,
  /** How all of them were built, with `9` for a number and `a` for words: `$9`, `(9) 9-9`. */
  form: z.string().optional(),
  /** None of them had a line break. */
  oneLine: z.literal(true).optional(),
  /** An array's items were mostly amounts of things, with no subheadings among them. */
  amounts: z.literal(true).optional(),
  /** One of them was the site's name, or ended in it. */
  namesSite: z.literal(true).optional(),
  /** Items in an array. */
  items: Range.optional(),
});
export type ValueProfile = z.infer<typeof ValueProfile>;

const Locators = z.strictObject({
  /** The best first, then its witnesses. */
  locators: z.array(Locator).min(1),
  shape: ValueProfile.optional(),
  /** The value is one that the page strikes through, as a former price is. */
  struck: z.literal(true).optional(),
  /** The word after each example's number, such as `g`. A number before another word is not believed. */
  unit: z.string().optional(),
  /** The currency or percent sign by each example's plain number. A number with another is not believed. */
  symbol: z.string().optional(),
  /** The label in the text of each example's number or date, as in "Opens: 3 May". One after another label is not believed. */
  prefix: z.string().optional(),
  /** The scale of each example's score, such as `/5`. A score on another is not believed. */
  scale: z.string().optional(),
  /** No example's number was a rate, a saving, a debit, a percentage or amid words. One that is will not be believed. */
  unqualified: z.literal(true).optional(),
  /** An example's element had hidden text or an icon's name in it, so these are not left out. */
  hiddenToo: z.literal(true).optional(),
  /** No other price stood beside the examples'. */
  alone: z.literal(true).optional(),
  /** An example had no value, and the locators rightly matched nothing on it. */
  seenAbsent: z.literal(true).optional(),
  /** The labels of the values around it, which are not its own. */
  neighbours: z.array(z.string()).optional(),
  /** The forms of the unlabelled values beside it, which move into its place when it is missing. */
  beside: z.array(z.string()).optional(),
  /** CSS for the elements beside its own, which do so too. */
  unlike: z.array(z.string()).optional(),
  /** What each example's link said, such as "PDF". A link that is found by counting and says something else is doubted. */
  caption: z.string().optional(),
  /** How many bare elements of one tag it stood among, with some after it. Among fewer, it may be the one missing. */
  among: z.int().positive().optional(),
});

/** An example that the rule does not give. Both texts are digests. */
const Exception = z.strictObject({
  /** All the text of its row or page. For as long as that stays, so does `value`. */
  text: z.string(),
  /** Left out when the example's value is not on its page. */
  value: z.json().optional(),
  /** What the rule reads there instead, which is not believed anywhere. */
  reads: z.string().optional(),
});
export type Exception = z.infer<typeof Exception>;

/** A value, or an array of values, that locators speak for. */
export const VotedRule = Locators.extend({
  /** Another place, which only some pages or rows have, and which comes first on those. */
  unless: Locators.optional(),
  exceptions: z.array(Exception).optional(),
});
export type VotedRule = z.infer<typeof VotedRule>;

/** An array whose items come from different places. */
export interface JoinedRule {
  parts: VotedRule[];
}

/** What tells how deep a row is: its place in the page's tree, a number in an attribute or a class, or its indent. */
export const Level = z.enum(['nesting', 'attribute', 'indent']);
export type Level = z.infer<typeof Level>;

/** How rows stand within rows: by their level on a page, or in JSON under the path `children` of each. */
export const Nesting = z.union([z.strictObject({ level: Level }), z.strictObject({ children: z.string() })]);
export type Nesting = z.infer<typeof Nesting>;

/** An object, or with `each` an array of objects. */
export interface NestedRule {
  each?: Locator[];
  nesting?: Nesting;
  fields: Record<string, Rule>;
}

export type Rule = VotedRule | JoinedRule | NestedRule;
export const Rule: z.ZodType<Rule> = z.union([
  VotedRule,
  z.strictObject({ parts: z.array(VotedRule).min(1) }),
  z.strictObject({
    each: z.array(Locator).min(1).optional(),
    nesting: Nesting.optional(),
    fields: z.lazy(() => z.record(z.string(), Rule)),
  }),
]);

/** How a page of the kind that was learned on is told from any other. */
export const Template = z.strictObject({
  /** CSS for elements around the values, or in JSON the keys around them. */
  landmarks: z.array(z.string()),
  /** What the pages' structured data says that they are about. */
  types: z.array(z.string()).optional(),
  /** Characters of text on the smallest page. */
  size: z.number().optional(),
});
export type Template = z.infer<typeof Template>;

/** All that is learned about reading one kind of page, reply or row. A recipe holds it, and gives it its version. */
export const Rules = z.strictObject({
  fields: z.record(z.string(), Rule),
  template: Template.optional(),
});
export type Rules = z.infer<typeof Rules>;

const TEXTS = { own: 'own text', stretches: 'stretches of text', state: 'as it is set' } as const;

/** As provenance, tables and messages show it. */
export function describeLocator(locator: Way): string {
  const { node, above, label, heading, prose, css, outline, attr, text, without, since, until } = locator;
  const { from, json, url, split, items, nth, after, afterNth, before, beforeNth, like, colon, as, sum } = locator;
  const mark = (text: string, place = 0): string => `${JSON.stringify(text)}${place ? `[${place}]` : ''}`;
  const parts = [
    above && `${above} above the row`,
    node !== undefined && `element ${node + 1}`,
    label && `label "${label}"`,
    heading && `heading "${heading}"`,
    prose && 'main text',
    `${css ?? ''}${attr ? `@${attr}` : ''}`,
    outline && `in outline "${outline}"`,
    text && TEXTS[text],
    without && `without ${without}`,
    since && `since ${since}`,
    until && `until ${until}`,
    json !== undefined && `${from ?? 'json'} ${json}`.trim(),
    url && `url ${url}`,
    split && `split at ${JSON.stringify(split)}`,
    items && (items === 'people' ? 'as people' : 'without bullets'),
    nth !== undefined && `[${nth}]`,
    after && `after ${mark(after, afterNth)}`,
    before && `before ${mark(before, beforeNth)}`,
    like && `like ${JSON.stringify(like)}`,
    colon && 'with its colon',
    as && `as ${as}`,
    sum && 'added up',
  ];
  return parts.filter(Boolean).join(' ') || 'the whole text';
}

/** A rule's best locator, and those that the examples bore out beside it. */
export function describeRule(rule: Rule): { locator: string; witnesses: string[] } {
  if ('parts' in rule) {
    const parts = rule.parts.map(describeRule);
    return {
      locator: parts.map((part) => part.locator).join(' + '),
      witnesses: parts.flatMap((part) => part.witnesses),
    };
  }
  if ('fields' in rule) {
    const fields = Object.entries(rule.fields).map(([name, inner]) => `${name}: ${describeRule(inner).locator}`);
    const [each, ...witnesses] = (rule.each ?? []).map(describeLocator);
    return {
      locator: `${each ? `each ${each} ${rule.nesting ? 'at any depth ' : ''}` : ''}{ ${fields.join(', ')} }`,
      witnesses,
    };
  }
  const [best, ...others] = rule.locators as [Locator, ...Locator[]];
  return { locator: describeLocator(best), witnesses: others.filter((other) => !other.standby).map(describeLocator) };
}

/** A list's rule or an API's call, less the rules of these fields. */
export function without<Ruled extends { rules: Rules }>(ruled: Ruled, names: string[]): Ruled {
  const fields = filterEntries(ruled.rules.fields, (_, name) => !names.includes(name));
  return { ...ruled, rules: { ...ruled.rules, fields } };
}
