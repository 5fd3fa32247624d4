import { type AnyNode, isComment, isDirective, isTag, isText } from 'domhandler';
import { chromium } from 'playwright-core';

/** A tree as text, one node a line, to compare with another parser's. Throws if its links disagree with its shape. */
export function outline(node: AnyNode, depth = 0): string {
  if (isText(node)) return `${depth} ${JSON.stringify(node.data)}\n`;
  // Chromium makes a node of another type from some `<?…>`, which shows no more than a comment does.
  if (isComment(node)) return `${depth} <!--${node.data.startsWith('?') ? '?' : JSON.stringify(node.data)}\n`;
  if (isDirective(node)) return `${depth} doctype\n`;
  let text = depth === 0 ? `quirks ${'x-mode' in node && node['x-mode'] === 'quirks'}\n` : `${depth} content\n`;
  if (isTag(node)) {
    const attributes = node.attributes.map(({ prefix, name, value }) => [prefix ? `${prefix}:${name}` : name, value]);
    text = `${depth} ${node.namespace?.split('/').pop()} ${node.name} ${JSON.stringify(attributes.sort())}\n`;
  }
  node.children.forEach((child, index, all) => {
    const linked = child.prev === (all[index - 1] ?? null) && child.next === (all[index + 1] ?? null);
    if (!linked || child.parent !== node) throw new Error(`A child of ${text} is linked wrongly.`);
    text += outline(child, depth + 1);
  });
  return text;
}

const IN_PAGE = `
  const outline = (node, depth) => {
    if (node.nodeType === 3) return depth + ' ' + JSON.stringify(node.data) + '\\n';
    if (node.nodeType === 7 || (node.nodeType === 8 && node.data[0] === '?')) return depth + ' <!--?\\n';
    if (node.nodeType === 8) return depth + ' <!--' + JSON.stringify(node.data) + '\\n';
    if (node.nodeType === 10) return depth + ' doctype\\n';
    // A form's fields hide its own properties of the same name.
    const own = (type, key) => Reflect.get(type.prototype, key, node);
    let text = depth + ' content\\n';
    let children = own(Node, 'childNodes');
    if (depth === 0) text = 'quirks ' + (own(Document, 'compatMode') === 'BackCompat') + '\\n';
    else if (node.nodeType !== 11) {
      const attributes = [...own(Element, 'attributes')].map(({ name, value }) => [name, value]).sort();
      const space = own(Element, 'namespaceURI').split('/').pop();
      const name = own(Element, 'localName');
      text = depth + ' ' + space + ' ' + name + ' ' + JSON.stringify(attributes) + '\\n';
      if (space === 'xhtml' && name === 'template') children = [node.content];
    }
    for (const child of children) text += outline(child, depth + 1);
    return text;
  };
  const parsed = (html, read) => {
    const frame = document.body.appendChild(Object.assign(document.createElement('iframe'), { hidden: true }));
    const page = frame.contentDocument;
    page.write(html);
    Document.prototype.close.call(page);
    const result = read(page);
    frame.remove();
    return result;
  };`;

export interface Reference {
  outlines(pages: string[]): Promise<string[]>;
  /** For each selector, the `data-n` of what it finds under each element that `scope` matches. */
  select(html: string, scope: string, selectors: string[]): Promise<string[][][]>;
  close(): Promise<void>;
}

/** Chromium's own parser and selectors. Scripting is on, as for a visitor, but nothing may run or load. */
export async function openChromium(executablePath: string): Promise<Reference> {
  const browser = await chromium.launch({ executablePath, args: ['--host-resolver-rules=MAP * ~NOTFOUND'] });
  const tab = await browser.newPage({ offline: true });
  await tab.setContent(`<meta http-equiv="Content-Security-Policy" content="default-src 'none'"><body>`);
  const run = <Result>(code: string): Promise<Result> => tab.evaluate(`(() => {${IN_PAGE} return ${code} })()`);
  const json = JSON.stringify;
  return {
    outlines: (pages) => run(`${json(pages)}.map((html) => parsed(html, (page) => outline(page, 0)))`),
    select: (html, scope, selectors) =>
      run(`parsed(${json(html)}, (page) => ${json(selectors)}.map((css) =>
        [page, ...page.querySelectorAll(${json(scope)})].map((root) =>
          [...root.querySelectorAll(css)].map((found) => found.getAttribute('data-n') ?? found.localName))))`),
    close: () => browser.close(),
  };
}
