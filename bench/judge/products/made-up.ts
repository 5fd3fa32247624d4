// Made-up product pages: a price and a code, shown and stated in many ways, among other amounts and numbers.
import { Dice } from '../dice.js';

export interface MadeUpProduct {
  url: string;
  html: string;
  price: string[];
  sku: string[];
}

/** What one kind of value adds to the page, by where it goes. */
interface Parts {
  above: string;
  near: string;
  below: string;
  data: Record<string, unknown>;
  record: Record<string, unknown>;
  truth: string[];
}

export function madeUpProduct(seed: number): MadeUpProduct {
  const dice = new Dice(seed);
  const name = dice.words(3);
  const hasData = dice.chance(0.5);
  const price = priceParts(dice, hasData);
  const { path, ...sku } = skuParts(dice, hasData, name.replaceAll(' ', '-'));
  const texts = (most: number): string => `<p>${dice.words(4)}</p>`.repeat(dice.between(0, most));
  const script = (json: object, type = ''): string => `<script type="${type}">${JSON.stringify(json)}</script>`;
  const data = script({ '@type': 'Product', name, ...price.data, ...sku.data }, 'application/ld+json');
  const record = script(
    { product: { name: dice.chance(0.6) ? name : '', ...price.record, ...sku.record } },
    'application/json',
  );
  const buy = `<button>${dice.chance(0.75) ? 'Add to cart' : dice.words(2)}</button>`;
  const headline = dice.chance(0.9) ? `<h1>${name}</h1>` : `<div>${name}</div>`;
  const gap = texts(dice.pick([0, 2, 5, 10, 20, 40, 90]));
  const box = dice.chance(0.1) ? price.near + headline + gap : `${headline}${gap}<div>${price.near}</div>`;
  const html = `<html lang="en"><title>${name}</title>${hasData ? data : ''}<body><div>${price.above}${sku.above}${texts(30)}</div>
    <main><div>${box}${sku.near}${texts(6)}${buy}</div>${texts(25)}${sku.below}${price.below}</main>${record}`;
  return { url: `https://shop.example${path}`, html, price: price.truth, sku: sku.truth };
}

function priceParts(dice: Dice, hasData: boolean): Parts {
  const amount = dice.between(8, 900) + dice.pick([0, 0.5, 0.99]);
  const times = (factor: number): string => (amount * factor).toFixed(2);
  const sign = dice.of('$N, N €, £N, N zł');
  const written = (factor: number): string => sign.replace('N', () => times(factor));
  const isNamed = dice.chance(0.75);
  const tag = (text: string, name = 'price'): string => `<span class="${isNamed ? name : dice.word()}">${text}</span> `;
  const some = (): number => dice.between(5, 300) / 101;
  const isShown = dice.chance(0.92);
  const former = dice.pick([
    `<del>${tag(written(1.25))}</del>`,
    tag(written(1.25), 'old-price'),
    `<p>${dice.of(`Was, RRP, ${dice.word()}`)} ${written(1.25)}</p>`,
    `${tag(written(1.25))}<i>-20%</i>`,
  ]);
  const isSale = isShown && dice.chance(0.35);
  const own = tag(
    isNamed && dice.chance(0.1) ? times(1) : written(1),
    dice.of('price, price, product-price, price-final, sale-price'),
  );
  const worded = dice.pick([
    ...Array(12).fill(own),
    tag(`${dice.of(`From, Price:, Now, ${dice.word()}`)} ${written(1)}`),
    tag(`${dice.word()} ${written(1)} ${dice.word()}`),
    tag(`${written(1)} ${dice.of('plus shipping, + free delivery, incl. VAT')}`),
    `<a href="/offers">${own}</a>`,
    `<div class="${dice.of('hidden, tooltip')}">${own}</div>`,
  ]);
  const asides = [
    `<p>${tag(written(dice.pick([0.1, 0.3, 0.9])))}</p>`,
    `<p>${dice.of(`Shipping, Delivery from, ${dice.words(2)}`)} ${written(0.07)}</p>`,
    `<p>${written(1 / 12)} ${dice.of(`per month, ${dice.words(2)}`)}</p>`,
    `<p>${dice.of(`Save, ${dice.word()}`)} ${written(0.25)}</p>`,
    `<p>${tag(`${written(1 / 1.2)} ${dice.of(`excl. VAT, ${dice.word()}`)}`)}</p>`,
    `<p>(${written(2.5)} / kg)</p>`,
    `<div hidden>${tag(written(some()))}</div>`,
    `<label>${dice.words(2)} ${tag(written(0.15))}</label>`,
  ];
  const aside = (share: number): string => dice.maybe(share, dice.pick(asides));
  const tile = (): string => `<div><a href="/p/${dice.word()}">${dice.words(2)}</a>${tag(written(some()))}</div>`;
  const tiles = (): string => Array.from({ length: dice.between(1, 6) }, tile).join('');
  // Structured data may be stale, or have the price before a sale or without tax.
  const stated = isShown && dice.chance(0.14) ? dice.pick([isSale ? 1.25 : 1.1, 1 / 1.2, 0.9]) : 1;
  const offers = [stated, ...(dice.chance(0.15) ? [1.3, 1.6] : [])].map((factor) => ({ price: times(factor) }));
  const inRecord = dice.chance(0.4);
  const isStated = hasData && dice.chance(0.9);
  const net = dice.maybe(0.04, `<p>${tag(`${written(1 / 1.2)} ${dice.of('excl. VAT, netto')}`)}</p>`);
  const pair = dice.chance(0.6) ? former + worded : worded + former;
  return {
    above:
      dice.maybe(0.3, `<p>${dice.of(`Free shipping over, ${dice.words(3)}`)} ${written(some())}</p>`) +
      dice.maybe(0.1, tiles()),
    near: isShown ? aside(0.08) + net + (isSale ? pair : worded) + aside(0.4) + aside(0.2) : '',
    below:
      dice.maybe(0.4, tiles()) +
      dice.maybe(0.2, `<p>${dice.words(6)} ${written(some())} ${dice.words(3)}</p>`) +
      dice.maybe(isShown ? 0.15 : 0, own),
    data: isStated ? { offers } : {},
    record: {
      ...(inRecord && {
        price: isShown && dice.chance(0.3) ? dice.pick([Math.round(amount * 100), times(1 / 1.2)]) : amount,
      }),
      ...(dice.chance(0.2) && { others: [1, 2, 3].map(() => ({ price: times(some()) })) }),
    },
    truth: isShown || isStated || inRecord ? [times(1)] : [],
  };
}

