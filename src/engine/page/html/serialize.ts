import { type AnyNode, type Element, isComment, isDirective, isTag, isText } from 'domhandler';
import { escapeAttribute, escapeText } from 'entities/escape';
import { HTML } from './nodes.js';

const VOID = new Set(
  'area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr'.split(' '),
);
const UNESCAPED = new Set('iframe noembed noframes noscript plaintext script style xmp'.split(' '));

/** A node's markup, its own tags included, as `outerHTML` gives it, but for the nodes to be left `without`. */
export function htmlOf(node: AnyNode, without?: ReadonlySet<AnyNode>): string {
  if (without?.has(node)) return '';
  if (isText(node)) return isOneOf(node.parent, UNESCAPED) ? node.data : escapeText(node.data);
  if (isComment(node)) return `<!--${node.data}-->`;
  if (isDirective(node)) return `<${node.data}>`;
  if (!isTag(node)) return innerHtmlOf(node, without);
  return isOneOf(node, VOID) ? startTagOf(node) : `${startTagOf(node)}${innerHtmlOf(node, without)}</${node.name}>`;
}

export function innerHtmlOf(node: AnyNode, without?: ReadonlySet<AnyNode>): string {
  let html = '';
  if ('children' in node) for (const child of node.children) html += htmlOf(child, without);
  return html;
}

function startTagOf({ name, attribs }: Element): string {
  let tag = `<${name}`;
  for (const [key, value] of Object.entries(attribs)) {
    tag += ` ${key}="${escapeAttribute(value).replaceAll('<', '&lt;').replaceAll('>', '&gt;')}"`;
  }
  return `${tag}>`;
}

function isOneOf(node: AnyNode | null, names: Set<string>): boolean {
  return node !== null && isTag(node) && names.has(node.name) && (node.namespace ?? HTML) === HTML;
}
