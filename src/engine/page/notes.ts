// Footnotes: the marks in a text, and the notes that they lead to.
import { unescape as percentDecode } from 'node:querystring';
import { siblingOf } from './css/query.js';
import { all, type Document, type Element, first, isElement } from './dom.js';
import { BLOCKS, lineOf, parentOf, rawTextOf } from './text.js';

const MARK = /^\s*([[(])?(?:(?:note|fn) ?)?(\d{1,3}|[a-z]|[ivx]{2,4}|[*†‡§]{1,3})[\])]?\s*$/i;
const NAMED_MARK = /noteref|footnote|(?:^|\s)fn(?:ref)?(?:\s|$)/i;
/** In characters. A longer target is a section. */
const LONGEST_NOTE = 5000;

export interface Notes {
  /** The label of each mark whose note is on the page. */
  marks: Map<Element, string>;
  /** The label of each note. */
  notes: Map<Element, string>;
}

/** What a link shows, if it is the mark of a note. */
export function markOf(link: Element): string | undefined {
  const { href, role = '', class: classes = '' } = link.attribs;
  if (link.name !== 'a' || href === undefined) return undefined;
  const [, bracket, label] = MARK.exec(rawTextOf(link)) ?? [];
  if (!label) return undefined;
  const isRaised = parentOf(link)?.name === 'sup' || first(link, 'sup') !== undefined;
  if (!href.includes('#')) return isRaised && /\d/.test(label) ? label : undefined;
  return isRaised || bracket === '[' || NAMED_MARK.test(`${role} ${classes}`) ? label : undefined;
}

export function notesOf(document: Document): Notes {
  const found: Notes = { marks: new Map(), notes: new Map() };
  if (!all(document, 'a[href*="#"]').some(markOf)) return found;
  const taken = new Set<string>();
  /** A note comes after its marks. A link to something earlier is the note's way back. */
  const waiting = new Map<string, Element[]>();
  for (const element of all(document, '*')) {
    const { id, name, href = '' } = element.attribs;
    const marks = waiting.get(id ?? '') ?? waiting.get(name ?? '');
    const note = marks && noteAt(element, marks[0] as Element);
    if (note) {
      const shown = markOf(marks[0] as Element) as string;
      const label = found.notes.get(note) ?? (taken.has(shown) ? `${shown}-${taken.size}` : shown);
      taken.add(label);
      found.notes.set(note, label);
      for (const mark of marks) found.marks.set(mark, label);
    }
    const target = href.includes('#') && markOf(element) && percentDecode(href.slice(href.indexOf('#') + 1));
    if (target && !waiting.get(target)?.push(element)) waiting.set(target, [element]);
  }
  return found;
}

function noteAt(target: Element, mark: Element): Element | undefined {
  const block = lineOf(target).find(({ name }) => BLOCKS.has(name));
  const note = block?.name === 'dt' ? siblingOf(block, 'next') : block;
  if (!note || /^h\d$/.test(note.name) || lineOf(mark).includes(note)) return undefined;
  const isSection = note.children.some((child) => isElement(child) && /^h\d$/.test(child.name));
  return isSection || rawTextOf(note).length > LONGEST_NOTE ? undefined : note;
}

/** A note's link back to its mark. */
export function isBacklink(link: Element, label: string): boolean {
  // The label may be around the link, as in "[1]".
  if (link.name !== 'a') return first(link, 'a[href*="#"]') !== undefined && MARK.exec(rawTextOf(link))?.[2] === label;
  if (!link.attribs.href?.includes('#')) return false;
  const text = rawTextOf(link).trim();
  return (
    /^[↩↑^⤴⏎]/u.test(text) ||
    /backref|backlink/.test(`${link.attribs.class} ${link.attribs.role}`) ||
    text.replace(/\W/g, '') === label
  );
}
