import { describe, expect, it } from 'vitest';
import { parseDate, parseMoney, parseValue } from '../../src/engine/page/values/index.js';

describe('a price with a word beside it', () => {
  it.each([
    ['₹ 1.25 Cr', 'en-IN', '12500000'],
    ['Rs. 45 L', 'en-IN', '4500000'],
    ['₹1 crore 20 lakh', 'en-IN', '12000000'],
    ['2,3 M€', 'fr', '2300000'],
    ['1,2 Md€', 'fr', '1200000000'],
    ['450 k€', 'fr', '450000'],
    ['3,2 milj. €', 'fi', '3200000'],
    ['4,5 Mkr', 'sv', '4500000'],
    ['120 TEUR', 'de', '120000'],
    ['2 Billionen Euro', 'de', '2000000000000'],
    ['1億2000万円', 'ja', '120000000'],
    ['3万5,000円', 'ja', '35000'],
    ['1億2千500万円', 'ja', '125000000'],
    ['3千万円', 'ja', '30000000'],
    ['1억 2,000만원', 'ko', '120000000'],
    ['Rp 1,5 juta', 'id', '1500000'],
    ['Rp 2 M', 'id', '2000000000'],
    ['Rp 750rb', 'id', '750000'],
    ['2,5 tỷ đồng', 'vi', '2500000000'],
    ['2 tỷ 500 triệu', 'vi', '2500000000'],
    ['R$ 450 mil', 'pt-BR', '450000'],
    ['R$ 1,2 mi', 'pt-BR', '1200000'],
    ['2 mil millones de euros', 'es', '2000000000'],
    ['4,5 Milyon TL', 'tr', '4500000'],
    ['850 bin TL', 'tr', '850000'],
    ['2.5 ล้านบาท', 'th', '2500000'],
    ['1.5 مليون ريال', 'ar', '1500000'],
    ['EUR 2m', 'en', '2000000'],
    ['$1.5B', 'en', '1500000000'],
    ['€ 450.000 k.k.', 'nl', '450000'],
    ['$25 T-shirt', 'en', '25'],
    ['£5 M&S voucher', 'en', '5'],
    ['$5 each', 'en', '5'],
    ['£5 delivery', 'en', '5'],
    ['€ 15 inkl. MwSt.', 'de', '15'],
    ['€ 25 m²', 'de', '25'],
    ['20 TL', 'tr', '20'],
    ['5 KM', 'bs', '5'],
  ])('reads %s in %s', (text, locale, amount) => expect(parseMoney(text, { locale })?.amount).toBe(amount));

  it.each([
    ['R$ 450 mil', undefined],
    ['€ 3,5 zorp', 'de'],
    ['12 zorp €', 'fr'],
    ['$4 gazillion', 'en'],
    ['₦5 miliyan', 'en'],
    ['Rp 1,25 jeti', 'id'],
    ['Rp 2 M', undefined],
    ['1万5元', 'zh'],
    ['2 tỷ 5', 'vi'],
    ['TSh milioni 5', 'sw'],
    ['$3 grand', 'en'],
    ['$10 Mill Creek', 'en'],
    ['1.250 zorp €', 'de'],
    ['1.250 mila €', undefined],
    ['from 1 to 2 million €', 'en'],
  ])('refuses %s in %s', (text, locale) => expect(parseMoney(text, { locale })).toBeNull());
});

it.each([
  ['1,2 B görüntüleme', 'tr', 1200],
  ['3,4 mil seguidores', 'es', 3400],
  ['1.2m followers', 'en', 1200000],
  ['4,5 bin', undefined, 'ambiguous'],
  ['12 miles', 'en', 12],
  ['250 milliliters', 'en', 250],
  ['1.8 m', 'en', 1.8],
  ['5千米', 'zh', 5],
  ['1.2B', 'en', 'ambiguous'],
  ['3 miljardia', 'en', 'ambiguous'],
])('reads the number %s in %s as %s', (text, locale, expected) => {
  const parsed = parseValue(text, { kind: 'number' }, { locale });
  expect(parsed.state === 'found' ? parsed.value : parsed.state).toBe(expected);
});

describe('a date of another calendar', () => {
  it.each([
    ['1446/02/10 هـ', 'ar-SA'],
    ['١٠/٠٢/١٤٤٦هـ', undefined],
    ['10 صفر 1446', 'ar'],
    ['۱۴۰۳/۰۵/۲۴', 'fa-IR'],
    ['1403-05-24', 'fa'],
    ['۲۴ مرداد ۱۴۰۳', undefined],
    ['令和6年8月14日', undefined],
    ['R6.8.14', 'ja'],
    ['令6.8.14', 'ja'],
    ['民國113年8月14日', undefined],
    ['113/08/14', 'zh-TW'],
    ['2567-08-14', 'th'],
    ['14 ส.ค. 67', 'th'],
  ])('reads %s in %s', (text, locale) => expect(parseDate(text, { locale })).toBe('2024-08-14'));

  it.each([
    ['۱۴۰۳/۰۵/۲۴', undefined],
    ['1446-02-10', 'ar'],
    ['1403/05/24', 'en'],
    ['10.02.1446', 'en-GB'],
    ['10/02/46', 'ar-SA'],
    ['99/08/14', 'zh-TW'],
    ['农历2024年7月11日', 'zh'],
    ['14/08/2567', 'en-GB'],
    ['२०८१-०४-३०', undefined],
    ['2081/04/30', 'ne'],
    ['08/12/2016 ዓ.ም', 'am'],
  ])('refuses %s in %s', (text, locale) => expect(parseDate(text, { locale })).toBeNull());

  it('leaves our own history alone', () => {
    expect(['12 October 1492', '1415-10-25'].map((text) => parseDate(text))).toEqual(['1492-10-12', '1415-10-25']);
  });
});
