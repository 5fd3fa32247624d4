import type { Preview } from '../contracts/learning.js';
import { detailOf } from './outcome.js';
import { type OpenPage, readable } from './pages.js';

export async function previewOf(page: OpenPage, rendered: boolean): Promise<Preview> {
  const { branch, supplied } = page;
  const snapshot = await readable(page);
  return detailOf(
    await branch.submit({ task: 'preview', url: snapshot.url, attachment: { snapshot, supplied, rendered } }),
  );
}
