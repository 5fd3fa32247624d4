import { mediaTypeOf } from '../../../contracts/media-type.js';
import type { WebReply } from '../../../contracts/web.js';
import type { Visitor } from '../../run/job.js';

/** How many of each kind are fetched, how long after the first of them, and what a reply must say that it is. */
const KINDS = {
  style: { most: 30, ms: 12_000, type: /^text\/(css|plain)$/ },
  image: { most: 60, ms: 4000, type: /^image\/[\w.+-]+$/ },
  background: { most: 12, ms: 3000, type: /^image\/[\w.+-]+$/ },
  font: { most: 6, ms: 3000, type: /^(font|application)\/[\w.+-]+$/ },
} as const;
type Kind = keyof typeof KINDS;

const LARGEST_PART = 3 * 2 ** 20;
/** Counted at each use, since one icon can stand in a thousand rows. */
const MOST_INLINED = 12 * 2 ** 20;

type Part = WebReply & { type: string };

/** A page's styles, images and fonts, fetched through the gate. One that fails, or is late, is left out. */
export class Parts {
  private readonly asked = new Map<string, Promise<Part | undefined>>();
  private readonly kinds = new Map<Kind, { count: number; late: AbortSignal }>();
  private readonly lost = new Set<string>();
  private room = MOST_INLINED;

  /** With no visitor, nothing is fetched. */
  constructor(
    private readonly visitor: Visitor | undefined,
    private readonly pageUrl: string,
  ) {}

  get missing(): number {
    return this.lost.size;
  }

  async sheet(url: string): Promise<{ css: string; url: string } | undefined> {
    const part = await this.get('style', url);
    return part && { css: new TextDecoder().decode(part.bytes), url: part.url };
  }

  async dataUrl(kind: Exclude<Kind, 'style'>, url: string): Promise<string | undefined> {
    const part = await this.get(kind, url);
    return part && `data:${part.type};base64,${Buffer.from(part.bytes).toString('base64')}`;
  }

  private async get(kind: Kind, url: string): Promise<Part | undefined> {
    const key = `${kind} ${url}`;
    if (!this.asked.has(key))
      this.asked.set(
        key,
        this.fetch(kind, url).catch(() => undefined),
      );
    const part = await this.asked.get(key);
    if (!part || part.bytes.length > this.room) return void this.lost.add(url);
    this.room -= part.bytes.length;
    return part;
  }

  private async fetch(kind: Kind, url: string): Promise<Part | undefined> {
    if (!this.visitor || !/^https?:/.test(url)) return undefined;
    const { run, access } = this.visitor;
    const turn = this.kinds.get(kind) ?? { count: 0, late: AbortSignal.timeout(KINDS[kind].ms) };
    this.kinds.set(kind, turn);
    if (++turn.count > KINDS[kind].most) return undefined;
    const isOwn = new URL(url).origin === new URL(this.pageUrl).origin;
    const reply = await run.send('fetch', {
      url,
      // As in the browser tier, robots.txt governs the page and not its parts.
      access: { ...access, robots: false, profile: isOwn ? access.profile : undefined },
      headers: { accept: kind === 'style' ? 'text/css,*/*;q=0.1' : '*/*' },
      signal: AbortSignal.any([run.signal, turn.late]),
      maxBytes: LARGEST_PART,
    });
    const { type } = mediaTypeOf(reply.headers['content-type']);
    return reply.status === 200 && KINDS[kind].type.test(type) ? { ...reply, type } : undefined;
  }
}
