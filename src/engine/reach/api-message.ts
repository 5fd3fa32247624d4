import { isObject } from '../../contracts/json.js';

/** Where APIs explain an error. */
const EXPLAINING = ['message', 'error_description', 'detail', 'error', 'errorMessages', 'errors'];

/** An API's own words in the body of an error, or '' when it has none. */
export function apiMessageOf(body: string): string {
  try {
    const reply: unknown = JSON.parse(body);
    return isObject(reply) ? [...new Set(EXPLAINING.flatMap((name) => wordsOf(reply[name])))].join('; ') : '';
  } catch {
    return '';
  }
}

function wordsOf(value: unknown): string[] {
  if (typeof value === 'string') return value ? [value] : [];
  if (Array.isArray(value)) return value.flatMap(wordsOf);
  if (!isObject(value)) return [];
  if (typeof value.message === 'string') return [value.message];
  return Object.entries(value).flatMap(([name, each]) => wordsOf(each).map((words) => `${name}: ${words}`));
}
