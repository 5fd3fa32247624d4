import { type Document, ProcessingInstruction } from 'domhandler';
import { append } from './nodes.js';

const QUOTED = `("[^"]*"|'[^']*')`;
const WELL_FORMED = new RegExp(`^html(?:$| public ?${QUOTED} ?(?:$|${QUOTED})| system ?${QUOTED})`);

/** The families of public identifier, from before HTML 4.01, that the standard lists as quirky. */
const OLD_PUBLIC_IDS = [
  /^[-+]\/\/(?:silmaril|as|advasoft ltd|ietf|metrius|netscape comm\. corp\.|o'reilly and associates)\/\/dtd /,
  /^-\/\/(?:sq|softquad|softquad software|spyglass|sun microsystems corp\.|w3o|webtechs)\/\/dtd /,
  /^-\/\/microsoft\/\/dtd internet explorer [23]\.0 /,
  /^-\/\/w3c\/\/dtd (?:html 3[ .]|html 4\.0 (?:frameset|transitional)\/\/|html experimental |w3 html\/\/)/,
  /^(?:html|-\/w3c\/dtd html 4\.0 transitional\/en)$/,
];
const NEEDS_SYSTEM_ID = /^-\/\/w3c\/\/dtd html 4\.01 (?:frameset|transitional)\/\//;
const OLD_SYSTEM_ID = 'http://www.ibm.com/data/dtd/v11/ibmxhtml1-transitional.dtd';

/** In quirks mode a table may sit inside a paragraph, and selectors ignore the case of classes and ids. */
export function addDoctype(document: Document, written: string): void {
  const text = written.replace(/[\t\n\f ]+/g, ' ').trim();
  append(document, new ProcessingInstruction('!doctype', `!DOCTYPE ${text}`));
  document['x-mode'] = isQuirky(text.toLowerCase()) ? 'quirks' : 'no-quirks';
}

function isQuirky(doctype: string): boolean {
  const parts = WELL_FORMED.exec(doctype);
  if (!parts) return true;
  const publicId = parts[1]?.slice(1, -1) ?? '';
  const systemId = (parts[2] ?? parts[3])?.slice(1, -1);
  if (systemId === OLD_SYSTEM_ID || (!systemId && NEEDS_SYSTEM_ID.test(publicId))) return true;
  return OLD_PUBLIC_IDS.some((family) => family.test(publicId));
}
