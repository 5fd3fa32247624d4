// HTTP/1 by Chromium's rules, for servers whose replies Node's parser refuses. A connection carries one request and is
// then closed, so nothing that is misread here can be taken for part of another reply.
import { validateHeaderName, validateHeaderValue } from 'node:http';
import type { Socket } from 'node:net';
import { addAbortSignal, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import type { Gate, Passage, Quirks } from './gate.js';
import { HEADER_BYTES, type Headers, type Incoming, type Outgoing } from './messages.js';
import { basicAuthorization, openTls, openTunnel } from './sockets.js';

/** Up to four stray bytes may come first. With no number, the status is 200. */
const STATUS_LINE = /^.{0,4}?HTTP\S*[ \t]*(\d*)/is;
const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
/** With two different values for one of these, Chromium refuses the reply, since it may have been forged. */
const SINGLE = ['content-length', 'content-disposition', 'location'];

export async function sloppyRequest(
  gate: Gate,
  passage: Passage,
  outgoing: Outgoing,
  { ca }: Quirks,
): Promise<Incoming> {
  const message = await written(passage, outgoing);
  const socket = addAbortSignal(outgoing.signal, await connected(gate, passage, ca));
  try {
    socket.write(message);
    const input = new Input(socket);
    let head = await headIn(input);
    while (head.statusCode >= 100 && head.statusCode < 200) head = await headIn(input);
    const isEmpty = outgoing.method === 'HEAD' || [204, 205, 304].includes(head.statusCode);
    const body = Readable.from(isEmpty ? [] : bodyIn(input, head.headers), { objectMode: false });
    const destroy = body._destroy.bind(body);
    // The generator may be waiting on the socket, and could not end before it.
    body._destroy = (error, done) => {
      socket.destroy();
      destroy(error, done);
    };
    return { ...head, body };
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

/** Plain HTTP is handed to a proxy as it is, since few allow a tunnel to port 80. */
function connected(gate: Gate, passage: Passage, ca: string[] | undefined): Promise<Socket> {
  const { url, proxy } = passage;
  const target = proxy && url.protocol === 'http:' ? { url: proxy, trusted: true } : passage;
  return target.url.protocol === 'https:' ? openTls(gate, target, { ca }) : openTunnel(gate, target);
}

async function written({ url, proxy }: Passage, { method, headers, body }: Outgoing): Promise<Buffer> {
  const content = body instanceof Readable ? await buffer(body) : Buffer.from(body ?? '');
  const viaProxy = url.protocol === 'http:' ? proxy : undefined;
  const all = {
    host: url.host,
    ...headers,
    'proxy-authorization': viaProxy && basicAuthorization(viaProxy),
    'content-length': body === undefined && /^(?:GET|HEAD)$/.test(method) ? undefined : String(content.length),
    connection: 'close',
  };
  validateHeaderName(method);
  const lines = Object.entries(all).flatMap(([name, values = []]) =>
    [values].flat().map((value) => {
      validateHeaderName(name);
      validateHeaderValue(name, value);
      return `${name}: ${value}\r\n`;
    }),
  );
  const start = `${method} ${viaProxy ? url.origin : ''}${url.pathname}${url.search} HTTP/1.1\r\n`;
  return Buffer.concat([Buffer.from(`${start}${lines.join('')}\r\n`, 'latin1'), content]);
}

class Input {
  readonly #chunks: AsyncIterator<Buffer>;
  #held: Buffer = Buffer.alloc(0);

  constructor(socket: Socket) {
    this.#chunks = socket[Symbol.asyncIterator]();
  }

  /** At most `count` bytes. None only at the end. */
  async take(count: number): Promise<Buffer> {
    if (!this.#held.length) await this.#more();
    const bytes = this.#held.subarray(0, count);
    this.#held = this.#held.subarray(bytes.length);
    return bytes;
  }

  async line(): Promise<string> {
    while (!this.#held.includes('\n')) {
      if (this.#held.length > HEADER_BYTES) throw new Error('a line of its reply never ends');
      if (!(await this.#more())) throw broken();
    }
    return (await this.take(this.#held.indexOf('\n') + 1)).toString('latin1').replace(/\r?\n$/, '');
  }

  async #more(): Promise<boolean> {
    const { value, done } = await this.#chunks.next();
    if (!done) this.#held = this.#held.length ? Buffer.concat([this.#held, value]) : value;
    return !done;
  }
}

async function headIn(input: Input): Promise<Omit<Incoming, 'body'>> {
  let start = '';
  for (let blank = 0; !start && blank < 3; blank++) start = await input.line();
  const status = STATUS_LINE.exec(start)?.[1];
  if (status === undefined) throw new Error('its reply is not HTTP');
  const lines: string[] = [];
  for (let size = 0, line = await input.line(); line; line = await input.line()) {
    size += line.length;
    if (size > HEADER_BYTES) throw new Error('its headers are too large');
    lines.push(/^[ \t]/.test(line) && lines.length ? `${lines.pop()} ${line.trim()}` : line);
  }
  const values = new Map<string, string[]>();
  for (const line of lines) {
    const colon = line.indexOf(':');
    const [name, value] = [
      line.slice(0, Math.max(0, colon)).trim().toLowerCase(),
      line.slice(colon + 1).replace(/^[ \t]+|(?<![ \t])[ \t]+$/g, ''),
    ];
    // A cookie with a control character is dropped, and no other header has a use for one.
    if (TOKEN.test(name) && !/[^\t -~\x80-\xff]/.test(value)) values.set(name, [...(values.get(name) ?? []), value]);
  }
  const headers: Headers = Object.fromEntries([...values].map(([name, all]) => [name, all.length > 1 ? all : all[0]]));
  if (isChunked(headers)) delete headers['content-length'];
  for (const name of SINGLE.filter((each) => each in headers)) {
    const distinct = new Set(
      values.get(name)?.flatMap((value) => (name === 'content-length' ? value.split(/ *, */) : value)),
    );
    if (distinct.size > 1) throw new Error(`its reply has two different ${name} headers`);
    [headers[name]] = distinct;
  }
  if (!/^\d+$/.test(String(headers['content-length']))) delete headers['content-length'];
  return { statusCode: status ? Number(status) : 200, headers };
}

function isChunked(headers: Headers): boolean {
  return /\bchunked\b/i.test(String(headers['transfer-encoding']));
}

async function* bodyIn(input: Input, headers: Headers): AsyncGenerator<Buffer> {
  if (!isChunked(headers)) return yield* bytesIn(input, Number(headers['content-length'] ?? Number.POSITIVE_INFINITY));
  for (;;) {
    const size = /^([\da-f]+)[ \t]*(?:;|$)/i.exec(await input.line())?.[1];
    if (size === undefined) throw new Error('a chunk of its reply has no size');
    if (/^0+$/.test(size)) return;
    yield* bytesIn(input, Number.parseInt(size, 16));
    if (await input.line()) throw new Error('a chunk of its reply is longer than it says');
  }
}

async function* bytesIn(input: Input, count: number): AsyncGenerator<Buffer> {
  for (let left = count; left > 0; ) {
    const bytes = await input.take(left);
    if (!bytes.length && Number.isFinite(left)) throw broken();
    if (!bytes.length) return;
    left -= bytes.length;
    yield bytes;
  }
}

function broken(): Error {
  return Object.assign(new Error('the connection closed'), { code: 'ECONNRESET' });
}
