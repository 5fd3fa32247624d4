import { isObject, type Json, type JsonObject } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { contextOf } from '../../page/context.js';
import { documentOf, first } from '../../page/dom.js';
import { formsOn, hintsOf, labelsOf, typeOf } from '../../page/form/controls.js';
import { jsonDocuments } from '../../page/json-documents.js';
import { labelKey, labelled, labelsIn } from '../../page/labels.js';
import { jsonLdOf, microdataOf } from '../../page/metadata/index.js';
import { listed, localName, textsOf, typesOf } from '../../page/metadata/items.js';
import { metaContents } from '../../page/metadata/meta-tags.js';
import { contentElements, isFrame, lineOf, textOf } from '../../page/text.js';
import { priceText } from '../../views/product/price-text.js';
import { isPlausible, shownPrices } from '../../views/product/shown-prices.js';
import { type Guess, guessType, nameFrom } from './guess.js';

export interface ProposedRecord {
  /** What the page's structured data says that it is about. */
  type?: string;
  fields: Guess[];
  values: JsonObject;
}

interface Seen {
  name: string | undefined;
  value: Json;
  basis: string;
}

const MOST_FIELDS = 20;
const LONGEST_VALUE = 400;
/** A bold phrase before a sentence looks like a label too, but a real one is short, and so is its value. */
const LABEL = { words: 3, value: 80, most: 12 } as const;
/** With this many fields in its structured data, only a page's tables are searched for more. */
const WELL_DESCRIBED = 5;
const TITLE = /^(name|title|headline)$/;
/** Items that nearly every page carries, and that are about the site. */
const ABOUT_THE_SITE =
  /^(WebSite|Organization|BreadcrumbList|SiteNavigationElement|ImageObject|ItemList|ListItem|WP\w+|\w*Page|SearchAction)$/;
const NOT_DATA =
  /^(url|id|mainEntityOfPage|isPartOf|potentialAction|publisher|sameAs|inLanguage|review|comment|video|logo|thumbnailUrl|priceCurrency|priceValidUntil|seller|bestRating|worstRating|speakable)$/;
/** Properties whose own properties are the item's. */
const OPENED = /^(offers|aggregateRating|address|priceSpecification)$/;

/** The fields that a page about one thing seems to have: from its structured data, its heading and its labels. */
export function proposeFields(snapshot: Snapshot): ProposedRecord {
  const item = mainItem(snapshot);
  const basis = snapshot.kind === 'json' ? 'the reply' : 'structured data';
  const stated = item ? inItem(item, basis) : [];
  const hasTitle = stated.some(({ name = '' }) => TITLE.test(name));
  const shown = snapshot.kind === 'html' ? inPage(snapshot, stated.length >= WELL_DESCRIBED) : [];
  const seen = [...stated, ...shown.filter(({ name }) => !(hasTitle && name === 'title'))];
  const record: ProposedRecord = { type: item && typesOf(item)[0], fields: [], values: {} };
  for (const { name, value, basis: why } of seen) {
    const size = Math.max(...listed(value).map((part) => String(part).length));
    const repeats =
      String(value).length > 8 && Object.values(record.values).some((other) => String(other) === String(value));
    if (!name || name === 'url' || name in record.values || size < 1 || size > LONGEST_VALUE || repeats) continue;
    const type = guessType(name, [value], contextOf(snapshot));
    record.fields.push({ name, type, optional: record.fields.length > 0 && type.kind !== 'array', basis: why });
    record.values[name] = value;
    if (record.fields.length === MOST_FIELDS) break;
  }
  return record;
}

function mainItem(snapshot: Snapshot): JsonObject | undefined {
  if (snapshot.kind === 'json')
    return jsonDocuments(snapshot)
      .map(({ value }) => value)
      .find(isObject);
  const [jsonLd, microdata] = [jsonLdOf(snapshot), microdataOf(snapshot)];
  const items = [...jsonLd, ...microdata].flatMap((item) => [item, ...listed(item.mainEntity).filter(isObject)]);
  const things = items.filter((item) => typesOf(item).some((type) => !ABOUT_THE_SITE.test(type)));
  // Many items of one type are a list's rows.
  const isOneOfMany = (item: JsonObject): boolean =>
    things.filter((other) => typesOf(other)[0] === typesOf(item)[0]).length > 2;
  return things.filter((item) => !isOneOfMany(item)).sort((a, b) => Object.keys(b).length - Object.keys(a).length)[0];
}

