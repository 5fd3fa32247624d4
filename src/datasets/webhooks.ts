import { z } from 'zod';
import type { Change, Dataset, DatasetInput, Delivery, Webhook } from '../contracts/dataset.js';
import type { DatasetStore } from '../contracts/dataset-store.js';
import { explain, failureOf, SitegraphError } from '../contracts/failure.js';
import type { Vault } from '../contracts/profile.js';
import type { Http } from '../contracts/web.js';

const MESSAGE = { changes: 100, characters: 1_000_000 };
const KEPT_DELIVERIES = 20;
const TIMEOUT_MS = 10_000;
/** A process that dies while it sends holds the next try up for this long. */
const BUSY_MS = TIMEOUT_MS + 5000;
const BACK_OFF_MS = { first: 1000, longest: 600_000 };
const SECRET = /^whsec_([A-Za-z\d+/]{4})*([A-Za-z\d+/]{2}[A-Za-z\d+/=]=|[A-Za-z\d+/]{4})$/;

const Receiver = z.object({ url: z.string(), secret: z.string().optional() });
type Receiver = z.infer<typeof Receiver>;

export interface WebhookParts {
  store: DatasetStore;
  vault: Vault;
  http: Pick<Http, 'fetch'>;
  /** Throws FORBIDDEN for an address that the outbound gate would not let a caller reach. */
  checkAddress(url: string): Promise<void>;
  stopping: AbortSignal;
}

const labelOf = ({ name }: Pick<Dataset, 'name'>): string => `webhook of the dataset "${name}"`;

/** Sends each dataset's changes to its receiver: one message at a time, and the next only once that one is accepted. */
export class Webhooks {
  constructor(private readonly parts: WebhookParts) {}

  /** The input's address and secret, checked and encrypted. The same address keeps its secret unless another is given. */
  async seal(input: DatasetInput, old?: Dataset): Promise<Pick<Webhook, 'origin' | 'sealed' | 'isSigned'> | undefined> {
    const { webhook: url, webhookSecret } = input;
    if (url === undefined) {
      const kept = input.keepWebhook ? old?.webhook : undefined;
      if (webhookSecret === undefined)
        return kept && { origin: kept.origin, sealed: kept.sealed, isSigned: kept.isSigned };
      throw new SitegraphError('BAD_INPUT', 'There is a webhookSecret, but no webhook.', { hint: 'Give its address.' });
    }
    await this.parts.checkAddress(url);
    if (webhookSecret !== undefined && !SECRET.test(webhookSecret)) {
      throw new SitegraphError('BAD_INPUT', 'The webhookSecret is not "whsec_" and a key in base64.', {
        hint: 'Make one with: echo whsec_$(openssl rand -base64 32)',
      });
    }
    const earlier = webhookSecret === undefined && old?.webhook ? this.open(old) : undefined;
    const receiver: Receiver = { url, secret: earlier?.url === url ? earlier.secret : webhookSecret };
    const sealed = this.parts.vault.seal(JSON.stringify(receiver), labelOf(input));
    return { origin: new URL(url).origin, sealed, isSigned: receiver.secret !== undefined };
  }

  isDue({ webhook, seq }: Dataset, now = Date.now()): boolean {
    return (
      webhook !== undefined && webhook.delivered < seq && now >= Math.max(webhook.retryAt ?? 0, webhook.busyUntil ?? 0)
    );
  }

  /** Sends until nothing is left, or a message fails. */
  async deliver(which: Dataset): Promise<void> {
    const { store, stopping } = this.parts;
    while (!stopping.aborted) {
      const dataset = await store.get(which.name);
      if (!dataset?.webhook || !this.isDue(dataset)) return;
      const { delivered, sending = delivered + MESSAGE.changes, sealed } = dataset.webhook;
      const changes = fitting(await store.changes(dataset, delivered, sending - delivered));
      const last = changes.at(-1)?.seq;
      const isSame = (webhook?: Webhook): webhook is Webhook =>
        webhook?.delivered === delivered && webhook.sealed === sealed;
      const isOurs = await store.update(dataset, (current) => {
        if (last === undefined || !isSame(current.webhook) || !this.isDue(current)) return false;
        Object.assign(current.webhook, { sending: last, busyUntil: Date.now() + BUSY_MS });
        return true;
      });
      if (!isOurs) return;

      const at = Date.now();
      const failure = await this.send(dataset, changes).catch((error) => explain(failureOf(error)));
      await store.update(dataset, (current) => {
        if (!isSame(current.webhook)) return;
        const { origin, isSigned, tries } = current.webhook;
        current.webhook.busyUntil = undefined;
        const tried = { first: delivered + 1, last: last as number, origin, at, ms: Date.now() - at, failure };
        if (failure === undefined || !stopping.aborted) current.deliveries = withTry(current.deliveries, tried);
        if (failure === undefined) current.webhook = { origin, sealed, isSigned, delivered: last as number, tries: 0 };
        else if (!stopping.aborted) {
          const retryAt = Date.now() + Math.min(BACK_OFF_MS.first * 2 ** tries, BACK_OFF_MS.longest);
          Object.assign(current.webhook, { tries: tries + 1, failure, retryAt });
        }
      });
    }
  }

  /** Gives what went wrong, if anything did. */
  private async send(dataset: Dataset, changes: Change[]): Promise<string | undefined> {
    const { url, secret } = this.open(dataset);
    const data = { dataset: dataset.name, changes };
    const body = JSON.stringify({ type: 'dataset.changes', timestamp: changes.at(-1)?.at, data });
    const [id, now] = [`msg_${dataset.id}_${changes[0]?.seq}_${changes.at(-1)?.seq}`, new Date()];
    const signer = secret && new (await import('standardwebhooks')).Webhook(secret);
    const headers = {
      'content-type': 'application/json',
      'webhook-id': id,
      'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
      ...(signer && { 'webhook-signature': signer.sign(id, now, body) }),
    };
    const access = { hosts: [], robots: false };
    const request = { url, method: 'POST', headers, body, access, redirect: 'manual', timeoutMs: TIMEOUT_MS } as const;
    const { origin, pathname } = new URL(url);
    try {
      const { status } = await this.parts.http.fetch({ ...request, signal: this.parts.stopping });
      return status >= 200 && status < 300 ? undefined : `${origin} answered ${status}.`;
    } catch (error) {
      // The path of a webhook is often its password.
      return explain(failureOf(error))
        .replaceAll(url, origin)
        .replaceAll(origin + pathname, origin);
    }
  }

  private open(dataset: Dataset): Receiver {
    return Receiver.parse(JSON.parse(this.parts.vault.open(dataset.webhook?.sealed ?? '', labelOf(dataset))));
  }
}

/** The tries of one message share an entry, so that an outage does not push the others out. */
function withTry(deliveries: Delivery[] = [], tried: Omit<Delivery, 'tries' | 'isAccepted'>): Delivery[] {
  const [latest] = deliveries;
  const earlier = latest?.first === tried.first && latest.origin === tried.origin ? latest : undefined;
  const delivery = {
    ...tried,
    tries: (earlier?.tries ?? 0) + 1,
    isAccepted: tried.failure === undefined,
    failure: tried.failure ?? earlier?.failure,
  };
  return [delivery, ...deliveries.slice(earlier ? 1 : 0, KEPT_DELIVERIES + (earlier ? 0 : -1))];
}

/** As many as one message takes, and at least one. */
function fitting(changes: Change[]): Change[] {
  let size = 0;
  return changes.filter((change, index) => {
    size += JSON.stringify(change).length;
    return index === 0 || size <= MESSAGE.characters;
  });
}
