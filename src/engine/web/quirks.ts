import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import * as tls from 'node:tls';
import { readBody } from './body.js';
import type { Gate, Passage, Quirks } from './gate.js';
import { USER_AGENT } from './headers.js';
import { sloppyRequest } from './sloppy-http.js';
import { CONNECT_MS, openTls } from './sockets.js';

const MOST_INTERMEDIATES = 3;
const CERTIFICATE_BYTES = 64 * 1024;

/** What would get past the error or the status with this code, added to what is `known`. Undefined if nothing would. */
export async function quirksBehind(
  code: string,
  gate: Gate,
  passage: Passage,
  known: Quirks,
): Promise<Quirks | undefined> {
  if (code.startsWith('UNABLE_TO')) {
    const ca = await completedChain(gate, passage).catch(() => undefined);
    return ca && ca.at(-1) !== known.ca?.at(-1) ? { ...known, ca } : undefined;
  }
  if (known.sloppy) return undefined;
  const isSyntax = code.startsWith('HPE_');
  if (passage.url.protocol === 'https:' && !known.http2 && (await speaksHttp2(gate, passage, known)))
    return { ...known, http2: true };
  return isSyntax ? { ...known, sloppy: true } : undefined;
}

async function speaksHttp2(gate: Gate, passage: Passage, { ca }: Quirks): Promise<boolean> {
  const socket = await openTls(gate, passage, { ca, ALPNProtocols: ['h2', 'http/1.1'] }).catch(() => undefined);
  const protocol = socket?.alpnProtocol;
  socket?.destroy();
  return protocol === 'h2';
}

let roots: string[] | undefined;

/** What Node trusts. Before version 22.15 it cannot say so itself. */
function trustedRoots(): string[] {
  const { getCACertificates } = tls as { getCACertificates?(): string[] };
  const extra = process.env.NODE_EXTRA_CA_CERTS;
  roots ??= getCACertificates?.() ?? [
    ...tls.rootCertificates,
    ...((extra && readFileSync(extra, 'latin1').match(/-----BEGIN CERT[^-]+-----[^-]+-----END CERT[^-]+-----/g)) || []),
  ];
  return roots;
}

/**
 * The trusted roots, and the certificates between one of them and the server's, fetched from where each says that its
 * issuer is. Only a chain that a trusted root has signed is given, and the handshake then verifies it again.
 */
async function completedChain(gate: Gate, passage: Passage): Promise<string[] | undefined> {
  // Nothing is sent on this connection. It only shows the certificate.
  const socket = await openTls(gate, passage, { rejectUnauthorized: false });
  let last = socket.getPeerX509Certificate();
  socket.destroy();
  const chain: string[] = [];
  const anchors = trustedRoots().map((pem) => new X509Certificate(pem));
  while (last && chain.length < MOST_INTERMEDIATES) {
    const issuer: X509Certificate | undefined = await issuerOf(last, gate, passage);
    if (!issuer || !hasSigned(issuer, last)) return undefined;
    chain.push(issuer.toString());
    if (anchors.some((root) => hasSigned(root, issuer))) return [...trustedRoots(), ...chain];
    last = issuer;
  }
  return undefined;
}

function hasSigned(issuer: X509Certificate, certificate: X509Certificate): boolean {
  return issuer.ca && certificate.checkIssued(issuer) && certificate.verify(issuer.publicKey);
}

async function issuerOf(
  { infoAccess }: X509Certificate,
  gate: Gate,
  site: Passage,
): Promise<X509Certificate | undefined> {
  let address = /^CA Issuers - URI:(http:\S+)/m.exec(infoAccess ?? '')?.[1];
  // A stranger wrote this address, so it has no more rights than the site's own host.
  const access = { hosts: site.trusted ? [site.url.host] : [], robots: false };
  for (let redirects = 0; address && redirects < 3; redirects++) {
    const passage = gate.check(new URL(address), access);
    const outgoing = { method: 'GET', headers: { 'user-agent': USER_AGENT }, signal: AbortSignal.timeout(CONNECT_MS) };
    const { headers, body } = await sloppyRequest(gate, passage, outgoing, {});
    const { bytes } = await readBody(body, undefined, CERTIFICATE_BYTES).finally(() => body.destroy());
    if (!headers.location) return new X509Certificate(bytes);
    address = new URL(String(headers.location), address).href;
  }
  return undefined;
}
