import { Option } from 'commander';
import { FORMATS } from '../resolvers/export.js';
import type { Result } from '../resolvers/reply.js';
import { say } from './command.js';

export function formatOption(): Option {
  return new Option('--format <format>', 'how to print the result').choices(FORMATS).default('json');
}

/** Says what went wrong, and gives the exit code. */
export function reportErrors({ errors = [] }: Result<unknown>): number {
  for (const message of new Set(errors.map((error) => `${error.extensions.code}: ${error.message}`))) say(message);
  return errors.length ? 1 : 0;
}
