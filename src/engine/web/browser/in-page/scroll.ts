import type { Probe } from './probe.js';

export interface ListView {
  /** Differs when other rows are shown. */
  rows: string;
  /** Differs when the list has grown, and not when a row's text ticks. */
  extent: string;
  /** The list reaches below the window, but its rows end above that edge: some are not drawn yet. */
  gap: boolean;
  moved: boolean;
}

/** Runs in the page. Looks at a list, after scrolling it on by one step if `scroll` is set. */
export async function viewList(found: Element[], scroll: boolean): Promise<ListView> {
  const root = document.scrollingElement ?? document.documentElement;
  const rows = found.filter((row) => row.getClientRects().length);
  const scrolls = (box: Element): boolean =>
    box.scrollHeight > box.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(box).overflowY);
  const parentOf = (node: Element): Element | null =>
    node.assignedSlot ?? node.parentElement ?? (node.getRootNode() as ShadowRoot).host ?? null;
  const area = (box: Element): number => box.clientWidth * box.clientHeight;

  /** The boxes that can move the rows, from the innermost out. With no rows to go by, the largest box. */
  function boxes(): Element[] {
    const around: Element[] = [];
    for (let node = rows[0] ? parentOf(rows[0]) : null; node; node = parentOf(node)) around.push(node);
    const inner = rows.length
      ? around.filter(scrolls)
      : [...document.querySelectorAll('*')]
          .filter(scrolls)
          .sort((a, b) => area(b) - area(a))
          .slice(0, 1);
    return [...inner.filter((box) => box !== root), root];
  }

  const edges = rows.map((row) => row.getBoundingClientRect());
  const lowest = Math.max(...edges.map(({ bottom }) => bottom));
  const span = lowest - Math.min(...edges.map(({ top }) => top));
  const movers = boxes();
  const moved =
    scroll &&
    movers.some((box) => {
      const from = box.scrollTop;
      // Each step overlaps the last, even for a list that draws less than a screen of rows.
      const screen = Math.min(box.clientHeight, innerHeight, rows.length > 3 ? span : Infinity);
      box.scrollBy({ top: Math.max(20, screen * 0.8), behavior: 'instant' });
      return box.scrollTop > from;
    });
  // Scroll handlers run in the next frame, and intersection observers after it.
  for (let frame = 0; moved && frame < 2; frame++) await new Promise(requestAnimationFrame);

  const [box = root] = movers;
  const bottom = box === root ? innerHeight : box.getBoundingClientRect().bottom;
  const texts = rows.length ? rows.map((row) => row.shadowRoot?.textContent ?? row.textContent) : [root.textContent];
  let hash = 0;
  for (const text of texts)
    for (let at = 0; text && at < text.length; at++) hash = (hash * 31 + text.charCodeAt(at)) | 0;
  return {
    rows: `${rows.length}:${hash}`,
    extent: `${rows.length}:${movers.map(({ scrollHeight }) => scrollHeight)}`,
    gap:
      rows.length > 0 &&
      lowest < bottom - span / rows.length &&
      box.scrollHeight - box.scrollTop > 2 * box.clientHeight,
    moved,
  };
}

/** Runs in the page. Shows the next screen. False at the end, and for a page that would not notice. */
export async function nextScreen(): Promise<boolean> {
  const probe: Probe | undefined = Reflect.get(window, Symbol.for('sitegraph.probe'));
  const lazy = Boolean(probe?.watchesScrolling || window.onscroll);
  const from = scrollY;
  if (lazy) scrollBy({ top: innerHeight, behavior: 'instant' });
  for (let frame = 0; scrollY > from && frame < 2; frame++) await new Promise(requestAnimationFrame);
  return scrollY > from;
}

export function backToTop(): void {
  scrollTo({ top: 0, behavior: 'instant' });
}
