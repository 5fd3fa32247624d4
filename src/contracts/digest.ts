import { hash } from 'node:crypto';
import { stableJson } from './json.js';

/** A short hexadecimal name for a value. Equal values get equal names, whatever the order of their keys. */
export function digest(value: unknown, length = 16): string {
  return hash('sha256', typeof value === 'string' ? value : stableJson(value)).slice(0, length);
}
