import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseValue, valueFromJson } from '../../src/engine/page/values/index.js';

const context = { baseUrl: 'https://books.example/books/lavinia', locale: 'de' };
const outcome = (parsed) => (parsed.state === 'found' ? parsed.value : parsed.state);
const author = { kind: 'link', entity: 'books.Author', key: 'slug', template: 'https://books.example/authors/{slug}' };
const repo = { kind: 'link', entity: 'git.Repo', key: 'name', template: 'https://git.example/{+name}' };
const condition = { kind: 'enum', values: ['NEW', 'LIKE_NEW', 'IN_STOCK', 'NONE'] };
const KINDS = ['string', 'int', 'number', 'boolean', 'date', 'datetime', 'url', 'money', 'json'].map((kind) => ({
  kind,
}));
const person = {
  kind: 'object',
  fields: [
    { name: 'name', type: { kind: 'string' }, optional: false },
    { name: 'born', type: { kind: 'date' }, optional: true },
  ],
};

describe('page text', () => {
  it.each([
    ['../authors/le-guin', { kind: 'url' }, 'https://books.example/authors/le-guin'],
    ['javascript:void(0)', { kind: 'url' }, 'invalid'],
    ['Read more', { kind: 'url' }, 'invalid'],
    ['/authors/le%20guin?ref=1', author, 'le guin'],
    ['le-guin', author, 'le-guin'],
    ['/publishers/harcourt', author, 'invalid'],
    ['ann/kite', repo, 'ann/kite'],
    ['tehanu', { kind: 'link', entity: 'books.Book' }, 'https://books.example/books/tehanu'],
    ['Ja', { kind: 'boolean' }, true],
    ['Out of stock', { kind: 'boolean' }, false],
    ['Perhaps', { kind: 'boolean' }, 'invalid'],
    ['Like new!', condition, 'LIKE_NEW'],
    ['Condition: like new', condition, 'LIKE_NEW'],
    ['https://schema.org/InStock', condition, 'IN_STOCK'],
    ['None', condition, 'NONE'],
    ['Not in stock', condition, 'invalid'],
    ['New, in stock', condition, 'ambiguous'],
    ['–', { kind: 'string' }, 'blank'],
    ['Unknown', { kind: 'string' }, 'Unknown'],
    ['[1, "2"]', { kind: 'array', of: { kind: 'int' } }, [1, 2]],
  ])('%s as %o is %o', (text, type, expected) => {
    expect(outcome(parseValue(text, type, context))).toEqual(expected);
  });
});

describe('a JSON value', () => {
  it.each([
    ['1.249', { kind: 'number' }, 1.249],
    ['1.249,50 €', { kind: 'money' }, { amount: '1249.50', currency: 'EUR', symbol: '€' }],
    [0.1 + 0.2, { kind: 'money' }, { amount: '0.3', currency: null, symbol: null }],
    [{ amount: '9.500', currency: 'eur' }, { kind: 'money' }, { amount: '9.500', currency: 'EUR', symbol: null }],
    [
      { amount: '9.50', currency: null, symbol: '$' },
      { kind: 'money' },
      { amount: '9.50', currency: null, symbol: '$' },
    ],
    [{ cents: 950 }, { kind: 'money' }, 'invalid'],
    [1709632800, { kind: 'datetime' }, '2024-03-05T10:00:00Z'],
    [1709632800000, { kind: 'date' }, '2024-03-05'],
    [new Date(1709632800000), { kind: 'datetime' }, '2024-03-05T10:00:00Z'],
    [new Date(Number.NaN), { kind: 'date' }, 'invalid'],
    [2024, { kind: 'date' }, 'invalid'],
    [42, { kind: 'string' }, '42'],
    ['  code\n', { kind: 'string' }, '  code\n'],
    [{ rendered: 'x' }, { kind: 'string' }, 'invalid'],
    [true, { kind: 'int' }, 'invalid'],
    ['', { kind: 'int' }, 'blank'],
    [0, { kind: 'boolean' }, false],
    [{ slug: 'le-guin' }, author, 'le-guin'],
    ['novel', { kind: 'array', of: { kind: 'string' } }, 'invalid'],
    [[], { kind: 'array', of: { kind: 'string' } }, []],
    [{ name: 'Ann', other: 1 }, person, { name: 'Ann', born: null }],
    [{ born: '1929-10-21' }, person, 'invalid'],
  ])('%o as %o is %o', (value, type, expected) => {
    expect(outcome(valueFromJson(value, type, context))).toEqual(expected);
  });

  it('names the item and the field that are wrong', () => {
    const parsed = valueFromJson(
      [{ name: 'Ann' }, { name: 'Bo', born: 'soon' }],
      { kind: 'array', of: person },
      context,
    );
    expect(parsed.reason).toBe('Item 2: born: "soon" is not a date.');
  });

  it('never throws, and stays the same when it is parsed again', () => {
    const types = fc.constantFrom(...KINDS, condition, person, { kind: 'array', of: { kind: 'money' } });
    const property = fc.property(
      fc.anything({ withDate: true, withBigInt: true, maxDepth: 1 }),
      types,
      (value, type) => {
        const parsed = valueFromJson(value, type, context);
        if (parsed.state === 'found' && parsed.value !== null)
          expect(valueFromJson(parsed.value, type, context)).toEqual(parsed);
      },
    );
    fc.assert(property, { seed: 8, numRuns: 5000 });
  });
});
