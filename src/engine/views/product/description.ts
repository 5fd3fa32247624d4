import { isObject, type JsonObject } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { ProductDescription } from '../../../contracts/structured.js';
import { contextOf } from '../../page/context.js';
import { headlineOf, likeness, titlesOf, withoutSiteName } from '../../page/metadata/headline.js';
import { textsOf, valuesOf } from '../../page/metadata/items.js';
import { metaContents } from '../../page/metadata/meta-tags.js';
import { type Spot, sceneOf } from '../../page/metadata/scene.js';
import { collapse, textOf } from '../../page/text.js';
import { absoluteUrl } from '../../page/values/address.js';
import { labelledIn } from './labelled.js';
import { BRAND_LABEL, GTIN_LABEL } from './words.js';

/** What a template leaves behind when it has no value. */
const UNFILLED = /^(?:\$\w+|\{\{.*|null|undefined|n\/a|none|does not apply|-+)$/i;

export function descriptionOf(items: JsonObject[], snapshot: Snapshot): ProductDescription {
  const scene = sceneOf(snapshot);
  const stated = (...names: string[]): string[] =>
    names.flatMap((name) => items.flatMap((item) => textsOf(item, name)));
  const meta = (...names: string[]): string[] => metaContents(snapshot, ...names);
  const first = (texts: string[]): string | null => texts.find((text) => text && !UNFILLED.test(text)) ?? null;
  const labelled = (label: RegExp): string[] => labelledIn(scene, label).map(({ value }) => value);
  const name = nameOf(first(stated('name')), snapshot);
  const brands = [...stated('brand'), ...meta('product:brand', 'og:brand'), ...stated('manufacturer')];
  const gtins = [
    ...stated('gtin', 'gtin13', 'gtin12', 'gtin14', 'gtin8', 'isbn'),
    ...meta('product:gtin', 'product:ean', 'product:upc'),
  ];
  return {
    name,
    description: first([...stated('description'), ...meta('og:description', 'description')]),
    brand: first(brands)?.replace(/^.*: /, '') ?? first(labelled(BRAND_LABEL).filter((text) => text.length < 40)),
    gtin: gtinIn(gtins) ?? gtinIn(labelled(GTIN_LABEL)),
    mpn: first([...stated('mpn'), ...meta('product:mfr_part_no')]),
    images: imagesOf(items, snapshot, name ?? ''),
    ...ratingOf(items),
  };
}

function nameOf(stated: string | null, snapshot: Snapshot): string | null {
  const headline = headlineOf(snapshot);
  const titles = titlesOf(snapshot).map((title) => withoutSiteName(title, snapshot));
  const name = collapse(stated ?? (headline ? textOf(headline) : (titles[0] ?? '')));
  // A heading may hold more than the name: a code, or words for screen readers.
  const isInHeading = !stated || (headline && collapse(textOf(headline)) === name);
  return (
    (isInHeading && titles.find((title) => name.includes(title) && title.length > name.length * 0.6)) || name || null
  );
}

/** The first that has a right check digit. */
function gtinIn(texts: string[]): string | null {
  const codes = texts.flatMap((text) => /^(?:\d{12,14}|\d{8})(?!\d)/.exec(text.replaceAll('-', '')) ?? []);
  const checks = (code: string): boolean =>
    [...code].reverse().reduce((sum, digit, at) => sum + Number(digit) * (at % 2 ? 3 : 1), 0) % 10 === 0;
  return codes.find((code) => Number(code) > 0 && checks(code)) ?? null;
}

function imagesOf(items: JsonObject[], snapshot: Snapshot, name: string): string[] {
  const isPicture = ({ element, distance }: Spot): boolean =>
    element.name === 'img' && Math.abs(distance) < 30 && likeness(element.attribs.alt ?? '', name) > 0.6;
  const sources = [
    items.flatMap((item) => [...textsOf(item, 'image', 'url'), ...textsOf(item, 'image', 'contentUrl')]),
    metaContents(snapshot, 'og:image'),
    sceneOf(snapshot)
      .filter(isPicture)
      .flatMap(({ element }) => element.attribs['data-src'] ?? element.attribs.src ?? []),
  ];
  const { baseUrl } = contextOf(snapshot);
  const urls = sources.map((texts) => texts.flatMap((text) => absoluteUrl(text, baseUrl) ?? []));
  return [...new Set(urls.find((each) => each.length))];
}

function ratingOf(items: JsonObject[]): Pick<ProductDescription, 'rating' | 'reviewCount'> {
  const ratings = items.flatMap((item) => valuesOf(item, 'aggregateRating')).filter(isObject);
  const stated = (...names: string[]): string =>
    names.flatMap((name) => ratings.flatMap((each) => textsOf(each, name)))[0] ?? '';
  const [value, count] = [
    stated('ratingValue').replace(',', '.'),
    stated('reviewCount', 'ratingCount').replace(/\D(?=\d{3})/g, ''),
  ];
  const scale = Number(stated('bestRating')) || 5;
  const isRated = Number(value) > 0 && Number(value) <= scale;
  return {
    rating: isRated ? Math.round((Number(value) / scale) * 500) / 100 : null,
    reviewCount: /^\d{1,9}$/.test(count) ? Number(count) : null,
  };
}
