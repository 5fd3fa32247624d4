import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { messageOf, parseInput, SitegraphError } from '../contracts/failure.js';
import { Grant } from '../contracts/grant.js';
import type { Settings } from '../contracts/settings.js';

const KeysFile = z.strictObject({
  version: z.literal(1).default(1),
  keys: z.array(Grant.extend({ key: z.string().min(16, 'A key needs at least 16 characters') })).min(1),
});

/** Who is calling. With no grant, they may do anything. */
export interface Caller {
  grant?: Grant;
}

export interface Keys {
  required: boolean;
  /** Takes an Authorization header: `Bearer KEY`, or a browser's Basic with the key as its password. */
  callerOf(authorization: unknown): Caller | undefined;
}

const ANYONE: Caller = {};

export async function loadKeys({ apiKey, apiKeys }: Pick<Settings, 'apiKey' | 'apiKeys'>): Promise<Keys> {
  // Looking a key up by its hash takes the same time however much of a guess is right.
  const callers = new Map<string, Caller>();
  if (apiKey !== undefined) callers.set(hash('sha256', apiKey), ANYONE);
  for (const { key, ...grant } of apiKeys === undefined ? [] : await readKeys(apiKeys)) {
    if (callers.has(hash('sha256', key)))
      throw new SitegraphError('BAD_INPUT', `The key of "${grant.name}" is given twice.`, {
        hint: 'Give each its own.',
      });
    callers.set(hash('sha256', key), { grant });
  }
  const required = callers.size > 0;
  return {
    required,
    callerOf: (authorization) => (required ? callers.get(hash('sha256', keyIn(authorization))) : ANYONE),
  };
}

function keyIn(authorization: unknown): string {
  const [, scheme = '', value = ''] = /^(\w+)\s+(.+)$/.exec(String(authorization)) ?? [];
  if (/^basic$/i.test(scheme))
    return Buffer.from(value, 'base64')
      .toString()
      .replace(/^[^:]*:/, '');
  return /^bearer$/i.test(scheme) ? value : '';
}

async function readKeys(path: string): Promise<z.output<typeof KeysFile>['keys']> {
  const { parse } = await import('yaml');
  let content: unknown;
  try {
    // The parser's longer messages quote the line, which may hold a key.
    content = parse(readFileSync(path, 'utf8'), { prettyErrors: false });
  } catch (error) {
    throw new SitegraphError('BAD_INPUT', `${path} could not be read: ${messageOf(error)}.`, {
      hint: 'It must be YAML or JSON with a list of keys.',
    });
  }
  return parseInput(KeysFile, content, path).keys;
}
