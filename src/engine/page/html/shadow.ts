import { type ChildNode, type Document, type Element, isTag, isText, type ParentNode } from 'domhandler';
import { words } from './names.js';
import { setChildren } from './nodes.js';

const HOSTS = new Set(
  words('article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span'),
);
const MODE = /^(?:open|closed)$/i;

/** Puts the content of each declarative shadow root where its template stood, since a visitor sees it there. */
export function openShadowRoots(templates: Element[]): void {
  const roots = new Map<Element, Element>();
  for (const template of templates) {
    const host = template.parent;
    if (!host || !isTag(host) || roots.has(host) || !MODE.test(template.attribs.shadowrootmode ?? '')) continue;
    if (HOSTS.has(host.name) || host.name.includes('-')) roots.set(host, template);
  }
  // Slots first: once roots are open, an inner root's slots look like the outer one's.
  for (const [host, template] of roots) {
    const light = host.children.filter((child) => child !== template);
    dropFallbacks(contentOf(template), new Set(light.map(slotOf)));
  }
  for (const [host, template] of roots) {
    setChildren(
      host,
      host.children.flatMap((child) => (child === template ? contentOf(template).children : child)),
    );
  }
}

const contentOf = (template: Element): Document => template.children[0] as Document;

function slotOf(node: ChildNode): string | undefined {
  if (isTag(node)) return node.attribs.slot ?? '';
  return isText(node) ? '' : undefined;
}

/** A slot's own content shows only while the host gives it none. */
function dropFallbacks(parent: ParentNode, filled: Set<string | undefined>): void {
  for (const child of parent.children) {
    if (!isTag(child)) continue;
    if (child.name === 'slot' && filled.delete(child.attribs.name ?? '')) child.children = [];
    else dropFallbacks(child, filled);
  }
}
