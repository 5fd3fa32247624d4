// Chromium has a trust store of its own, and no switch that adds an authority to it. So where it would trust less than
// plain HTTP does, the gateway verifies the site's certificate itself, and shows Chromium one of its own.
import { createHash, generateKeyPairSync, sign } from 'node:crypto';
import { once } from 'node:events';
import type { Duplex } from 'node:stream';
import type { Gate, Passage } from './gate.js';
import { openTls } from './sockets.js';

const TLS_HANDSHAKE = 0x16;
/** How Chromium's hello lists its protocols, but for a WebSocket. */
const OFFERS_HTTP2 = '\x02h2\x08http/1.1';

interface Identity {
  key: string;
  cert: string;
  /** The SHA-256 of its public key, in base64, which is all that Chromium checks of it. */
  fingerprint: string;
}

interface Ends {
  site: Duplex;
  client: Duplex;
}

let identity: Identity | undefined;

/** The key is made anew for each process, and never leaves its memory. */
export function proxyIdentity(): Identity {
  if (identity) return identity;
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const spki = publicKey.export({ type: 'spki', format: 'der' });
  const hex = (text: string): Buffer => Buffer.from(text, 'hex');
  const ecdsaWithSha256 = der(0x30, hex('06082a8648ce3d040302'));
  const name = der(0x30, der(0x31, der(0x30, hex('0603550403'), der(0x0c, Buffer.from('Sitegraph')))));
  const validity = der(0x30, der(0x17, Buffer.from('200101000000Z')), der(0x17, Buffer.from('491231000000Z')));
  const signed = der(0x30, hex('a003020102020101'), ecdsaWithSha256, name, validity, name, spki);
  const certificate = der(0x30, signed, ecdsaWithSha256, der(0x03, hex('00'), sign('sha256', signed, privateKey)));
  identity = {
    key: privateKey.export({ type: 'pkcs8', format: 'pem' }).toString(),
    cert: `-----BEGIN CERTIFICATE-----\n${certificate.toString('base64').replace(/.{64}(?=.)/g, '$&\n')}\n-----END CERTIFICATE-----\n`,
    fingerprint: createHash('sha256').update(spki).digest('base64'),
  };
  return identity;
}

function der(tag: number, ...parts: Buffer[]): Buffer {
  const content = Buffer.concat(parts);
  const { length } = content;
  const size = length < 128 ? [length] : length < 256 ? [0x81, length] : [0x82, length >> 8, length & 0xff];
  return Buffer.concat([Buffer.of(tag, ...size), content]);
}

/** Both ends of a tunnel, in the clear. Throws unless the site's certificate is trusted. */
export async function verifiedTunnel(gate: Gate, passage: Passage, ends: Ends): Promise<Ends> {
  const { client: browser, site: socket } = ends;
  await once(browser, 'readable');
  const hello: Buffer | null = browser.read();
  if (hello) browser.unshift(hello);
  if (hello?.[0] !== TLS_HANDSHAKE) return ends;
  const ALPNProtocols = hello.includes(OFFERS_HTTP2) ? ['h2', 'http/1.1'] : ['http/1.1'];
  const { origin } = passage.url;
  const known = gate.quirks.get(origin) ?? {};
  const site = await openTls(gate, passage, { socket, ca: known.ca, ALPNProtocols }).catch(async (error) => {
    const { quirksBehind } = await import('./quirks.js');
    const found = /^UNABLE_TO/.test(error.code) && (await quirksBehind(error.code, gate, passage, known));
    if (!found) throw error;
    gate.quirks.set(origin, found);
    return openTls(gate, passage, { ca: found.ca, ALPNProtocols });
  });
  const { TLSSocket } = await import('node:tls');
  if (browser.destroyed) return { site, client: browser };
  const { key, cert } = proxyIdentity();
  const options = { isServer: true, key, cert, ALPNProtocols: [site.alpnProtocol || 'http/1.1'] };
  return { site, client: new TLSSocket(browser as import('node:net').Socket, options) };
}
