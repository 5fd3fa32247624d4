import { LRUCache } from 'lru-cache';
import { entryOf } from '../../../contracts/entry-of.js';
import { parseFormAddress } from '../../../contracts/form.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Operation, Source } from '../../../contracts/source.js';
import { bareSource } from '../../../contracts/workflow.js';
import { topicsOf, type WorkingDraft } from '../../../contracts/working-draft.js';
import { formOf } from '../../induce/draft/from-working.js';
import { Pages } from '../../reach/pages.js';
import { accessFor } from '../../reach/session.js';
import type { FullDeps } from '../../run/deps.js';
import { ownPage, type Visitor } from '../../run/job.js';
import type { Run } from '../../run/run.js';
import { adHocOperation } from '../ad-hoc.js';
import { sourceOf } from './open.js';

const KEPT = { ms: 300_000, characters: 16_000_000 } as const;

const kept = new WeakMap<FullDeps, LRUCache<string, Snapshot>>();

/** A draft is learned anew after each click, so its pages are kept in memory for a few minutes. */
export class DraftPages extends Pages {
  readonly #kept: LRUCache<string, Snapshot>;
  /** What else decides what an address shows. */
  readonly #visit: string;

  constructor(visitor: Visitor) {
    super(visitor);
    const { run, access, source } = visitor;
    const sizeCalculation = ({ body }: Snapshot): number => body.length + 1;
    const options = { ttl: KEPT.ms, ttlAutopurge: true, maxSize: KEPT.characters, sizeCalculation };
    this.#kept = entryOf(kept, run.deps, () => new LRUCache<string, Snapshot>(options));
    const { hosts, headers, profile } = access;
    this.#visit = JSON.stringify([source?.origin, hosts, headers, profile?.id, profile?.revision, source?.login]);
  }

  /** A rendered page is waited for until it is quiet, since the next click may be on what comes last. */
  override async get(url: string, rendered = false): Promise<Snapshot> {
    const form = parseFormAddress(url).input && this.visitor.operation?.form;
    const key = this.#visit + JSON.stringify([url, rendered, form]);
    const known = this.#kept.get(key);
    if (known) return known;
    const snapshot = await super.get(url, rendered);
    // The traffic is for finding an API, which a trial does not do.
    this.#kept.set(key, snapshot.traffic ? { ...snapshot, traffic: undefined } : snapshot);
    return snapshot;
  }

  forget(): void {
    for (const key of [...this.#kept.keys()]) if (key.startsWith(this.#visit)) this.#kept.delete(key);
  }
}

/** Who visits a draft's pages. A source that is not saved has only its caller's rights at the gate. */
export async function visitorOf(run: Run, draft: WorkingDraft): Promise<Visitor & { source: Source }> {
  const { origin, host } = new URL(draft.origin);
  const saved = sourceOf(run.deps.catalog, draft);
  const source = saved ?? { ...bareSource(draft.name ?? 'draft', origin), hosts: [host] };
  for (const { url } of [...draft.pages, draft.form ?? [], saved?.login ? [] : (draft.login ?? [])].flat())
    ownPage(url, source);
  return {
    run,
    access: await accessFor(run, saved ?? { url: origin }),
    source: { ...source, login: source.login ?? draft.login },
    operation: draft.form
      ? searchOf(draft)
      : saved && topicsOf(saved).find(({ query }) => query === draft.file?.query)?.list,
  };
}

/** Enough of an operation to send the form, before the draft has a field. */
function searchOf({ form: given, auth }: WorkingDraft): Operation | undefined {
  if (!given) return undefined;
  const { url, form } = formOf(given);
  return {
    ...adHocOperation('form', '', undefined),
    kind: 'list',
    url: url.replace(/[{}]/g, encodeURIComponent),
    form,
    auth,
  };
}
