import type { Warning } from '../../../contracts/failure.js';
import type { JsonObject } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { headlineOf } from '../../page/metadata/headline.js';
import { textsOf } from '../../page/metadata/items.js';
import { metaContents } from '../../page/metadata/meta-tags.js';
import { namesOf, type Spot } from '../../page/metadata/scene.js';
import { textOf } from '../../page/text.js';
import type { Offer } from './claims.js';
import { embeddedSku } from './embedded-sku.js';
import { labelledIn } from './labelled.js';
import { SKU_LABELS } from './words.js';

const CODE = /^(?=\S*\d)[\p{Lu}a-z\d][\p{Lu}a-z\d._/-]{2,39}(?<![._/-])(?![\p{L}\d])/u;
const SKU_NAME = /(?:^|[\s_-])sku(?:[-_]?(?:value|number|code))?(?:\s|$)/i;
/** Labels that look like the shop's own but name another's number. */
const ANOTHERS =
  /manufactur|hersteller|fabrica|produ(?:cent|ttore)|производител|promo|coupon|discount|postal|zip|bar ?code|ean|model/;
const FARTHEST_VAGUE_LABEL = 40;

/** The shop's own identifier for the product: stated, labelled on the page, or else the one in its address. */
export function skuOf(
  snapshot: Snapshot,
  items: JsonObject[],
  offer: Offer | undefined,
  scene: Spot[],
): string | undefined {
  const stated = (name: string): string[] => items.flatMap((item) => textsOf(item, name).slice(0, 1));
  const usable = (codes: (string | undefined)[]): string[] =>
    codes
      .map((code) => code?.replace(/^sku ?[:#] ?/i, '').trim() ?? '')
      .filter((code) => /^(?!0$|null$|undefined$|n\/a$)[^{}\n]{1,60}$/i.test(code));
  const [claimed] = usable([...stated('sku'), offer?.sku]);
  // Shops also fill `sku` with the model's name.
  if (claimed && !/\s/.test(claimed)) return claimed;
  const [labelled, vague] = SKU_LABELS.map((label, rank) =>
    labelledCode(scene, label, rank ? FARTHEST_VAGUE_LABEL : Number.POSITIVE_INFINITY),
  );
  const [productId] = usable(stated('productID').map((id) => id.replace(/^\w+:/, '')));
  return (
    labelled ??
    claimed ??
    markedCode(scene) ??
    productId ??
    vague ??
    usable([formCode(scene) ?? scriptedCode(snapshot)])[0] ??
    addressCode(snapshot) ??
    usable(metaContents(snapshot, 'product:retailer_item_id', 'product:sku', 'og:sku'))[0]
  );
}

/** Shops have several numbers for a product, so only one that is labelled as the SKU itself can contradict it. */
export function skuConflict(sku: string | undefined, scene: Spot[]): Warning | undefined {
  const shown = sku && labelledCode(scene, /(?<!\p{L})sku(?!\p{L})/u, FARTHEST_VAGUE_LABEL);
  if (!sku || !shown || sku.includes(shown) || scene.some(({ text }) => text.includes(sku))) return undefined;
  const message = `The page shows the SKU ${shown}, but its structured data says ${sku}. The structured SKU is given.`;
  return { code: 'CONFLICT', message, field: 'sku' };
}

function labelledCode(scene: Spot[], label: RegExp, farthest: number): string | undefined {
  return labelledIn(scene, label)
    .filter(({ spot, words }) => Math.abs(spot.distance) <= farthest && !ANOTHERS.test(words))
    .map(({ value }) => CODE.exec(value)?.[0])
    .find(Boolean);
}

/** A buy form carries its product's SKU. Several different ones belong to variants, and none is the product's. */
function formCode(scene: Spot[]): string | undefined {
  const codes = scene.flatMap(({ element: { attribs }, distance }) => {
    const code =
      attribs['data-sku'] ??
      attribs['data-product-sku'] ??
      (/^(?:product_?)?sku$/i.test(attribs.name ?? '') ? attribs.value : '');
    return code && CODE.exec(code)?.[0] === code && Math.abs(distance) < FARTHEST_VAGUE_LABEL ? [code] : [];
  });
  return new Set(codes).size === 1 ? codes[0] : undefined;
}

function scriptedCode(snapshot: Snapshot): string | undefined {
  const headline = headlineOf(snapshot);
  return headline && embeddedSku(snapshot, textOf(headline));
}

function markedCode(scene: Spot[]): string | undefined {
  const marked = scene.find(
    ({ element, text }) =>
      text && CODE.exec(text)?.[0] === text && (element.attribs.itemprop === 'sku' || SKU_NAME.test(namesOf(element))),
  );
  return marked?.text;
}

/** A number that stands apart at the end of the address, or a code that has a segment to itself. */
function addressCode({ url }: Snapshot): string | undefined {
  if (!URL.canParse(url)) return undefined;
  const { pathname, searchParams } = new URL(url);
  const parameter = [...searchParams].find(([name]) =>
    /^(?:sku|pid|(?:products?|item|goods)_?(?:id|no|code))$/i.test(name),
  )?.[1];
  const segments = pathname
    .replace(/\.[a-z]{3,5}$/, '')
    .split('/')
    .reverse();
  const codes = segments.map(
    (segment) => /^(?=.*\d{2})[A-Z\d]{5,20}$/.exec(segment)?.[0] ?? /(?:^|[-_,.])p?(\d{5,20})$/i.exec(segment)?.[1],
  );
  return parameter || codes.find(Boolean);
}
