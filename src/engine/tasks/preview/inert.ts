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

/** Text, or text that needs the page's images. Those are asked for only once its styles are in. */
type Piece = string | (() => Promise<string>);

interface Writer {
  base: string;
  parts: Parts;
  pieces: Piece[];
  sheets: Promise<string>[];
}

/**
 * The page as it looks, with nothing that runs or loads. A link or an image keeps its address in `data-address`.
 * This is the first of three guards: the frame that shows it is sandboxed too, and its policy allows no request.
 */
export async function inertHtml(snapshot: Snapshot, parts: Parts): Promise<string> {
  if (snapshot.kind !== 'html')
    return `<!doctype html><pre style="white-space:pre-wrap">${escaped(snapshot.body)}</pre>`;
  const writer: Writer = { base: contextOf(snapshot).baseUrl ?? snapshot.url, parts, pieces: [], sheets: [] };
  if (/<!doctype/i.test(snapshot.body.slice(0, 2000))) writer.pieces.push('<!doctype html>');
  for (const node of documentOf(snapshot).children) write(node, writer);
  await Promise.all(writer.sheets);
  return (await Promise.all(writer.pieces.map((piece) => (typeof piece === 'string' ? piece : piece())))).join('');
}

function write(node: ChildNode, writer: Writer): void {
  if (isText(node)) writer.pieces.push(escaped(node.data));
  if (!isElement(node)) return;
  const name = node.name.toLowerCase();
  if (DROPPED.has(name) || (name === 'input' && node.attribs.type?.toLowerCase() === 'hidden')) return;
  if (name === 'style' || name === 'link') writeSheet(node, writer);
  else if (UNWRAPPED.has(name) || !/^[a-z][\w:-]*$/.test(name)) for (const child of node.children) write(child, writer);
  else writeElement(node, writer);
}

function writeElement(element: Element, writer: Writer): void {
  const { name, attribs, children } = element;
  const { pieces, parts, base } = writer;
  pieces.push(`<${name}`);
  for (const [key, value] of Object.entries(attribs)) {
    if (key === 'style' && /url\(/i.test(value))
      pieces.push(async () => attribute(key, await withImages(await withImports(value, base, parts), parts)));
    else if (/^(?!on)[a-z_][\w:.-]*$/i.test(key) && !ACTIVE.has(key.toLowerCase())) pieces.push(attribute(key, value));
  }
  const href = attribs.href ?? attribs['xlink:href'];
  if (name === 'img') writeImage(element, writer);
  else if (name === 'a' && href !== undefined) pieces.push(' href="#"', addressAttribute(resolved(href, base)));
  else if (href?.startsWith('#')) pieces.push(attribute('href', href));
  pieces.push('>');
  for (const child of children) write(child, writer);
  if (!VOID.has(name)) pieces.push(`</${name}>`);
}

function writeImage({ attribs }: Element, { pieces, parts, base }: Writer): void {
  const given = [...LAZY.map((name) => attribs[name]), attribs.src, attribs.srcset?.trim().split(/,?\s/)[0]];
  const url = resolved(given.find(Boolean) ?? '', base);
  pieces.push(addressAttribute(url), async () =>
    attribute('src', url?.startsWith('data:image/') ? url : (url && (await parts.dataUrl('image', url))) || NO_IMAGE),
  );
}

function writeSheet(element: Element, writer: Writer): void {
  const { rel = '', as, media, onload } = element.attribs;
  const isSheet = /^\s*stylesheet\s*$/i.test(rel) || (as === 'style' && onload !== undefined);
  if (element.name === 'link' && !isSheet) return;
  const sheet = sheetOf(element, writer);
  writer.sheets.push(sheet);
  // A sheet that a handler switches on is given a medium that does not match, until it has loaded.
  const medium = media && onload === undefined ? attribute('media', media) : '';
  writer.pieces.push(async () => `<style${medium}>${await withImages(await sheet, writer.parts)}</style>`);
}

async function sheetOf({ name, attribs, children }: Element, { base, parts }: Writer): Promise<string> {
  if (name !== 'link')
    return withImports(children.map((node) => (isText(node) ? node.data : '')).join(''), base, parts);
  const url = resolved(attribs.href ?? '', base);
  const sheet = url ? await parts.sheet(url) : undefined;
  return sheet ? withImports(sheet.css, sheet.url, parts) : '';
}

function addressAttribute(url: string | undefined): string {
  return url && /^https?:/.test(url) ? attribute('data-address', url) : '';
}

function attribute(name: string, value: string): string {
  return ` ${name}="${escaped(value)}"`;
}
