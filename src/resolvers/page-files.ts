import { hash } from 'node:crypto';
import type { GraphQLResolveInfo } from 'graphql';
import { SitegraphError } from '../contracts/failure.js';
import { aboutFile, type FileData } from '../contracts/file.js';
import { htmlSnapshot } from '../contracts/snapshot.js';
import type { Context } from './context.js';
import { FileNode } from './files.js';
import { detailOf } from './outcome.js';
import { type OpenPage, openPage } from './pages.js';
import { openBranch } from './scope.js';
import { childrenOf } from './selection.js';

/** A page of which only `file` is selected is never read as a page, and so may be as large as any file. */
export async function openPageOrFile(
  args: Parameters<typeof openPage>[0],
  context: Context,
  info: GraphQLResolveInfo,
): Promise<OpenPage | undefined> {
  const selected = childrenOf(info.fieldNodes, info);
  const isFileAlone = selected.length > 0 && selected.every(({ name }) => name.value === 'file');
  if (!isFileAlone || typeof args.html === 'string') return openPage(args, context, info.path);
  const branch = openBranch(context, args, info.path);
  const file = await new FileNode(branch, { url: args.url }).load(childrenOf(selected, info, 'base64').length > 0);
  const snapshot = htmlSnapshot(args.url, '');
  return file && { state: 'loaded', snapshot, fetchedAt: snapshot.fetchedAt, branch, supplied: false, file };
}

export function fileOf(page: OpenPage): FileNode {
  const { branch, snapshot, file, asked } = fetched(page, 'file');
  const ref = { url: asked?.url ?? snapshot.url };
  if (file || (snapshot.kind !== 'binary' && snapshot.kind !== 'pdf')) return new FileNode(branch, ref, file);
  // These kinds are kept byte for byte, so they need not be fetched again.
  const bytes = Buffer.from(snapshot.body, 'base64');
  const content = { bytes: bytes.length, sha256: hash('sha256', bytes), base64: snapshot.body };
  return new FileNode(branch, ref, { state: 'loaded', ...aboutFile(snapshot), ...content });
}

export async function screenshotOf(page: OpenPage, full: boolean): Promise<FileNode> {
  const { branch, snapshot, asked } = fetched(page, 'screenshot');
  const { url = snapshot.url, waitFor } = asked ?? {};
  const outcome = await branch.submit({ task: 'screenshot', url, input: { full, ...(waitFor && { waitFor }) } });
  return new FileNode(branch, { url, run: outcome.id }, detailOf<FileData>(outcome));
}

function fetched(page: OpenPage, field: string): OpenPage {
  if (!page.supplied) return page;
  throw new SitegraphError('BAD_INPUT', `A page that is given as html has no ${field}.`, { hint: 'Leave out html.' });
}
