import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseMoney, parseValue } from '../../src/engine/page/values/index.js';
import { pricesIn } from '../../src/engine/page/values/money.js';

const LOCALES = [
  'en-US',
  'en-IN',
  'de-DE',
  'de-CH',
  'fr-FR',
  'es-ES',
  'pt-BR',
  'ru-RU',
  'sv-SE',
  'ja-JP',
  'ar-EG',
  'fa-IR',
  'bn-BD',
];
const read = (text, kind, context = {}) => {
  const parsed = parseValue(text, { kind }, context);
  return parsed.state === 'found' ? parsed.value : parsed.state;
};

describe('a number', () => {
  it.each([
    ['288 pages', 'int', undefined, 288],
    ['In stock (22 available)', 'int', undefined, 22],
    ['1,249', 'int', undefined, 1249],
    ['1.249', 'number', undefined, 'ambiguous'],
    ['1,249', 'number', undefined, 'ambiguous'],
    ['1.249', 'number', 'de', 1249],
    ['1.249', 'number', 'en', 1.249],
    ['1.249', 'number', 'zz-nonsense', 'ambiguous'],
    ['0.249', 'number', 'de', 0.249],
    ['12,34,567', 'int', undefined, 1234567],
    ['−3,5 °C', 'number', 'fr', -3.5],
    ['-$5.20', 'number', 'en', -5.2],
    ['COVID-19', 'int', 'en', 19],
    ['1.1k stars', 'int', 'en', 1100],
    ['2,5 Mio.', 'int', 'de', 2500000],
    ['3.2万', 'int', 'zh', 32000],
    ['5 km', 'int', 'en', 5],
    ['85 m2', 'int', 'en', 85],
    ['4.5 out of 5 stars', 'number', 'en', 4.5],
    ['8.1/10', 'number', 'en', 8.1],
    ['3/5', 'int', 'en', 3],
    ['/ 5', 'int', 'en', 5],
    ['1/2 cup', 'number', 'en', 'ambiguous'],
    ['1½ cups', 'number', 'en', 1.5],
    ['10–20', 'int', 'en', 'ambiguous'],
    ['1 h 30 min', 'int', 'en', 'ambiguous'],
    ['3.5', 'int', 'en', 'invalid'],
    ['1.2.3', 'number', 'en', 'invalid'],
    ['9007199254740993', 'int', 'en', 'invalid'],
    ['many', 'int', 'en', 'invalid'],
    [' — ', 'int', 'en', 'blank'],
    ['N/A', 'number', 'en', 'blank'],
  ])('%s as %s in %s is %s', (text, kind, locale, expected) => {
    expect(read(text, kind, { locale })).toBe(expected);
  });

  it('reads back whatever a locale writes', () => {
    const property = fc.property(
      fc.constantFrom(...LOCALES),
      fc.integer({ min: -1e12, max: 1e12 }),
      (locale, thousandths) => {
        const value = thousandths / 1000;
        expect(read(value.toLocaleString(locale), 'number', { locale })).toBe(value);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  it('is never read wrongly for want of a locale', () => {
    const property = fc.property(
      fc.constantFrom(...LOCALES),
      fc.nat(1e7),
      fc.constantFrom(1, 100, 1000),
      (locale, count, scale) => {
        expect([count / scale, 'ambiguous']).toContain(read((count / scale).toLocaleString(locale), 'number'));
      },
    );
    fc.assert(property, { seed: 2, numRuns: 1000 });
  });
});

describe('a price', () => {
  it.each([
    ['1.249,50 €', 'de', '1249.50', 'EUR', '€'],
    ['$1,249.50', 'en', '1249.50', null, '$'],
    ['1\u202f249,50\u00a0€', 'fr', '1249.50', 'EUR', '€'],
    ["CHF 1'249.–", 'de-CH', '1249', 'CHF', 'CHF'],
    ['$20', 'en-AU', '20', 'AUD', '$'],
    ['$20 CAD', 'en', '20', 'CAD', 'CAD'],
    ['199 kr', 'sv', '199', 'SEK', 'kr'],
    ['199 kr', 'en', '199', null, 'kr'],
    ['Rp 350.000', 'en', '350000', 'IDR', 'Rp'],
    ['KWD 1.250', undefined, '1.250', 'KWD', 'KWD'],
    ['$3.499', 'en-US', '3.499', 'USD', '$'],
    ['1,789 €', 'de', '1.789', 'EUR', '€'],
    ['19€99', 'fr', '19.99', 'EUR', '€'],
    ['$19⁹⁹', 'en', '19.99', null, '$'],
    ['Rs. 499', 'en-IN', '499', 'INR', 'Rs.'],
    ['税込1,980円', 'ja', '1980', 'JPY', '円'],
    ['$1.2M', 'en', '1200000', null, '$'],
    ['-£5.00', 'en', '-5.00', 'GBP', '£'],
    ['3 for £5', 'en', '5', 'GBP', '£'],
    ['Was $80.00, now $64.50', 'en', '64.50', null, '$'],
    ['€9.50 (20% off)', 'en', '9.50', 'EUR', '€'],
    ['From 26 to 50 €', 'en', '26', 'EUR', '€'],
    ['£5.5m', 'en', '5500000', 'GBP', '£'],
    ['99p', 'en', '0.99', 'GBP', '£'],
    ['$ 12 99', 'en', '12.99', null, '$'],
    ['US $12.99', 'en', '12.99', 'USD', 'US$'],
    ['1.299,- Kč', 'en', '1299', 'CZK', 'Kč'],
    ['$12.00 ($0.50/oz)', 'en', '12.00', null, '$'],
    ['Free', 'en', '0', null, null],
  ])('%s in %s is %s %s', (text, locale, amount, currency, symbol) => {
    expect(parseMoney(text, { locale })).toEqual({ amount, currency, symbol });
  });

  it.each([['1.249'], ['$1.249'], ['$80 $64.50'], ['10 - 20 €'], ['1.249 €', 'en'], ['R$ 1.234', 'en']])(
    '%s is ambiguous',
    (text, locale) => {
      expect(read(text, 'money', { locale })).toBe('ambiguous');
      expect(parseMoney(text, { locale })).toBeNull();
    },
  );

  it.each(['Sold out', '50%', '16.00 ft', '15.08.2017', 'Free shipping on orders over $49', '', null])(
    '%s has none',
    (text) => {
      expect(parseMoney(text)).toBeNull();
    },
  );

  it("takes the source's currency only where the symbol allows it", () => {
    const currencies = ['$5', '5', '€5'].map((text) => parseMoney(text, { currency: 'CAD' }).currency);
    expect(currencies).toEqual(['CAD', 'CAD', 'EUR']);
  });

  it("is in US dollars on an en-US page, unless the host is another country's", () => {
    const currencyOn = (host) => read('$5', 'money', { locale: 'en-US', baseUrl: `https://${host}/kite` }).currency;
    expect(['shop.example', 'shop.example.au', 'shop.example.ec'].map(currencyOn)).toEqual(['USD', 'AUD', null]);
  });

  it('is not seen in a size or a model name', () => {
    expect(pricesIn('TOP 10: AMD 5600 in a 40L bag, £12', {}).map(({ amount }) => amount)).toEqual(['12']);
  });

  it('reads back whatever a locale writes, with its currency', () => {
    const currencies = fc.constantFrom('EUR', 'GBP', 'USD', 'BRL', 'INR', 'SEK');
    const property = fc.property(fc.constantFrom(...LOCALES), currencies, fc.nat(1e10), (locale, currency, cents) => {
      const text = (cents / 100).toLocaleString(locale, { style: 'currency', currency });
      expect(parseMoney(text, { locale, currency })).toMatchObject({ amount: (cents / 100).toFixed(2), currency });
    });
    fc.assert(property, { seed: 3, numRuns: 1000 });
  });

  it('is an exact decimal or nothing, whatever the text', () => {
    const unit = fc.constantFrom(..."0159.,' -$€kM", 'USD', 'kr', '⁹⁹', '٣');
    const property = fc.property(fc.string({ unit, maxLength: 14 }), (text) => {
      expect(parseMoney(text)?.amount ?? '0').toMatch(/^-?\d+(\.\d+)?$/);
    });
    fc.assert(property, { seed: 4, numRuns: 3000 });
  });
});
