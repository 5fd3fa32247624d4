import { escapeUTF8 as escaped } from 'entities';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { contextOf } from '../../page/context.js';
import { type ChildNode, documentOf, type Element, isElement, isText } from '../../page/dom.js';
import type { Parts } from './parts.js';
import { resolved, withImages, withImports } from './styles.js';

const words = (text: string): Set<string> => new Set(text.split(/\s+/));

/** Left out with all that is in them: they run, load, redirect, or change an attribute later. */
const DROPPED = words(`script noscript template base meta iframe frame embed applet param source track noembed noframes
  portal fencedframe set animate animatemotion animatetransform feimage`);
/** Only what is in them is kept. */
const UNWRAPPED = words('object frameset xmp plaintext');
const VOID = words('area br col hr img input wbr');
/** Attributes that load, send or open something. Event handlers go by their prefix. */
const ACTIVE = words(`src srcset imagesrcset href xlink:href xml:base poster background action formaction ping target
  srcdoc data manifest attributionsrc autofocus autoplay contenteditable inert download loading data-address`);
/** Where a page that loads its images by script keeps their addresses. */
const LAZY = ['data-src', 'data-lazy-src', 'data-original'];
const NO_IMAGE = `data:image/svg+xml,${encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" width="48" height="48"><rect width="100%" height="100%" fill="#8882"/></svg>',
)}`;

/** Markup, or a place for what must be fetched: an image's source, a `style` attribute or a whole sheet. */
export type Piece = string | { image: string } | { style: string } | Sheet;

/** `medium` is an attribute. */
type Sheet = { medium: string } & ({ css: string } | { link: string });

interface Writer {
  base: string;
  pieces: Piece[];
}

/**
 * The page as it looks, with nothing that runs or loads. A link or an image keeps its address in `data-address`.
 * This is the first of three guards: the frame that shows it is sandboxed too, and its policy allows no request.
 */
export function inertPieces(snapshot: Snapshot): Writer {
  const writer: Writer = { base: contextOf(snapshot).baseUrl ?? snapshot.url, pieces: [] };
  if (snapshot.kind !== 'html')
    return { ...writer, pieces: [`<!doctype html><pre style="white-space:pre-wrap">${escaped(snapshot.body)}</pre>`] };
  if (/<!doctype/i.test(snapshot.body.slice(0, 2000))) put(writer, '<!doctype html>');
  for (const node of documentOf(snapshot).children) write(node, writer);
  return writer;
}

/** The pieces as one page. Its images are asked for only once its styles are in. */
export async function withParts({ base, pieces }: Writer, parts: Parts): Promise<string> {
  const isSheet = (piece: Piece): piece is Sheet => typeof piece === 'object' && 'medium' in piece;
  const sheets = await Promise.all(pieces.map((piece) => (isSheet(piece) ? sheetOf(piece, base, parts) : '')));
  const filled = pieces.map(async (piece, index) => {
    if (typeof piece === 'string') return piece;
    if ('image' in piece) return attribute('src', (await parts.dataUrl('image', piece.image)) || NO_IMAGE);
    if ('style' in piece)
      return attribute('style', await withImages(await withImports(piece.style, base, parts), parts));
    return `<style${piece.medium}>${await withImages(sheets[index] as string, parts)}</style>`;
  });
  return (await Promise.all(filled)).join('');
}

function put({ pieces }: Writer, markup: string): void {
  if (typeof pieces.at(-1) === 'string') pieces[pieces.length - 1] += markup;
  else pieces.push(markup);
}

function write(node: ChildNode, writer: Writer): void {
  if (isText(node)) put(writer, escaped(node.data));
  if (!isElement(node)) return;
  const name = node.name.toLowerCase();
  if (DROPPED.has(name) || (name === 'input' && node.attribs.type?.toLowerCase() === 'hidden')) return;
  if (name === 'style' || name === 'link') writeSheet(node, writer);
  else if (UNWRAPPED.has(name) || !/^[a-z][\w:-]*$/.test(name)) for (const child of node.children) write(child, writer);
  else writeElement(node, writer);
}

function writeElement(element: Element, writer: Writer): void {
  const { name, attribs, children } = element;
  put(writer, `<${name}`);
  for (const [key, value] of Object.entries(attribs)) {
    if (key === 'style' && /url\(/i.test(value)) writer.pieces.push({ style: value });
    else if (/^(?!on)[a-z_][\w:.-]*$/i.test(key) && !ACTIVE.has(key.toLowerCase())) put(writer, attribute(key, value));
  }
  const href = attribs.href ?? attribs['xlink:href'];
  if (name === 'img') writeImage(element, writer);
  else if (name === 'a' && href !== undefined) put(writer, ` href="#"${addressAttribute(resolved(href, writer.base))}`);
  else if (href?.startsWith('#')) put(writer, attribute('href', href));
  put(writer, '>');
  for (const child of children) write(child, writer);
  if (!VOID.has(name)) put(writer, `</${name}>`);
}

function writeImage({ attribs }: Element, writer: Writer): void {
  const given = [...LAZY.map((name) => attribs[name]), attribs.src, attribs.srcset?.trim().split(/,?\s/)[0]];
  const url = resolved(given.find(Boolean) ?? '', writer.base);
  put(writer, addressAttribute(url));
  if (url && !url.startsWith('data:image/')) writer.pieces.push({ image: url });
  else put(writer, attribute('src', url ?? NO_IMAGE));
}

function writeSheet({ name, attribs, children }: Element, { pieces }: Writer): void {
  const { rel = '', as, media, onload, href = '' } = attribs;
  // A sheet that a handler switches on is given a medium that does not match, until it has loaded.
  const medium = media && onload === undefined ? attribute('media', media) : '';
  if (name === 'style') pieces.push({ medium, css: children.map((node) => (isText(node) ? node.data : '')).join('') });
  else if (/^\s*stylesheet\s*$/i.test(rel) || (as === 'style' && onload !== undefined))
    pieces.push({ medium, link: href });
}

async function sheetOf(given: Sheet, base: string, parts: Parts): Promise<string> {
  if ('css' in given) return withImports(given.css, base, parts);
  const url = resolved(given.link, base);
  const sheet = url ? await parts.sheet(url) : undefined;
  return sheet ? withImports(sheet.css, sheet.url, parts) : '';
}

function addressAttribute(url: string | undefined): string {
  return url && /^https?:/.test(url) ? attribute('data-address', url) : '';
}

function attribute(name: string, value: string): string {
  return ` ${name}="${escaped(value)}"`;
}