export function inItem(item: JsonObject, basis: string): Seen[] {
  const seen = Object.entries(item).flatMap(([key, value]): Seen[] => {
    const name = localName(key);
    if (key.startsWith('@') || key.startsWith('__') || ('@type' in item && NOT_DATA.test(name))) return [];
    const inner = listed(value)[0];
    if (OPENED.test(name) && isObject(inner)) return inItem(inner, basis).filter((part) => part.name !== 'name');
    if (typeof value === 'boolean') return [{ name: nameFrom(name), value, basis }];
    const texts = ['name', 'text', 'url'].map((label) => textsOf(item, key, label)).find((found) => found.length) ?? [];
    const isMany = Array.isArray(value) && name !== 'image' && (texts.length > 1 || !('@type' in item));
    if (
      !texts[0] ||
      texts.length > 30 ||
      /^https?:\/\/schema\.org/.test(texts[0]) ||
      /<\w+[ >]|&#?\w+;/.test(texts.join())
    )
      return [];
    return [{ name: nameFrom(name), value: isMany ? texts : texts[0], basis }];
  });
  const isTitle = ({ name = '' }: Seen): number => Number(TITLE.test(name));
  return seen.sort((a, b) => isTitle(b) - isTitle(a));
}

function inPage(snapshot: Snapshot, tablesOnly: boolean): Seen[] {
  const document = documentOf(snapshot);
  const content = contentElements(document);
  const heading = content.find((element) => element.name === 'h1' && textOf(element));
  const title = heading ? textOf(heading) : metaContents(snapshot, 'og:title')[0];
  const shown = shownPrices(snapshot, contextOf(snapshot)).find(isPlausible)?.spot.element;
  const price =
    shown &&
    lineOf(shown)
      .slice(0, 3)
      .some((at) => /\bprice\b/i.test(at.attribs.class ?? '')) &&
    priceText(shown);
  // What follows a control's label is the control, or its help.
  const controls = formsOn(snapshot).flatMap((form) => form.controls.filter((each) => typeOf(each) !== 'hidden'));
  const ofControls = new Set(
    controls.flatMap((control) => [...labelsOf(control, snapshot), ...hintsOf(control)]).map(labelKey),
  );
  const labels = labelsIn(document, true).flatMap((label): Seen[] => {
    if (ofControls.has(label)) return [];
    const [value, other] = labelled(document, label);
    if (!value || other || lineOf(value).some(isFrame) || first(value, 'input, select, textarea, button')) return [];
    const [name, text] = [nameFrom(label), textOf(value)];
    const isShort = label.split(' ').length <= LABEL.words && text.length <= LABEL.value && !text.includes('\n');
    const isData = tablesOnly
      ? /^(td|dd)$/.test(value.name)
      : !lineOf(value).some((at) => /^(pre|code|h[1-6])$/.test(at.name));
    return isShort && isData && name && name.length > 1 ? [{ name, value: text, basis: `the label "${label}"` }] : [];
  });
  const [description] = metaContents(snapshot, 'og:description', 'description');
  const [published] = [
    ...metaContents(snapshot, 'article:published_time'),
    ...content.flatMap(({ attribs }) => attribs.datetime ?? []),
  ];
  return [
    ...(title ? [{ name: 'title', value: title, basis: 'the heading' }] : []),
    ...(price ? [{ name: 'price', value: price, basis: 'a class name' }] : []),
    ...labels.slice(0, LABEL.most),
    ...(published ? [{ name: 'date', value: published, basis: 'the first date' }] : []),
    ...(description ? [{ name: 'description', value: description, basis: 'a meta tag' }] : []),
  ];
}
