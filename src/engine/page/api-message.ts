import { isObject, parsedJson } from '../../contracts/json.js';

/** Where APIs explain an error. */
const EXPLAINING = ['message', 'error_description', 'detail', 'error', 'errorMessages', 'errors'];

/** An API's own words in the body of an error, or '' when it has none. */
export function apiMessageOf(body: string): string {
  const reply = parsedJson(body);
  return isObject(reply) ? [...new Set(EXPLAINING.flatMap((name) => messagesIn(reply[name])))].join('; ') : '';
}

function messagesIn(value: unknown): string[] {
  if (typeof value === 'string') return value ? [value] : [];
  if (Array.isArray(value)) return value.flatMap(messagesIn);
  if (!isObject(value)) return [];
  if (typeof value.message === 'string') return [value.message];
  return Object.entries(value).flatMap(([name, each]) => messagesIn(each).map((words) => `${name}: ${words}`));
}
