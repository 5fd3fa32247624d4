import { describe, expect, it } from 'vitest';
import { Sheet } from '../../src/cli/batch/cells.js';

/** Each cell of a column as its value, or as `refused`. */
function column(type, cells, locale?) {
  const sheet = new Sheet(cells.map((cell) => ({ Cell: cell })));
  const field = { name: 'cell', type: typeof type === 'string' ? { kind: type } : type };
  return cells.map((cell) => {
    try {
      return sheet.readJson(cell, field, { locale });
    } catch (error) {
      return error.code === 'BAD_INPUT' ? 'refused' : error;
    }
  });
}

describe("a batch's cell", () => {
  it.each([
    ['number', '46.50', 46.5],
    ['number', '(46.50)', -46.5],
    ['number', '($1,046.50)', -1046.5],
    ['number', '$ (46.50)', -46.5],
    ['number', '46,50-', -46.5],
    ['number', '−1 046,50 €', -1046.5],
    ['number', '.5', 0.5],
    ['number', '1.5E-07', 1.5e-7],
    ['int', '+1,200', 1200],
    ['int', '007', 7],
    ['int', '12.00', 12],
    ['money', '(€46.50)', expect.objectContaining({ amount: '-46.50', currency: 'EUR' })],
    ['money', '46,50 CHF', expect.objectContaining({ amount: '46.50', currency: 'CHF' })],
    ['boolean', 'TRUE', true],
    ['boolean', 0, false],
    ['string', 4711, '4711'],
    ['date', 'Friday, 3rd May 2024', '2024-05-03'],
    ['date', '3. März 2024', '2024-03-03'],
    ['date', '31.05.24', '2024-05-31'],
    ['datetime', '2024-05-03T10:30:00Z', expect.stringMatching(/^2024-05-03T10:30:00/)],
    [{ kind: 'enum', values: ['IN_STOCK', 'NEW'] }, 'In stock', 'IN_STOCK'],
    [{ kind: 'array', of: { kind: 'int' } }, '[1, "(2)"]', [1, -2]],
  ])('of type %j reads %j', (type, cell, value) => expect(column(type, [cell])).toEqual([value]));

  it.each([
    [
      'number',
      ['#DIV/0!', 'Err:502', '#N/A', '####', '15%', '1.2k', '12 pcs', '12 PCS', 'about 5', '4/5', '(-5)', '--5', '5-6'],
    ],
    ['int', ['1.23457E+11', 'A-17', '1.5']],
    ['money', ['#DIV/0!', 'was €5', 'from €5', 'free']],
    ['date', ['not before 3 May 2024', 'yesterday', '3 May', '03/05/2024', '45415']],
    ['string', [2 ** 60]],
    [{ kind: 'enum', values: ['NEW', 'USED'] }, ['almost new']],
    [{ kind: 'array', of: { kind: 'int' } }, ['Err:502', '["#DIV/0!"]']],
  ])('of type %j is refused unless all of it is the value', (type, cells) =>
    expect(cells.map((cell) => [cell, ...column(type, [cell])])).toEqual(cells.map((cell) => [cell, 'refused'])),
  );

  it("is no text when it is a spreadsheet's error", () => {
    const read = (cell) => new Sheet([]).read(cell, { name: 'note', type: { kind: 'string' } });
    expect(() => read('#REF!')).toThrow(`note: "#REF!" is a spreadsheet's error`);
    expect(read('#WOW!')).toBe('#WOW!');
  });

  it("takes its date order and decimal mark from its column, before the source's locale", () => {
    expect(column('date', ['03/05/2024', '13/05/2024'], 'en-US')).toEqual(['2024-05-03', '2024-05-13']);
    expect(column('date', ['03.05.2024', '05.13.2024'])).toEqual(['2024-03-05', '2024-05-13']);
    expect(column('date', ['03/05/2024'], 'en-US')).toEqual(['2024-03-05']);
    expect(column('date', ['03/05/2024', '13/05/2024', '05/14/2024'], 'en-US')[0]).toBe('refused');
    expect(column('number', ['1,249', '46,50'], 'en-US')).toEqual([1.249, 46.5]);
    expect(column('number', ['1,249', '46.50'])).toEqual([1249, 46.5]);
  });
});
