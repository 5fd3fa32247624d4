import JSON5 from 'json5';
import { z } from 'zod';
import { SitegraphError } from '../../../contracts/failure.js';
import type { Exchange, HeaderMap } from '../../../contracts/snapshot.js';

const Pairs = z.array(z.object({ name: z.string(), value: z.string().default('') })).default([]);

const Entry = z.object({
  request: z.object({
    method: z.string(),
    url: z.string().refine(URL.canParse, 'must be a whole address'),
    headers: Pairs,
    postData: z.object({ mimeType: z.string().nullish(), text: z.string().optional(), params: Pairs }).nullish(),
  }),
  response: z.object({
    status: z.number(),
    headers: Pairs,
    content: z
      .object({ mimeType: z.string().nullish(), text: z.string().nullish(), encoding: z.string().nullish() })
      .default({}),
  }),
});

const Har = z.object({ log: z.object({ entries: z.array(Entry) }) });

/** The HTTP requests of a recording, in order. Throws BAD_INPUT with the place of the first fault. */
export function parseHar(text: string, file: string): Exchange[] {
  const refused = (cause: string): SitegraphError =>
    new SitegraphError('BAD_INPUT', `${file} ${cause}.`, {
      hint: "Save it again from the browser's network panel, as HAR with content.",
    });
  let json: unknown;
  try {
    json = JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch {
    throw refused(`is not JSON${placeOfFault(text)}`);
  }
  const parsed = Har.safeParse(json);
  if (parsed.success)
    return parsed.data.log.entries.filter(({ request }) => /^https?:/i.test(request.url)).map(exchangeOf);
  const { path, message } = parsed.error.issues[0] as z.core.$ZodIssue;
  throw refused(`is not a HAR file at ${z.core.toDotPath(path) || 'its top'}: ${message}`);
}

/** The built-in parser does not always say where, and quotes the text, which may be a token. */
function placeOfFault(text: string): string {
  try {
    JSON5.parse(text);
  } catch (error) {
    const { lineNumber, columnNumber } = error as { lineNumber: number; columnNumber: number };
    return ` at line ${lineNumber}, column ${columnNumber}`;
  }
  try {
    JSON.parse(text);
  } catch (error) {
    const lines = text.slice(0, Number(/position (\d+)/.exec(String(error))?.[1])).split('\n');
    if (/position \d/.test(String(error))) return ` at line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
  }
  return '';
}

function exchangeOf({ request, response }: z.infer<typeof Entry>): Exchange {
  const { text, encoding } = response.content;
  const mimeType = response.content.mimeType ?? '';
  const { postData } = request;
  const form = new URLSearchParams(postData?.params.map(({ name, value }) => [name, value])).toString();
  const isText = /json|text\/(plain|html)|^$/.test(mimeType);
  return {
    method: request.method.toUpperCase(),
    url: request.url,
    requestHeaders: { ...(postData?.mimeType && { 'content-type': postData.mimeType }), ...headersOf(request.headers) },
    requestBody: postData?.text || form || undefined,
    status: response.status,
    responseHeaders: { 'content-type': mimeType, ...headersOf(response.headers) },
    responseBody: isText && text ? (encoding === 'base64' ? Buffer.from(text, 'base64').toString() : text) : undefined,
  };
}

function headersOf(pairs: z.infer<typeof Pairs>): HeaderMap {
  const headers = new Map<string, string>();
  for (const { name, value } of pairs) {
    const key = name.toLowerCase();
    // HTTP/2 sends each cookie in a header of its own.
    headers.set(key, key === 'cookie' && headers.has(key) ? `${headers.get(key)}; ${value}` : value);
  }
  return Object.fromEntries(headers);
}
