// Firefox's Reader View: Readability picks the content, and turndown writes it.
import { createRequire } from 'node:module';
import { Readability } from '@mozilla/readability';
import { parseHTML } from 'linkedom';
import Turndown from 'turndown';
import { SitegraphError } from '../../contracts/failure.js';
import type { ContentOptions, Section } from '../../contracts/page.js';
import { htmlSnapshot, type Snapshot } from '../../contracts/snapshot.js';
import { absolute } from '../page/content/addresses.js';
import { choiceOf, plainTextOf, sectionsOf } from '../page/content/index.js';
import { sectionOf } from '../page/content/sections.js';
import { contextOf } from '../page/context.js';
import { type AnyNode, documentOf, htmlOf, parseHtml } from '../page/dom.js';

const require = createRequire(import.meta.url);
const { gfm }: { gfm: Turndown.Plugin } = require('@joplin/turndown-plugin-gfm');

const WHOLE = { main: false };

/** linkedom runs no script and loads nothing. It adds no tags either, so it is given our own parser's tree. */
function domOf(html: string): Document {
  return parseHTML(htmlOf(parseHtml(html))).document;
}

function contentOf(snapshot: Snapshot, options: ContentOptions): string {
  const { only, without } = choiceOf(snapshot, options) ?? {};
  const roots: AnyNode[] = only ?? [documentOf(snapshot)];
  const document = domOf(roots.map((root) => htmlOf(root, without)).join('\n'));
  const { baseUrl = snapshot.url } = contextOf(snapshot);
  const html = only || options.main === false ? document.body.innerHTML : new Readability(document).parse()?.content;
  if (typeof html !== 'string') {
    throw new SitegraphError('UNREADABLE', `Readability finds no article on ${snapshot.url}.`, {
      hint: 'Leave out `extractor`, or pass main: false.',
    });
  }
  const { body } = domOf(html);
  for (const name of ['href', 'src']) {
    for (const element of body.querySelectorAll(`[${name}]`)) {
      const address = absolute(element.getAttribute(name) ?? '', baseUrl);
      if (address) element.setAttribute(name, address);
      else element.removeAttribute(name);
    }
  }
  return body.innerHTML;
}

function written(html: string): string {
  const turndown = new Turndown({ headingStyle: 'atx', codeBlockStyle: 'fenced', bulletListMarker: '-' });
  return turndown.use(gfm).remove(['script', 'style', 'noscript', 'template']).turndown(html);
}

export const readerView = {
  markdown: (snapshot: Snapshot, options: ContentOptions): string => written(contentOf(snapshot, options)),

  text: (snapshot: Snapshot, options: ContentOptions): string =>
    plainTextOf(htmlSnapshot(snapshot.url, contentOf(snapshot, options)), WHOLE),

  sections(snapshot: Snapshot, options: ContentOptions): Section[] {
    const html = contentOf(snapshot, options);
    const anchors = new Map(
      sectionsOf(htmlSnapshot(snapshot.url, html), WHOLE).map(({ path, anchor }) => [path.at(-1), anchor]),
    );
    const parts: string[][] = [[]];
    let fence: string | undefined;
    for (const line of written(html).split('\n')) {
      const mark = /^`{3,}/.exec(line)?.[0];
      if (mark && (!fence || line === fence)) fence = fence ? undefined : mark;
      if (!fence && /^#{1,6} /.test(line)) parts.push([]);
      parts.at(-1)?.push(line);
    }
    let above: { level: number; text: string }[] = [];
    return parts.flatMap((lines, at) => {
      const markdown = lines.join('\n').trim();
      const [, marks = '', heading = ''] = (at && /^(#+) (.*)/.exec(markdown)) || [];
      const text = heading
        .replace(/\[([^\]]*)\]\([^)]*\)/g, '$1')
        .replace(/\\(.)|[*_`]/g, '$1')
        .trim();
      if (marks) above = [...above.filter(({ level }) => level < marks.length), { level: marks.length, text }];
      return markdown
        ? sectionOf(
            above.map((each) => each.text),
            anchors.get(text) ?? null,
            markdown,
          )
        : [];
    });
  },
};
