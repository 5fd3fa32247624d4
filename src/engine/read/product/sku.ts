import type { JsonObject } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { textsOf } from '../metadata/items.js';
import { metaContents } from '../metadata/meta-tags.js';
import { namesOf, type Spot } from '../metadata/scene.js';
import { textOf } from '../text.js';
import { folded, plain } from '../values/plain.js';
import type { Offer } from './claims.js';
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
    addressCode(snapshot) ??
    usable(metaContents(snapshot, 'product:retailer_item_id', 'product:sku', 'og:sku'))[0]
  );
}

function labelledCode(scene: Spot[], label: RegExp, farthest: number): string | undefined {
  const codes = scene.flatMap((spot, index) => {
    if (!spot.text || spot.text.length > 80 || Math.abs(spot.distance) > farthest) return [];
    const text = plain(spot.text).normalize('NFC');
    const words = folded(text);
    const match = label.exec(words);
    if (!match || ANOTHERS.test(words) || match.index > 30) return [];
    // A shop may put its own name in the label, as in "Item number Acme:".
    const rest = text.slice(match.index + match[0].length).replace(/^(?: \p{L}+ ?:)?[\s.:#№°-]*/u, '');
    const code = rest ? CODE.exec(rest)?.[0] : codeAfter(scene, index, text);
    return code ? [{ code, away: Math.abs(spot.distance) + (spot.hidden ? 1000 : 0) }] : [];
  });
  return codes.sort((a, b) => a.away - b.away)[0]?.code;
}

/** The value of a label is the next text: in the label's parent, or in an element after it. */
function codeAfter(scene: Spot[], index: number, label: string): string | undefined {
  const parent = scene[index]?.element.parent;
  const around = parent && parent.children.length < 8 ? plain(textOf(parent)) : '';
  const following = around.includes(label) ? around.slice(around.indexOf(label) + label.length) : '';
  const next =
    following || plain(scene.slice(index + 1, index + 5).find(({ text }) => /[\p{L}\d]/u.test(text))?.text ?? '');
  return CODE.exec(next.replace(/^[\s:#]+/, ''))?.[0];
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
