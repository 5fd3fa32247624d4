// Some sites answer every address with 200. A relative link on that page leads to the same page one folder down, for ever.
import type { PageResult } from '../../../contracts/page.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { pageViews } from '../../views/page-views.js';

const ABSENT = 'no-such-page-5f0c1e';
/** The share of its words that a page has in common with the one for unknown addresses, if it is that one. */
const ALIKE = 0.8;

/** The links that would make the page's path end twice as it does: `/a/shop/shop/` on `/a/shop/`. */
function deepeningLinks(url: string, links: string[]): string[] {
  const own = segmentsOf(url);
  return links.filter((link) => {
    const path = segmentsOf(link);
    const growth = path.length - own.length;
    if (growth < 1 || growth > own.length) return false;
    const folders = own.length - Number(!new URL(url).pathname.endsWith('/'));
    return (
      own.slice(0, folders).every((part, at) => part === path[at]) &&
      own.slice(-growth).join('/') === path.slice(-growth).join('/')
    );
  });
}

/** Whether a path has one folder three times, as only relative links that go round make it. */
export function goesRound(url: string): boolean {
  const names = segmentsOf(url).filter((name) => !/^\d+$/.test(name));
  return names.some((name) => names.filter((other) => other === name).length > 2);
}

function segmentsOf(url: string): string[] {
  return new URL(url).pathname.split('/').filter(Boolean);
}

/** Tells the page that a site gives for unknown addresses. It asks for one only where a page's links suggest it. */
export class CatchAll {
  private readonly samples: Set<string>[] = [];
  private readonly asked = new Set<string>();

  constructor(private readonly load: (url: string) => Promise<PageResult>) {}

  async gave(snapshot: Snapshot, links: string[]): Promise<boolean> {
    if (!deepeningLinks(snapshot.url, links).length) return false;
    const isKnown = async (): Promise<boolean> => {
      const words = await wordsOf(snapshot);
      return this.samples.some(
        (sample) => [...words].filter((word) => sample.has(word)).length >= ALIKE * Math.max(words.size, sample.size),
      );
    };
    if (await isKnown()) return true;
    const probe = new URL(snapshot.url.endsWith('/') ? `../${ABSENT}/` : ABSENT, snapshot.url).href;
    if (this.asked.has(probe)) return false;
    this.asked.add(probe);
    const result = await this.load(probe);
    if (result.state !== 'loaded' || result.snapshot.url !== probe) return false;
    this.samples.push(await wordsOf(result.snapshot));
    return isKnown();
  }
}

/** Without numbers and its own address, which such a page may repeat. */
async function wordsOf(snapshot: Snapshot): Promise<Set<string>> {
  const wordsIn = (text: string): string[] => text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
  const text = `${await pageViews.title(snapshot)} ${await pageViews.text(snapshot).catch(() => '')}`;
  return new Set(wordsIn(text.replaceAll(new URL(snapshot.url).pathname, ' ')).filter((word) => !/\d/.test(word)));
}
