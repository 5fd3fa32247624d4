import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readRows } from '../../src/cli/batch/file.js';
import { toSelector } from '../../src/contracts/selector.js';
import { fillTemplate, matchTemplate } from '../../src/contracts/url-template.js';
import { valuesAt } from '../../src/engine/read/json-path.js';
import { readCursor, writeCursor } from '../../src/resolvers/cursor.js';
import { tempFolder } from '../support/gateway.js';

const seeded = { seed: 1, numRuns: 300 };
const awkward = fc.string({ unit: fc.constantFrom(...'ab1/?#&=%+ .@:,;"\\é語{}', '%2F', '%25'), minLength: 1 });
const word = fc.stringMatching(/^[a-z][a-z-]{0,8}$/);

it('takes any value back out of the address that it was put in', () => {
  const template = 'https://site.example/a/{key}/b?q={text}&n=1';
  const key = awkward.filter((text) => text !== '.' && text !== '..');
  fc.assert(
    fc.property(fc.record({ key, text: awkward }), (values) => {
      const url = new URL(fillTemplate(template, values));
      expect([url.host, url.pathname.split('/').length, [...url.searchParams.keys()], url.hash]).toEqual([
        'site.example',
        4,
        ['q', 'n'],
        '',
      ]);
      expect(matchTemplate(template, url.href)).toEqual(values);
    }),
    seeded,
  );
});

it("tells a selector's attribute from an @ within its CSS", () => {
  fc.assert(
    fc.property(word, word, (name, attr) => {
      const css = `a[href="mailto:${name}@site.example"]`;
      expect([toSelector(css), toSelector(`${css}@${attr}`), toSelector(`@${attr}`)]).toEqual([
        { css },
        { css, attr },
        { attr },
      ]);
    }),
    seeded,
  );
});

it('finds a value at the path that it was put at, and throws for no path', () => {
  fc.assert(
    fc.property(
      fc.array(fc.oneof(word, fc.nat(3)), { minLength: 1, maxLength: 6 }),
      fc.jsonValue(),
      fc.string(),
      (steps, json, text) => {
        const nested = steps.reduceRight(
          (inner, step) => (typeof step === 'number' ? [...Array(step).fill(0), inner] : { [step]: inner }),
          json,
        );
        expect(
          valuesAt(nested, steps.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`)).join('')),
        ).toEqual([json]);
        expect(valuesAt(json, text)).toBeInstanceOf(Array);
      },
    ),
    seeded,
  );
});

it('reads a cursor back, and refuses it with any one character changed', () => {
  const signer = { key: 'key', list: 'list' };
  fc.assert(
    fc.property(awkward, fc.nat(), (url, offset) => {
      const position = { version: 1, page: { by: 'page', url }, offset, rows: [], pages: [] };
      const cursor = writeCursor(position, signer);
      const at = offset % cursor.length;
      expect(readCursor(cursor, signer)).toEqual(position);
      expect(() =>
        readCursor(cursor.slice(0, at) + (cursor[at] === 'A' ? 'B' : 'A') + cursor.slice(at + 1), signer),
      ).toThrow(/not a cursor/);
      expect(() => readCursor(cursor, { ...signer, list: 'other' })).toThrow(/not a cursor/);
    }),
    seeded,
  );
});

it('reads back any rows that a spreadsheet could have saved', () => {
  const path = join(tempFolder(), 'rows.csv');
  const cell = fc
    .tuple(awkward, fc.constantFrom('', '\nx', '\tx'))
    .map((parts) => parts.join('').trim())
    .filter(Boolean);
  const saving = fc.record({
    delimiter: fc.constantFrom(',', ';', '\t'),
    record_delimiter: fc.constantFrom('\n', '\r\n'),
    bom: fc.boolean(),
    quoted: fc.boolean(),
  });
  fc.assert(
    fc.property(fc.array(fc.record({ url: cell, objective: cell }), { maxLength: 5 }), saving, (rows, options) => {
      writeFileSync(
        path,
        stringify(rows, { ...options, quoted_match: /\n/, header: true, columns: ['url', 'objective'] }),
      );
      expect(readRows(path, ['url', 'objective']).map(({ values }) => values)).toEqual(rows);
    }),
    seeded,
  );
});
