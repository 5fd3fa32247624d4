import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { snapshotOf } from '../../src/engine/page/decode.js';

const bytesOf = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const decode = (bytes, type) =>
  snapshotOf({
    url: 'https://a.example/',
    status: 200,
    headers: type ? { 'content-type': type } : {},
    bytes,
    fetchedAt: 0,
  });
const NIHON = [0x93, 0xfa, 0x96, 0x7b];

describe("a reply's text", () => {
  it.each([
    ['Shift_JIS declared only in a meta tag', bytesOf('<meta charset="shift_jis"><p>', NIHON), 'text/html', '日本'],
    [
      'a declaration late in the head',
      bytesOf(`<head><!--${' '.repeat(3000)}--><meta charset=sjis><p>`, NIHON),
      'text/html',
      '日本',
    ],
    ['windows-1252 under the name Latin-1', bytesOf('<p>', [0x80, 0x35]), 'text/html; charset=ISO-8859-1', '€5'],
    ['windows-1252 with no declaration', bytesOf('<p>caf', [0xe9, 0x20, 0x80]), 'text/html', 'café €'],
    ['UTF-8 with no declaration', bytesOf('<p>café €'), 'text/html', 'café €'],
    ['UTF-8 under a nonsense label', bytesOf('<meta charset="banana"><p>café'), 'text/html; charset=none', 'café'],
    ['UTF-8 that is cut off within a character', bytesOf('<p>café café', [0xe2, 0x82]), 'text/html', 'café café'],
    [
      'a header that overrules the meta tag',
      bytesOf('<meta charset="shift_jis"><p>café'),
      'text/html; charset="UTF-8"',
      'café',
    ],
    ['a header that was sent twice', bytesOf('<p>', NIHON), 'text/html; charset=shift_jis, text/html', '日本'],
    ['a header in capitals, with other parameters', bytesOf('<p>', NIHON), 'TEXT/HTML;level=1; CHARSET=sjis', '日本'],
    [
      'undeclared UTF-8 with one stray byte',
      bytesOf('<p>Größe für Käufer ', [0xff], ' schön'),
      'text/html',
      'Größe für',
    ],
    ['undeclared windows-1250 on a Polish page', bytesOf('<html lang=pl><p>12 z', [0xb3]), 'text/html', '12 zł'],
    ['a byte-order mark that overrules the header', bytesOf('\ufeff<p>café'), 'text/html; charset=koi8-r', 'café'],
    ['an XML declaration', bytesOf('<?xml version="1.0" encoding="windows-1251"?><a>', [0xe4, 0xe0]), 'text/xml', 'да'],
    [
      'undeclared Shift_JIS',
      bytesOf('<p>', NIHON, [0x82, 0xcc, 0x82, 0xa8, 0x93, 0x58, 0x82, 0xc5, 0x82, 0xb7]),
      'text/html',
      '日本のお店です',
    ],
    [
      'undeclared windows-1251',
      bytesOf('<p>', [0xcd, 0xee, 0xe2, 0xee, 0xf1, 0xf2, 0xe8, 0x20, 0xe4, 0xed, 0xff]),
      'text/html',
      'Новости дня',
    ],
  ])('is right for %s', (_, bytes, type, text) => {
    expect(decode(bytes, type).body).toContain(text);
  });

  it('is the same under any byte-order mark', () => {
    const property = fc.property(fc.string({ unit: 'grapheme' }), (text) => {
      const html = `<p>${text}</p>`;
      const wide = Buffer.from(`\ufeff${html}`, 'utf16le');
      for (const bytes of [Buffer.from(html), Buffer.from(`\ufeff${html}`), wide, Buffer.from(wide).swap16()]) {
        expect(decode(bytes, 'text/html')).toMatchObject({ kind: 'html', body: html });
      }
    });
    fc.assert(property, { seed: 9 });
  });
});

describe("a reply's kind", () => {
  it.each([
    ['%PDF-1.7\n', 'text/html', 'pdf'],
    ['<!doctype html><p>A file starts with %PDF-1.7', 'application/pdf', 'html'],
    ['{"a":1}', 'text/html', 'json'],
    ['{"a":', 'application/json', 'json'],
    ['<html><body>Sign in', 'application/json', 'html'],
    ['[1] is a footnote', 'text/plain', 'text'],
    ['<?xml version="1.0"?><rss version="2.0">', 'text/html', 'xml'],
    ['<?xml version="1.0"?>\n<html xmlns="x">', 'application/xhtml+xml', 'html'],
    ['<div>Kite</div>', undefined, 'html'],
    ['<p align="center">A readme</p>', 'text/plain', 'text'],
    ['GIF89a', 'text/html', 'binary'],
    ['\0\x01\x02', 'application/octet-stream', 'binary'],
    ['', 'text/html', 'html'],
  ])('of %j declared as %s is %s', (body, type, kind) => {
    expect(decode(Buffer.from(body), type).kind).toBe(kind);
  });
});
