import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { classifyAddress, classifyHostname } from '../../src/engine/web/address.js';
import { hostList } from '../../src/engine/web/hosts.js';
import { retryAfterMs } from '../../src/engine/web/status.js';

describe('the class of an address', () => {
  it.each([
    ['public', '93.184.216.34 172.32.0.1 100.128.0.1 2606:2800:220:1::1 ::ffff:93.184.216.34 64:ff9b::5db8:d822'],
    ['loopback', '127.0.0.1 127.9.9.9 ::1 ::ffff:127.0.0.1 ::ffff:7f00:1'],
    ['private', '0.0.0.0 10.1.2.3 172.16.0.1 192.168.0.1 169.254.1.1 100.64.0.1 198.18.0.1 224.0.0.1 255.255.255.255'],
    [
      'private',
      ':: fe80::1 fe80::1%eth0 fd00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: 2001::1 junk',
    ],
  ])('is %s for %s', (kind, addresses) => {
    for (const address of addresses.split(' ')) expect([address, classifyAddress(address)]).toEqual([address, kind]);
  });

  it.each([
    '2130706433',
    '0x7f000001',
    '0177.0.0.1',
    '127.1',
    '127.0.0.1.',
    '①②⑦.0.0.1',
    '%31%32%37.0.0.1',
    '[0:0:0:0:0:ffff:127.0.0.1]',
    'LOCALHOST.',
    'a.localhost',
  ])('is loopback for the spelling %s', (host) =>
    expect(classifyHostname(new URL(`http://${host}/`).hostname)).toBe('loopback'),
  );

  it('is the same for an IPv4 address and its IPv6 form', () => {
    fc.assert(
      fc.property(fc.ipV4(), (ip) => classifyAddress(ip) === classifyAddress(`::ffff:${ip}`)),
      { seed: 1, numRuns: 2000 },
    );
  });
});

describe('a list of hosts', () => {
  it.each([
    ['shop.example', 'https://SHOP.example.:8443/', true],
    ['shop.example', 'https://shop.example.evil.example/', false],
    ['shop.example', 'https://shop.example@evil.example/', false],
    ['shop.example:443', 'https://shop.example/', true],
    ['shop.example:80', 'https://shop.example/', false],
    ['*.example.org', 'https://a.b.example.org/', true],
    ['*.example.org', 'https://badexample.org/', false],
    ['http://shop.example:81/', 'http://shop.example:81/a', true],
    ['::1', 'http://[::1]:81/', true],
    ['10.0.0.0/8', 'http://10.2.3.4/', true],
    ['10.0.0.0/8', 'http://11.2.3.4/', false],
  ])('with %s matches %s: %s', (entry, url, expected) => expect(hostList([entry]).has(new URL(url))).toBe(expected));

  it('names an entry that is no host', () => {
    expect(() => hostList(['shop.example/path'])).toThrow('"shop.example/path" is not a host');
  });
});

describe('Retry-After', () => {
  const now = Date.parse('2026-01-01T00:00:00Z');
  it.each([
    ['7', 7000],
    ['Thu, 01 Jan 2026 00:00:30 GMT', 30_000],
    ['Thu Jan  1 00:00:30 2026', 30_000],
    ['Wed, 31 Dec 2025 00:00:00 GMT', 0],
    ['-5', undefined],
    ['soon', undefined],
  ])('reads %s', (value, ms) => expect(retryAfterMs({ 'retry-after': value }, now)).toBe(ms));

  it("counts a date from the server's own clock", () => {
    expect(
      retryAfterMs({ 'retry-after': 'Mon, 01 Jan 2001 00:00:09 GMT', date: 'Mon, 01 Jan 2001 00:00:00 GMT' }, now),
    ).toBe(9000);
  });

  it('is never negative or NaN', () => {
    const valid = (value: string) => (retryAfterMs({ 'retry-after': value }, now) ?? 0) >= 0;
    fc.assert(fc.property(fc.oneof(fc.string(), fc.date({ noInvalidDate: true }).map(String)), valid), { seed: 1 });
  });
});
