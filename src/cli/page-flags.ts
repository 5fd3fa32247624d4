import { type Command, InvalidArgumentError, Option } from 'commander';
import { type ContentOptions, EXTRACTORS, type Rendering } from '../contracts/page.js';
import { isWebAddress } from '../contracts/url-template.js';
import type { Result } from '../resolvers/reply.js';
import { repeated, say, UsageError } from './command.js';

export const PROFILE_FLAG = ['--profile <id>', 'the identity to read as'] as const;

export type ReadingFlags = Rendering & Omit<ContentOptions, 'main'>;

/** How each page is reached and read. */
export function withReadingFlags(command: Command): Command {
  const extractor = new Option(
    '--extractor <name>',
    "what picks the main content: sitegraph, or readability for Firefox's Reader View",
  );
  return command
    .option('--render', 'always use the browser')
    .option('--no-render', 'never use the browser')
    .option('--wait-for <css>', 'render, and wait until this matches')
    .option('--only <css>', 'give only what this matches; give it again for more', repeated)
    .option('--without <css>', 'leave out what this matches; give it again for more', repeated)
    .addOption(extractor.argParser(extractorNamed));
}

function extractorNamed(text: string): string {
  const name = EXTRACTORS.find((each) => each === text.toUpperCase());
  if (name) return name;
  throw new InvalidArgumentError(`Expected ${EXTRACTORS.join(' or ').toLowerCase()}.`);
}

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
