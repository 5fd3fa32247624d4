import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { collapsed, valueElements, valueIn } from './elements.js';
import { hideOverlays } from './overlays.js';
import { Places } from './places.js';

/** One for each field in turn, on the page and beside it. */
export const COLOURS = ['#4f5bd5', '#0d9373', '#d9730d', '#c73a86', '#1385c4', '#8a4fd0'];
const STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowRight: 1,
  ArrowUp: -1,
  ArrowLeft: -1,
  PageDown: 10,
  PageUp: -10,
};

const MARKS = `
  * { cursor: crosshair !important; user-select: text !important; animation-duration: 0s !important; }
  [data-pointed] { outline: 2px dashed ${COLOURS[0]} !important; outline-offset: 2px !important; }
  ${COLOURS.map(
    (colour, index) => `
      [data-found="${index}"] { box-shadow: inset 0 0 0 100vmax ${colour}1a, 0 1.5px 0 ${colour}99 !important; }
      [data-picked="${index}"] { outline: 2px solid ${colour} !important; outline-offset: 2px !important; box-shadow: inset 0 0 0 100vmax ${colour}22 !important; }`,
  ).join('\n')}
  [data-asked] { outline: 2px dotted #5c5f70 !important; outline-offset: 3px !important; }
  [data-choice] { outline: 2px solid #b45309 !important; outline-offset: 2px !important; box-shadow: inset 0 0 0 100vmax #f59e0b33 !important; }
  [data-choice]::before { all: initial !important; content: attr(data-choice) !important; margin-right: 5px !important; padding: 0 6px !important; border-radius: 9px !important; background: #b45309 !important; color: #fff !important; font: 700 12px/18px sans-serif !important; }`;

/** An example, a value that was read, a question's choice, or the row that a question is about. */
export interface Mark {
  element: Element;
  kind: 'picked' | 'found' | 'choice' | 'asked';
  colour?: number;
  label?: string;
}

interface FrameProps {
  html: string;
  url: string;
  marks: Mark[];
  /** Brought into view whenever it changes. */
  focus?: Element;
  /** Shown smaller, so that the page lays itself out as on a desktop. */
  isWide?: boolean;
  /** Called once the page is in the frame, and with nothing when it goes. */
  onShow(places?: Places): void;
  onPick(element: Element, value: string): void;
}

/**
 * A scraped page. The frame's sandbox allows no script, and its own policy allows no request: that is why the page is
 * written into a document that the gateway served, and is not given as `srcdoc`, which would take the console's policy.
 */
export function PageFrame({ html, url, marks, focus, isWide, onShow, onPick }: FrameProps): ReactNode {
  const [page, setPage] = useState<Document | null>();
  const [spoken, setSpoken] = useState('');
  const pick = useEffectEvent(onPick);
  const show = useEffectEvent(onShow);

  useEffect(() => {
    if (!page) return;
    page.open();
    page.write(html);
    page.close();
    page.documentElement.append(Object.assign(page.createElement('style'), { textContent: MARKS }));
    hideOverlays(page);
    page.defaultView?.scrollTo({ top: 0, left: 0, behavior: 'instant' });
    // Tab leaves the frame in one step, and the arrow keys move within it.
    for (const control of page.querySelectorAll('a, button, input, select, textarea, summary, [tabindex]'))
      control.setAttribute('tabindex', '-1');
    listen(page, (element, value) => pick(element, value), setSpoken);
    show(new Places(page, url));
    return () => show();
  }, [page, html, url]);

  useEffect(() => {
    const shown = marks.map((mark) => ({ ...mark, element: unclipped(mark.element) }));
    for (const { element, kind, colour = 0, label } of shown) {
      const others = kind === 'choice' ? element.getAttribute('data-choice') : null;
      const text = label ? [...new Set([...(others?.split(' ') ?? []), label])].join(' ') : colour % COLOURS.length;
      element.setAttribute(`data-${kind}`, String(text));
    }
    return () => {
      for (const { element, kind } of shown) element.removeAttribute(`data-${kind}`);
    };
  }, [marks]);

  useEffect(() => {
    // `scrollIntoView` would move the console's own window too.
    const [view, box] = [focus?.ownerDocument.defaultView, focus?.getBoundingClientRect()];
    const { scrollX, scrollY } = window;
    if (!view || !box || (box.top >= 0 && box.bottom <= view.innerHeight && box.right <= view.innerWidth)) return;
    focus?.scrollIntoView({ block: 'center', behavior: 'instant' });
    scrollTo(scrollX, scrollY);
  }, [focus]);

  return (
    <div className={isWide ? 'page wide' : 'page'}>
      <iframe
        title="The page. Move with the arrow keys, and pick a value with Enter."
        src="console/frame"
        sandbox="allow-same-origin"
        onLoad={({ currentTarget }) => setPage(currentTarget.contentDocument)}
      />
      <span className="unseen" role="status">
        {spoken}
      </span>
    </div>
  );
}

/** A chip cuts off what stands out of it, so its text's outline would not be seen. */
function unclipped(element: Element): Element {
  const { parentElement: parent, ownerDocument } = element;
  const isClipped =
    parent?.textContent === element.textContent &&
    ownerDocument.defaultView?.getComputedStyle(parent).overflow === 'hidden';
  return isClipped ? parent : element;
}

/** The listeners end with the page, since opening a document removes them. */
function listen(page: Document, onPick: FrameProps['onPick'], speak: (text: string) => void): void {
  let pointed: Element | undefined;
  function point(element?: Element): void {
    pointed?.removeAttribute('data-pointed');
    pointed = element?.matches('html, body') ? undefined : element;
    pointed?.setAttribute('data-pointed', '');
  }
  function pick(element: Element | undefined, value = element && valueIn(element)): void {
    if (element && value && !element.matches('html, body')) onPick(element, value);
  }

  page.addEventListener('mouseover', ({ target }) => point(target as Element));
  page.documentElement.addEventListener('mouseleave', () => point());
  for (const type of ['auxclick', 'dragstart', 'submit'])
    page.addEventListener(type, (event) => event.preventDefault());
  // A drop-down would open, and could be set to what the site never showed.
  page.addEventListener('mousedown', (event) => (event.target as Element).closest('select') && event.preventDefault());
  page.addEventListener('beforeinput', (event) => event.preventDefault());
  page.addEventListener('click', (event) => {
    const target = event.target as Element;
    if (!target.closest('summary')) event.preventDefault();
    const selection = page.getSelection();
    const selected = collapsed(selection?.rangeCount ? selection.getRangeAt(0).toString() : '');
    selection?.removeAllRanges();
    pick(target, selected || undefined);
  });
  page.addEventListener('keydown', (event) => {
    const step = STEPS[event.key];
    if (!step && event.key !== 'Enter' && event.key !== ' ') return;
    event.preventDefault();
    if (!step) return pick(pointed);
    const all = valueElements(page);
    const from = pointed ? all.indexOf(pointed) : -1;
    point(all[Math.min(Math.max(from + step, 0), all.length - 1)]);
    pointed?.scrollIntoView({ block: 'nearest' });
    speak(pointed ? valueIn(pointed).slice(0, 200) : '');
  });
}
