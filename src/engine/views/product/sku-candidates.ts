// Every code that could be the shop's own for the product, described for the judge.
import { entryOf } from '../../../contracts/entry-of.js';
import type { JsonObject } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { textsOf } from '../../page/metadata/items.js';
import { metaContents } from '../../page/metadata/meta-tags.js';
import { namesOf, type Spot, sceneOf } from '../../page/metadata/scene.js';
import { elementsOf } from '../../page/text.js';
import type { Offer } from './claims.js';
import { labelledIn } from './labelled.js';
import { kindOf, scriptedValues } from './scripted.js';
import { closeness } from './shown-prices.js';
import { GTIN_LABEL, SKU_LABELS } from './words.js';

export interface SkuCandidate {
  code: string;
  features: Record<string, number>;
}

/** A code, the feature that it gets for being found so, and how much of it. */
type Find = [code: string | undefined, feature: string, amount?: number];

export const CODE = /^(?=\S*\d)[\p{Lu}a-z\d][\p{Lu}a-z\d._/-]{2,39}(?<![._/-])(?![\p{L}\d])/u;
const USABLE = /^(?!0$|null$|undefined$|n\/a$|true$|false$)[^{}\n]{1,60}$/i;
const SKU_NAME = /(?:^|[\s_-])sku(?:[-_]?(?:value|number|code|id))?(?:\s|$)/i;
const CODE_NAME =
  /sku|art(?:icle|ikel|icul|ikul)|(?:^|[\s_-])(?:code|ref|reference|identifier)(?:[\s_-]|$)|(?:product|item)[-_]?(?:id|no|num|code)/i;
/** Labels that look like the shop's own but name another's number. */
export const ANOTHERS =
  /manufactur|hersteller|fabrica|produ(?:cent|ttore)|производител|promo|coupon|discount|postal|zip|bar ?code|\bean\b/;
