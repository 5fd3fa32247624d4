import { InvalidArgumentError } from 'commander';
import { isWebAddress } from '../contracts/url-template.js';
import type { Result } from '../resolvers/reply.js';
import { say, UsageError } from './command.js';

export const PROFILE_FLAG = ['--profile <id>', 'the identity to read as'] as const;

export function wholeNumber(text: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Expected a whole number.');
}

export function webAddress(text: string): string {
  if (isWebAddress(text)) return new URL(text).href;
  throw new UsageError(`"${text}" is not a web address. Give it whole, as in https://example.com/docs/.`);
}

/** Prints a result's warnings and errors. True if it had no errors. */
export function sayProblems({ errors = [], extensions }: Result<unknown>): boolean {
  for (const { code, message } of extensions.warnings) say(`warning: ${code}: ${message}`);
  for (const line of new Set(errors.map((error) => `${error.extensions.code}: ${error.message}`))) say(line);
  return errors.length === 0;
}
