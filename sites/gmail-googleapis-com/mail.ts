import { type AdapterContext, decodeBytes } from 'sitegraph';
import { call } from './api.js';

interface Part {
  mimeType?: string;
  filename?: string;
  headers?: { name: string; value: string }[];
  body?: { data?: string; attachmentId?: string; size?: number };
  parts?: Part[];
}

export interface ApiMessage {
  id: string;
  threadId: string;
  labelIds?: string[];
  snippet?: string;
  internalDate: string;
  payload: Part;
}

export async function toMessage(ctx: AdapterContext, message: ApiMessage): Promise<Record<string, unknown>> {
  const { id, threadId, labelIds = [], snippet = '', internalDate, payload } = message;
  const parts = partsOf(payload);
  const [text, html] = [await bodyOf(ctx, id, parts, 'text/plain'), await bodyOf(ctx, id, parts, 'text/html')];
  return {
    ...Object.fromEntries(['subject', 'from', 'to', 'cc'].map((name) => [name, headerOf(payload, name)])),
    id,
    thread: threadId,
    labels: labelIds,
    unread: labelIds.includes('UNREAD'),
    date: new Date(Number(internalDate)),
    snippet: textOf(ctx, snippet),
    text: text ?? (html && textOf(ctx, html)),
    html,
    attachments: parts.filter((part) => part.filename).map((part) => ({ ...part, size: part.body?.size })),
  };
}

/** Gmail escapes a snippet as HTML too. */
export function textOf(ctx: AdapterContext, html: string): string | null {
  return ctx.read(html, { words: 'body' }).words ?? null;
}

/** The parts of an attached message are its own. */
function partsOf(part: Part): Part[] {
  return part.filename ? [part] : [part, ...(part.parts ?? []).flatMap(partsOf)];
}

function headerOf({ headers = [] }: Part, wanted: string): string | null {
  return headers.find(({ name }) => name.toLowerCase() === wanted)?.value ?? null;
}

async function bodyOf(ctx: AdapterContext, id: string, parts: Part[], type: string): Promise<string | null> {
  const texts: string[] = [];
  for (const part of parts.filter(({ mimeType, filename }) => mimeType === type && !filename)) {
    // Gmail keeps a long body apart, as it does an attachment.
    const apart = part.body?.attachmentId;
    const body = apart ? await call<Part['body']>(ctx, `/messages/${id}/attachments/${apart}`) : part.body;
    if (body?.data) texts.push(decode(Buffer.from(body.data, 'base64url'), headerOf(part, 'content-type')));
  }
  return texts.length ? texts.join('\n') : null;
}

/** A part may name its old charset though it now is UTF-8. Text in another charset is seldom valid UTF-8. */
function decode(bytes: Uint8Array, contentType: string | null): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    const charset = /charset="?([\w-]+)/i.exec(contentType ?? '')?.[1];
    return decodeBytes(bytes, charset ?? 'latin1');
  }
}

/** A plain-text mail as RFC 2822 has it, in base64url. */
export function rawMail({
  to,
  cc = [],
  subject,
  body,
}: {
  to: string[];
  cc?: string[];
  subject: string;
  body: string;
}): string {
  const lines = [
    ...Object.entries({ To: to, Cc: cc }).flatMap(([name, list]) =>
      list.length ? `${name}: ${list.join(',\r\n ')}` : [],
    ),
    `Subject: ${headerText(subject)}`,
    'MIME-Version: 1.0',
    'Content-Type: text/plain; charset=UTF-8',
    'Content-Transfer-Encoding: base64',
    '',
    ...(base64(body.replace(/\r?\n/g, '\r\n')).match(/.{1,76}/g) ?? []),
  ];
  return Buffer.from(`${lines.join('\r\n')}\r\n`).toString('base64url');
}

/** Anything but a short line of ASCII is encoded (RFC 2047), so that no subject can add a header. */
function headerText(text: string): string {
  if (/^[ -~]{0,900}$/.test(text) && !text.includes('=?')) return text;
  return (text.match(/.{1,10}/gsu) ?? []).map((piece) => `=?UTF-8?B?${base64(piece)}?=`).join('\r\n ');
}

function base64(text: string): string {
  return Buffer.from(text).toString('base64');
}