const MODEL_LABEL =
  /(?<!\p{L})(?:mpn|model\p{L}{0,2}|модель|型番|型号|모델명?|part)(?: ?(?:number|no|nr|code|#))?(?!\p{L})/u;
const ANY_LABEL = /^\p{L}[\p{L} .]{1,24}(?=[:#№])/u;
const MEASURE =
  /^\d+(?:[.,x]\d+)*-?(?:[kcm]?m|[km]?g|m?l|[kmgt]b|w|v|oz|pcs|pack|mah|hz|inch)$|^(?:19|20)\d\d(?:[-./]\d\d){0,2}$|^\d+\.\d\d$/i;
const MOST_CANDIDATES = 200;
/** Signs that count against a candidate when another has them and it has not. */
const RIVALLED = { skuStated: 'skuLacksStated', skuLabelled: 'skuLacksLabel', skuShown: 'skuLacksShown' };

export function skuCandidates(snapshot: Snapshot, items: JsonObject[], offer?: Offer): SkuCandidate[] {
  const scene = sceneOf(snapshot);
  const codes = new Map<string, Record<string, number>>();
  const finds = [
    ...stated(snapshot, items, offer),
    ...shown(scene),
    ...inAddress(snapshot),
    ...inMarkup(snapshot, scene),
  ];
  for (const [given = '', feature, amount = 1] of finds) {
    const code = given.replace(/^sku ?[:#] ?/i, '').trim();
    if (!USABLE.test(code) || (codes.size >= MOST_CANDIDATES && !codes.has(code))) continue;
    const features = entryOf(codes, code, (): Record<string, number> => ({}));
    features[feature] = Math.max(features[feature] ?? 0, amount);
  }
  const pictures = [
    ...metaContents(snapshot, 'og:image'),
    ...scene.flatMap(({ element, distance }) => (Math.abs(distance) < 40 && element.attribs.src) || []),
  ].join(' ');
  const text = scene.flatMap((spot) => (!spot.hidden && spot.text) || []).join(' ');
  const address = snapshot.url.toLowerCase();
  const candidates = [...codes].map(([code, found]): SkuCandidate => {
    const has = (where: string): boolean => code.length > 3 && where.includes(code);
    const features = {
      isSku: true,
      skuSources: Math.log2(Object.keys(found).length),
      skuShown:
        !!(found.skuLabelled || found.skuVaguelyLabelled || found.skuNamed || found.skuMarked) && text.includes(code),
      skuInText: has(text),
      skuInAddress:
        code.length > 3 && [code, code.replace(/\W/g, '')].some((each) => address.includes(each.toLowerCase())),
      skuInPicture: has(pictures),
      skuMentions: code.length > 3 ? Math.log2(1 + countIn(snapshot.body, code)) / 5 : 0,
      skuShort: /^\d{1,4}$/.test(code),
      skuLong: code.length > 20,
      skuSpaced: /\s/.test(code),
      skuNoDigit: !/\d/.test(code),
      skuWordy: /[a-z]{4}/.test(code),
      skuBarCode: /^\d{13}$/.test(code),
      skuMeasure: MEASURE.test(code),
    };
    return {
      code,
      features: {
        ...found,
        ...Object.fromEntries(Object.entries(features).map(([name, value]) => [name, Number(value)])),
      },
    };
  });
  for (const [name, lack] of Object.entries(RIVALLED)) {
    if (!candidates.some(({ features }) => features[name] && !features.skuSpaced)) continue;
    for (const { features } of candidates) features[lack] = Number(!features[name]);
  }
  return candidates;
}

function countIn(text: string, part: string): number {
  let count = 0;
  for (let at = text.indexOf(part); at >= 0 && count < 31; at = text.indexOf(part, at + 1)) count++;
  return count;
}

function stated(snapshot: Snapshot, items: JsonObject[], offer?: Offer): Find[] {
  const under = (name: string): string[] => items.flatMap((item) => textsOf(item, name).slice(0, 1));
  const [first, ...others] = [...under('sku'), offer?.sku].filter((code) => code && USABLE.test(code));
  const all = (codes: (string | undefined)[], feature: string): Find[] => codes.map((code) => [code, feature]);
  return [
    [first, 'skuStated'],
    ...all(others, 'skuOfOffer'),
    ...all(
      under('productID').map((id) => id.replace(/^\w+:/, '')),
      'skuProductId',
    ),
    ...all(under('mpn'), 'skuOfMaker'),
    ...all(
      metaContents(snapshot, 'product:retailer_item_id', 'product:sku', 'og:sku', 'product:retailer_part_no'),
      'skuInMeta',
    ),
  ];
}

function shown(scene: Spot[]): Find[] {
  const labelled = (label: RegExp, feature: string): Find[] =>
    labelledIn(scene, label)
      .flatMap(({ spot, words, value }) => {
        const code = CODE.exec(value)?.[0];
        return code ? { code, spot, name: ANOTHERS.test(words) ? 'skuOfAnother' : feature } : [];
      })
      .flatMap(({ code, spot, name }, rank): Find[] => [
        [code, name, 1 / (1 + rank)],
        [code, 'skuClose', spot.hidden ? 0 : closeness(spot.distance)],
      ]);
  const marked = scene.flatMap(({ element, text, distance }): Find[] => {
    const code = text && text.length < 50 ? CODE.exec(text.replace(/^[^\d:#]*[:#] ?|^\(/, ''))?.[0] : undefined;
    if (!code) return [];
    const names = [element, element.parent].map((each) => (each && 'attribs' in each ? namesOf(each) : ''));
    const isMarked = element.attribs.itemprop === 'sku' || SKU_NAME.test(names[0] as string);
    if (!isMarked && !(CODE_NAME.test(names.join(' ')) && text.replace(/\)$/, '').endsWith(code))) return [];
    return [
      [code, isMarked ? 'skuMarked' : 'skuNamed'],
      [code, 'skuClose', closeness(distance)],
    ];
  });
  return [
    ...labelled(SKU_LABELS[0] as RegExp, 'skuLabelled'),
    ...labelled(SKU_LABELS[1] as RegExp, 'skuVaguelyLabelled'),
    ...labelled(MODEL_LABEL, 'skuOfMaker'),
    ...labelled(GTIN_LABEL, 'skuOfAnother'),
    ...marked,
    ...labelled(ANY_LABEL, 'skuAnyLabel'),
  ];
}

/** The numbers and codes in the page's address, and in the one that it calls canonical. */
function inAddress(snapshot: Snapshot): Find[] {
  const canonical = elementsOf(snapshot).find(({ name, attribs }) => name === 'link' && attribs.rel === 'canonical');
  return [snapshot.url, canonical?.attribs.href].flatMap((address): Find[] => {
    if (!address || !URL.canParse(address, snapshot.url)) return [];
    const { pathname, searchParams } = new URL(address, snapshot.url);
    const segments = pathname
      .replace(/\.[a-z]{3,5}$/, '')
      .replace(/%[\dA-F]{2}/gi, '-')
      .split('/');
    const parts = segments.flatMap((segment): Find[] => {
      if (/^(?=.*\d{2})(?:[A-Z\d][A-Z\d_-]{2,24}|[a-z\d]{5,14})$/.test(segment) && !/^[a-z]\d+$/.test(segment))
        return [[segment, 'skuSegment']];
      const words = segment.split(/[-_,.+~=]/);
      return words.flatMap((word, index): Find[] => {
        const code = /^[a-z]{0,2}(\d{4,20})[a-z]?$/.exec(word)?.[1] ?? /^(?=.*\d{3})[a-z\d]{5,20}$/i.exec(word)?.[0];
        return code ? [[code, index && index < words.length - 1 ? 'skuInSlug' : 'skuEndsSlug']] : [];
      });
    });
    const parameters = [...searchParams].flatMap(([name, value]): Find[] => {
      if (CODE.exec(value)?.[0] !== value) return [];
      return [[value, kindOf(name) || /sku|^(?:id|products_id)$/i.test(name) ? 'skuParameter' : 'skuOtherParameter']];
    });
    return [...parts, [parts.at(-1)?.[0], 'skuEndsPath'], ...parameters];
  });
}

/** A code is shared with the others of its kind, since several belong to variants or to other products. */
function inMarkup(snapshot: Snapshot, scene: Spot[]): Find[] {
  const kinds = new Map<string, Set<string>>();
  const add = (feature: string, code = ''): unknown =>
    CODE.exec(code)?.[0] === code && entryOf(kinds, feature, () => new Set()).add(code);
  for (const { element, distance } of scene) {
    const { attribs } = element;
    if (Math.abs(distance) > 60 && element.name !== 'input') continue;
    for (const name in attribs) {
      const kind =
        name === 'value' ? kindOf(attribs.name ?? attribs.id ?? '') : name.startsWith('data-') && kindOf(name);
      if (kind && kind !== 'price') add(kind === 'sku' ? 'skuInForm' : 'skuIdInForm', attribs[name]);
    }
    if (/^(?:sku|productID)$/i.test(attribs.itemprop ?? '')) add('skuInForm', attribs.content);
  }
  for (const { kind, value, isOwn } of scriptedValues(snapshot)) {
    if (kind === 'sku') add(isOwn ? 'skuInRecord' : 'skuInScript', value);
    if (kind === 'id') add(isOwn ? 'skuIdInRecord' : 'skuIdInScript', value);
  }
  return [...kinds].flatMap(([feature, codes]) =>
    [...codes].slice(0, 20).map((code): Find => [code, feature, 1 / codes.size]),
  );
}
