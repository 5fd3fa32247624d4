import type { Snapshot } from '../../../contracts/snapshot.js';
import { type Element, isElement, isText } from '../dom.js';
import { mayRenderMore } from '../shell.js';
import { elementsOf, textOf, UNSEEN } from '../text.js';
import { plainTextOf } from './index.js';

/** In characters: a page with next to nothing, one with a line or two, and one with no more than a frame around it. */
const BARE = 25;
const SHORT = 200;
const FRAME_ONLY = 400;
const FRAME = new Set([...UNSEEN, 'nav', 'header', 'footer', 'aside', 'a']);
const MOUNT_ID =
  /^(?:_*(?:root|app|next|nuxt|gatsby|svelte)|(?:app|react|vue|page)[-_]?(?:root|app|mount)|application)$/i;
const CONTAINER = /^(?:div|section|article|ul|ol|tbody|table|p|span|h[1-6]|\w+-[\w-]+)$/;
const WAITING = /^\W*(?:loading|please wait)\b.{0,30}$|\b(?:enable|turn on|requires?|needs?) javascript/im;

/**
 * Whether a static page is an empty shell that its scripts or frames would fill. A short page that is whole is not,
 * though it has a script; a shell with a long menu and footer is.
 */
export function isUnfinished(snapshot: Snapshot): boolean {
  if (!mayRenderMore(snapshot)) return false;
  const elements = elementsOf(snapshot);
  if (!hasText(elements[0], SHORT)) {
    const text = plainTextOf(snapshot, { main: false });
    return text.length < BARE || (text.length < SHORT && (WAITING.test(text) || elements.some(isVacant)));
  }
  return elements.some((element) => isMount(element) && isWaiting(element)) && !hasText(elements[0], FRAME_ONLY, FRAME);
}

function isMount({ name, attribs }: Element): boolean {
  return name === 'main' || name === 'app-root' || attribs.role === 'main' || MOUNT_ID.test(attribs.id ?? '');
}

function isWaiting(element: Element): boolean {
  if (hasText(element, SHORT)) return false;
  const text = textOf(element);
  return !text || WAITING.test(text);
}

function isVacant(element: Element): boolean {
  const { name, attribs } = element;
  if (name === 'iframe' || name === 'frame') return true;
  const isAddressable = attribs.id !== undefined || attribs.class !== undefined || name.includes('-');
  return (
    (isMount(element) || name === 'tbody' || name === 'ul' || (isAddressable && CONTAINER.test(name))) &&
    !hasText(element, 1)
  );
}

/** Stops as soon as it knows, since every page is asked. */
function hasText(root: Element | undefined, wanted: number, ignored = UNSEEN): boolean {
  let length = 0;
  const reaches = (element: Element): boolean =>
    element.children.some((child) => {
      if (isElement(child)) return !ignored.has(child.name) && reaches(child);
      if (isText(child)) length += child.data.trim().length;
      return length >= wanted;
    });
  return root !== undefined && reaches(root);
}
