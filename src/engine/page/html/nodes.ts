import { type ChildNode, type Element, isText, type ParentNode, Text } from 'domhandler';

export const HTML = 'http://www.w3.org/1999/xhtml';
export const SVG = 'http://www.w3.org/2000/svg';
export const MATHML = 'http://www.w3.org/1998/Math/MathML';
/** Stands for every vocabulary of an XML document but XHTML. */
export const XML = 'urn:xml';

export function isXml({ namespace }: Element): boolean {
  return namespace === XML;
}

export function append(parent: ParentNode, node: ChildNode): void {
  const { children } = parent;
  node.parent = parent;
  if (children.length === 0) {
    // Most elements have one child, and a first push would reserve room for seventeen.
    parent.children = [node];
    return;
  }
  const last = children[children.length - 1] as ChildNode;
  last.next = node;
  node.prev = last;
  children.push(node);
}

export function appendText(parent: ParentNode, data: string): void {
  const { children } = parent;
  const last = children.length > 0 ? children[children.length - 1] : undefined;
  if (last && isText(last)) last.data += data;
  else append(parent, new Text(data));
}

export function insertBefore(sibling: ChildNode, node: ChildNode): void {
  const { parent, prev } = sibling;
  parent?.children.splice(parent.children.lastIndexOf(sibling), 0, node);
  node.parent = parent;
  node.prev = prev;
  node.next = sibling;
  sibling.prev = node;
  if (prev) prev.next = node;
}

export function detach(node: ChildNode): void {
  const { parent, prev, next } = node;
  parent?.children.splice(parent.children.lastIndexOf(node), 1);
  if (prev) prev.next = next;
  if (next) next.prev = prev;
  node.parent = node.prev = node.next = null;
}

export function setChildren(parent: ParentNode, children: ChildNode[]): void {
  parent.children = children;
  children.forEach((child, index) => {
    child.parent = parent;
    child.prev = children[index - 1] ?? null;
    child.next = children[index + 1] ?? null;
  });
}
