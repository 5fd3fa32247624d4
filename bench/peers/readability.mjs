import { Readability } from '@mozilla/readability';
import { JSDOM, VirtualConsole } from 'jsdom';
import Turndown from 'turndown';

/** jsdom would spend much of its time on style sheets, which Readability never looks at. */
const STYLES = /<style\b[\s\S]*?<\/style>/gi;

export function start() {
  const turndown = new Turndown({ codeBlockStyle: 'fenced' });

  // jsdom runs no script and loads no resource unless it is told to.
  async function read(url) {
    const html = (await (await fetch(url)).text()).replace(STYLES, '');
    const { window } = new JSDOM(html, { url, virtualConsole: new VirtualConsole() });
    // Handing over the element saves writing it out and parsing it again.
    const article = new Readability(window.document, { serializer: (element) => element }).parse();
    const markdown = article ? turndown.turndown(article.content) : '';
    window.close();
    return markdown;
  }

  return (urls) => Promise.all(urls.map(read));
}