/** The shop's code is the one that it states or labels. Where it has none, it is the number in the address. */
function skuParts(dice: Dice, hasData: boolean, slug: string): Parts & { path: string } {
  const number = (): string => String(dice.between(10, 999) * 10 ** dice.between(2, 6) + dice.between(0, 99));
  const anyCode = (): string =>
    dice.pick([
      number(),
      number(),
      `${dice.of('AB, K, XT')}${dice.of('-, ')}${number()}`,
      `${dice.of('A, K, Z')}-${dice.between(1, 99)}`,
    ]);
  const [serial, barCode, model] = [
    number(),
    `400${dice.between(1e9, 2e9)}`,
    `${dice.of('WH, SM, DX')}-${dice.between(100, 9000)}`,
  ];
  const id = dice.chance(0.06) ? barCode : serial;
  const code = dice.chance(0.4) ? id : anyCode();
  // Structured data may have a code of its own, which no page would show.
  const stated = dice.chance(0.15)
    ? dice.pick([anyCode(), slug, slug.toUpperCase(), `${code}-BLACK-L-${number()}`])
    : code;
  const pair = (label: string, value: string): string =>
    dice.pick([
      `<p>${label}: ${value}</p>`,
      `<p><b>${label}:</b> <span>${value}</span></p>`,
      `<dl><dt>${label}<dd>${value}</dl>`,
    ]);
  const shown = dice.maybe(
    0.5,
    dice.pick([
      ...Array(4).fill(pair(dice.of('SKU, Item no., Product code, Artikelnummer, Артикул'), code)),
      pair(dice.of('Ref, Code, Код'), code),
      pair(dice.of('Ref, Code, Item'), code),
      `<p class="${dice.of('sku, product-code, article')}">${dice.maybe(0.5, `${dice.word()}: `)}${code}</p>`,
    ]),
  );
  const isStated = hasData && dice.chance(0.7);
  const [inForm, inRecord, hasId] = [dice.chance(0.2), dice.chance(0.25), dice.chance(0.65)];
  const words = `${slug}${dice.maybe(0.25, `-${dice.of(`500ml, 2020, 1200, ${model.toLowerCase()}`)}-${dice.word()}`)}`;
  const paths = `/${words}-${id}.html, /p/${id}/${words}, /${words}/${id}, /${id}-${words}, /${words}-p${id}, /item?${dice.of('id, pid, product_id')}=${id}`;
  const path = dice.maybe(0.1, `/c/${dice.between(100, 9999)}`) + (hasId ? dice.of(paths) : `/${words}`);
  const hasModel = dice.chance(0.3);
  const others = [
    dice.maybe(0.25, pair(dice.of('EAN, GTIN, Barcode'), barCode)),
    dice.maybe(0.05, `<p class="sku-option">${dice.of('256GB, 500ml')}</p>`),
    hasModel ? pair(dice.of('Model, MPN, Manufacturer code'), model) : '',
    dice.maybe(0.4, pair(dice.word(), dice.of(`1200, 250g, 2019, 10x20cm, ${number()}`))),
  ].join('');
  const hasIdInForm = dice.chance(0.4);
  const form = `${inForm ? `<input name="sku" value="${code}">` : ''}${hasIdInForm ? `<input name="product_id" value="${id}">` : ''}`;
  const isNear = dice.chance(0.6);
  const hasIdInRecord = dice.chance(0.3);
  const fallback = [...(inForm || inRecord ? [code] : []), ...(hasId ? [id] : [])];
  return {
    path: path + dice.maybe(path.includes('?') ? 0 : 0.15, `?${dice.of('ref, cid, gclid')}=${number()}`),
    above: dice.maybe(0.15, pair(dice.of(`Phone, Promo code, ${dice.word()}`), number())),
    near: (isNear ? shown : '') + form + dice.maybe(0.4, `<img src="/i/${dice.pick([id, code, barCode])}.jpg">`),
    below:
      (isNear ? '' : shown) +
      others +
      dice.maybe(0.15, [1, 2].map(() => `<i data-product-id="${number()}"></i>`).join('')),
    data: { ...(isStated && { sku: stated }), ...(hasModel && dice.chance(0.4) && { mpn: model }) },
    record: {
      ...(inRecord && { sku: code }),
      ...(hasIdInRecord && { productId: id }),
      ...(dice.chance(0.2) && { related: [1, 2, 3].map(() => ({ sku: anyCode() })) }),
    },
    truth: isStated
      ? [stated, ...(shown && dice.chance(0.5) ? [code] : [])]
      : shown
        ? [code]
        : fallback.length
          ? fallback
          : hasModel && dice.chance(0.5)
            ? [model]
            : [],
  };
}
