import { existsSync, readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import type { DocumentNode } from 'graphql';
import { messageOf } from '../contracts/failure.js';
import { parseDocument } from '../resolvers/document.js';
import { UsageError } from './command.js';

/** An argument that is a document, its file, or `-` for standard input. */
export async function readDocument(given: string): Promise<{ source: string; document: DocumentNode }> {
  const isFile = given !== '-' && !given.includes('{');
  if (isFile && !existsSync(given)) throw new UsageError(`"${given}" is neither a GraphQL document nor a file.`);
  const source = given === '-' ? await text(process.stdin) : isFile ? readFileSync(given, 'utf8') : given;
  try {
    return { source, document: parseDocument(source) };
  } catch (error) {
    throw new UsageError(`The document is not GraphQL that can run. ${messageOf(error)}`);
  }
}
