import { getHeapStatistics } from 'node:v8';
import { SitegraphError } from './failure.js';

/** Past this, V8 ends the process. What could reach it is limited to a share of it. */
export const HEAP_BYTES = getHeapStatistics().heap_size_limit;
export const MORE_HEAP = 'give Node a larger heap with --max-old-space-size';

/** V8 collects well before this share is in use, unless most of that is alive. */
const FULL = 0.8;

export function isHeapFull(): boolean {
  return getHeapStatistics().used_heap_size > HEAP_BYTES * FULL;
}

/** The heap that each value of a JSON text is allowed. A request is copied several times on its way to a run. */
const VALUE_BYTES = { request: 1000, reply: 200 } as const;
const [QUOTE, COMMA, BRACKET, BACKSLASH, BRACE] = [34, 44, 91, 92, 123];

/** Throws TOO_LARGE for JSON that could fill the heap. `{},` takes 3 bytes as text, and over 60 when parsed. */
export function checkJsonSize(json: string | Uint8Array, kind: keyof typeof VALUE_BYTES): void {
  const most = Math.floor(HEAP_BYTES / VALUE_BYTES[kind]);
  if (json.length <= most) return;
  let [values, inString] = [0, false];
  for (let at = 0; at < json.length && values <= most; at++) {
    const code = typeof json === 'string' ? json.charCodeAt(at) : json[at];
    if (code === QUOTE) inString = !inString;
    else if (inString) at += Number(code === BACKSLASH);
    else if (code === COMMA || code === BRACKET || code === BRACE) values++;
  }
  if (values <= most) return;
  throw new SitegraphError('TOO_LARGE', `The ${kind} has more than ${most} values in its JSON.`, {
    hint: `${kind === 'request' ? 'Send' : 'Ask for'} less at a time, or ${MORE_HEAP}.`,
  });
}
