// The real addresses of pictures and players, wherever a lazy loader keeps them.
import { siblingOf } from '../css/query.js';
import { all, type Element, first, isElement, parseHtml } from '../dom.js';
import { parentOf, rawTextOf } from '../text.js';

/** These hold the real address, whatever `src` holds. */
const LAZY_ATTRIBUTE = /^data-(?:src|original|(?:lazy|actual|real|original|defer)\w*-?(?:src|url)?)$/;
const PLACEHOLDER =
  /^data:|^about:|^#?$|(?:^|[/_.-])(?:blank|spacer|placeholder|loading|loader|spinner|pixel|transparent|lazy\w*|empty|gr[ae]y|1x1|1px|px|dummy|lqip|default|no-?image)(?:[_-][\w-]{0,20})?\.(?:gif|png|svg|jpe?g|webp)(?:$|\?)/i;
const IMAGE_FILE = /^\S+\.(?:jpe?g|png|gif|webp|avif|svg)(?:[?#]\S*)?$/i;
const PLAYER = /embed|player|video|audio|podcast|autoplay|encrypted-media|fullscreen/i;
const MEDIA_NAMES: Record<string, string> = {
  video: 'Video',
  audio: 'Audio',
  iframe: 'Embedded media',
  embed: 'Embedded media',
  object: 'Embedded media',
};

/** Elements that stand in for a framed player until they are clicked. */
const LITE_PLAYERS = new Map([
  ['lite-youtube', 'https://www.youtube.com/watch?v='],
  ['lite-vimeo', 'https://vimeo.com/'],
]);

function isReal(address: string | undefined): address is string {
  return address !== undefined && !PLACEHOLDER.test(address.trim());
}

function isPixel({ attribs }: Element): boolean {
  return /^[01]$/.test(attribs.width ?? '') || /^[01]$/.test(attribs.height ?? '');
}

function lazyAddressOf({ attribs }: Element): string | undefined {
  return Object.entries(attribs).find(
    ([name, value]) => LAZY_ATTRIBUTE.test(name) && /[./]/.test(value) && isReal(value),
  )?.[1];
}

/** The first of each `srcset`, and any other `data-` attribute that names an image. */
function othersOf({ attribs }: Element): string[] {
  return Object.entries(attribs).flatMap(([name, value]) => {
    if (/srcset$/.test(name)) return value.trim().split(/,?\s+/, 1);
    const isAddress = IMAGE_FILE.test(value) || (/src|url|image|img/.test(name) && /^(?:https?:)?\//.test(value));
    return name.startsWith('data-') && isAddress && !/fallback|error|placeholder/.test(name) ? value : [];
  });
}

/** The image that a `noscript` holds for browsers without scripts. */
export function imageInNoscript(element: Element | undefined): Element | undefined {
  const html = element?.name === 'noscript' ? rawTextOf(element) : '';
  return html.includes('<img') && html.length < 10_000 ? first(parseHtml(html), 'img') : undefined;
}

/** A `noscript` between two images is the twin of the first, unless the first has its own before it. */
function twinOf(image: Element | undefined): Element | undefined {
  if (!image) return undefined;
  const [before, after] = [siblingOf(image, 'prev'), siblingOf(image, 'next')];
  const leads = parentOf(image)?.children.find(isElement)?.name === 'noscript';
  const isOwn = before && (leads || siblingOf(before, 'prev')?.name !== image.name);
  return (isOwn ? imageInNoscript(before) : undefined) ?? imageInNoscript(after);
}

/** Undefined for tracking pixels, for avatars, and for images that have no address. */
export function imageAddressOf(image: Element): string | undefined {
  const { src, class: classes = '' } = image.attribs;
  if (/\b(?:gr)?avatar\b/i.test(classes)) return undefined;
  const lazy = lazyAddressOf(image)?.trim();
  if (lazy || (isPixel(image) && !src?.startsWith('data:'))) return lazy;
  // Beside a real address, another is that of a larger copy or of a pin.
  const mayStandIn = /lazy/i.test(classes) || /(?:^|\/)\w{1,2}\.(?:gif|png)$|blur|preview/i.test(src ?? '');
  if (isReal(src) && !mayStandIn) return src.trim();
  const picture = parentOf(image)?.name === 'picture' ? parentOf(image) : undefined;
  const wrapper = parentOf(image);
  const twin = twinOf(image) ?? twinOf(picture ?? (wrapper?.children.length === 1 ? wrapper : undefined));
  const [alt, twinAlt] = [image.attribs.alt ?? '', twin?.attribs.alt ?? ''];
  const isTwin = twin && (alt === twinAlt || (!isReal(src) && !(alt && twinAlt)));
  const sources = picture ? all(picture, 'source').flatMap(othersOf) : [];
  const address = [isTwin ? twin.attribs.src : undefined, ...othersOf(image), ...sources, src].find(isReal);
  // A file called "loading.png" may be just what an article is about.
  return (
    address ?? (image.attribs.alt && !/lazy/i.test(classes) && !src?.startsWith('data:') ? src : undefined)
  )?.trim();
}

/** The `src` that an image has once it is scrolled to. A list's first images are often loaded at once, and the rest lazily. */
export function loadedSrcOf(image: Element): string | undefined {
  const { src } = image.attribs;
  return isReal(src) ? src : (lazyAddressOf(image) ?? imageAddressOf(image) ?? src);
}

/** The address and the name of a video, a sound or a framed player. */
export function playerOf(element: Element): { address: string; name: string } | undefined {
  const { videoid } = element.attribs;
  const site = videoid && LITE_PLAYERS.get(element.name);
  if (site) return { address: site + encodeURIComponent(videoid), name: element.attribs.title || 'Video' };
  if (!Object.hasOwn(MEDIA_NAMES, element.name) || isPixel(element)) return undefined;
  const holders = [element, ...all(element, 'source')];
  const address = holders
    .flatMap((holder) => [lazyAddressOf(holder), holder.attribs.src, holder.attribs.data])
    .find(isReal);
  const { title, 'aria-label': label, allow, type, class: classes, width, height } = element.attribs;
  const isWidescreen = Number(width) >= 400 && Math.abs(Number(width) / Number(height) - 16 / 9) < 0.05;
  const plays =
    /^(?:video|audio)$/.test(element.name) ||
    'allowfullscreen' in element.attribs ||
    isWidescreen ||
    PLAYER.test(`${address} ${allow} ${type} ${classes} ${parentOf(element)?.attribs.class}`);
  return address && plays ? { address, name: title || label || (MEDIA_NAMES[element.name] as string) } : undefined;
}
