import type { Snapshot } from '../../contracts/snapshot.js';

/** A PDF as its text, and any other page as it is. Throws UNREADABLE for what holds no text. */
export async function readable(snapshot: Snapshot): Promise<Snapshot> {
  if (snapshot.kind !== 'pdf' && snapshot.kind !== 'binary') return snapshot;
  const { pageViews } = await import('../views/page-views.js');
  return { ...snapshot, kind: 'text', body: await pageViews.markdown(snapshot) };
}
