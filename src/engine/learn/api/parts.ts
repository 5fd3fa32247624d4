import type { RequestTemplate } from '../../../contracts/api-recipe.js';
import type { Json } from '../../../contracts/json.js';
import type { Exchange } from '../../../contracts/snapshot.js';

export type Parts = Pick<RequestTemplate, 'query' | 'json' | 'form'>;

/** A request's parameters, wherever it has them. */
export function partsOf({
  url,
  requestBody,
  requestHeaders,
}: Pick<Exchange, 'url' | 'requestBody' | 'requestHeaders'>): Parts {
  const query = pairsOf(new URL(url).searchParams);
  if (!requestBody) return { query };
  const json = structured(requestBody);
  if (typeof json !== 'string') return { query, json };
  return requestHeaders['content-type']?.includes('urlencoded')
    ? { query, form: pairsOf(new URLSearchParams(requestBody)) }
    : { query };
}

function pairsOf(parameters: URLSearchParams): [string, Json][] {
  return [...parameters].map(([name, value]) => [name, structured(value)]);
}

/** GraphQL over GET has its variables as JSON inside a parameter. */
function structured(text: string): Json {
  try {
    return /^\s*[[{]/.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}
