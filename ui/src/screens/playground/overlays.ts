/** A fixed element that covers this much of the frame is in the way. */
const COVERING = 0.25;
const ASKS = /cookie|consent/i;

// biome-ignore lint/performance/useDomNodeTextContent: styles and hidden text must not count
const shownText = (element: HTMLElement): string => element.innerText ?? '';

/** With no script, nobody could close a banner or a dialog, so those are hidden and the page may scroll again. */
export function hideOverlays(page: Document): void {
  const { body, documentElement, defaultView: view } = page;
  if (!body || !view) return;
  const wholeText = shownText(body).length;
  const overlays = [...body.querySelectorAll<HTMLElement>('*')].filter((element) => {
    if (view.getComputedStyle(element).position !== 'fixed') return false;
    const { width, height } = element.getBoundingClientRect();
    const text = shownText(element);
    const covers = width * height > COVERING * view.innerWidth * view.innerHeight;
    // An application may keep all of itself in one fixed box.
    return text.length < wholeText / 2 && (covers || ASKS.test(text));
  });
  for (const { style } of overlays) style.setProperty('display', 'none', 'important');
  if (!overlays.length) return;
  documentElement.style.setProperty('overflow', 'auto', 'important');
  body.style.setProperty('overflow', 'visible', 'important');
}
