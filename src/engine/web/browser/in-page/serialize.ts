export interface Serialized {
  url: string;
  contentType: string;
  characterSet: string;
  /** Holds `marker` once for each of `frames`, where its content belongs. */
  html: string;
  frames: { src: string; visible: boolean }[];
}

/**
 * Runs in the page. Gives the HTML of what is shown: open shadow roots in their hosts, slots filled, form fields as
 * they stand but for passwords. A frame gives its body alone, with whole addresses.
 */
export function serialize({ marker, isFrame }: { marker: string; isFrame: boolean }): Serialized {
  const VOID = /^(area|base|br|col|embed|frame|hr|img|input|link|meta|source|track|wbr)$/;
  const OWN_FORM = new Set(['iframe', 'frame', 'frameset', 'slot', 'input', 'textarea', 'option']);
  const IN_HEAD = /^(base|link|meta|noscript|script|style|template|title)$/;
  const frames: Element[] = [];
  /** Elements with something inside that `outerHTML` would get wrong. All others take that fast way. */
  const opened = new Set<Node>();

  const escaped = (text: string): string => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const isPlaced = (element: Element): boolean =>
    element.hasAttribute('style') && /top|translate|inset/.test(element.getAttribute('style') ?? '');

  /** Scripts put frames and boxes in the head, where nobody sees them. A parser would end the head there. */
  const isStray = (element: Element): boolean =>
    element.parentNode === document.head && !IN_HEAD.test(element.localName);

  function survey(root: Document | ShadowRoot): void {
    for (const element of root.querySelectorAll('*')) {
      const hasAddress = isFrame && (element.hasAttribute('href') || element.hasAttribute('src'));
      const recycled = element.previousElementSibling?.previousElementSibling && isPlaced(element);
      if (element.shadowRoot) survey(element.shadowRoot);
      else if (!hasAddress && !recycled && !isStray(element) && !OWN_FORM.has(element.localName)) continue;
      for (let node: Node | null = element; node && !opened.has(node); node = node.parentNode) opened.add(node);
    }
  }

  function attributes(element: Element): string {
    const values = new Map(element.getAttributeNames().map((name) => [name, element.getAttribute(name) ?? '']));
    const flag = (name: string, on: boolean): unknown => (on ? values.set(name, '') : values.delete(name));
    if (element instanceof HTMLInputElement) {
      if (element.type === 'password') values.delete('value');
      else if (element.checked !== element.defaultChecked) flag('checked', element.checked);
      else if (!/checkbox|radio|file/.test(element.type) && element.value !== element.defaultValue) {
        values.set('value', element.value);
      }
    }
    if (element instanceof HTMLOptionElement && (element.index > 0 || !element.selected)) {
      flag('selected', element.selected);
    }
    for (const name of isFrame ? ['href', 'src'] : []) {
      const address = values.get(name);
      if (address && URL.canParse(address, document.baseURI)) values.set(name, new URL(address, document.baseURI).href);
    }
    return [...values].map(([name, value]) => ` ${name}="${escaped(value)}"`).join('');
  }

  /** A list that recycles its rows moves them by style, so the order on the screen is not the document's. */
  function inShownOrder(parent: Element): Iterable<Node> {
    // A form's own properties give way to its fields, and `children` is a likely name for one.
    const rows = [...parent.childNodes].filter((node) => node instanceof Element);
    const [first] = rows;
    const alike = (row: Element): boolean => row.localName === first?.localName && isPlaced(row);
    if (!first || rows.length < 3 || !rows.every(alike) || getComputedStyle(first).position !== 'absolute') {
      return parent.childNodes;
    }
    const boxes = rows.map((row) => ({ row, box: row.getBoundingClientRect() }));
    const isColumn = new Set(boxes.filter(({ box }) => box.height).map(({ box }) => box.left)).size === 1;
    return isColumn ? boxes.sort((a, b) => a.box.top - b.box.top).map(({ row }) => row) : parent.childNodes;
  }

  function content(element: Element): string {
    if (element instanceof HTMLTextAreaElement) return escaped(element.value);
    if (/^(script|style|iframe)$/.test(element.localName)) return element.innerHTML;
    if (!element.shadowRoot) return all(inShownOrder(element));
    const data = [...element.children].filter((child) => child.localName === 'script' && !child.assignedSlot);
    return fenced(element, all(element.shadowRoot.childNodes) + all(data));
  }

  /** A parser ends a paragraph at the first block inside it, unless an `object` stands between them. */
  function fenced(element: Element, html: string): string {
    return element.closest('p') && /<(div|p|h\d|ul|ol|dl|table|section)\b/.test(html)
      ? `<object>${html}</object>`
      : html;
  }

  function one(node: Node): string {
    if (node instanceof Text) return escaped(node.data);
    if (!(node instanceof Element) || isStray(node) || (isFrame && node.localName === 'style')) return '';
    if (!opened.has(node)) return node.outerHTML;
    if (node instanceof HTMLSlotElement && node.getRootNode() !== document) {
      return all(node.assignedNodes().length ? node.assignedNodes() : node.childNodes);
    }
    const name = node.localName === 'frameset' ? 'div' : node.localName;
    const html = `<${name}${attributes(node)}>${VOID.test(name) ? '' : `${content(node)}</${name}>`}`;
    if (name !== 'iframe' && name !== 'frame') return html;
    frames.push(node);
    return html + marker;
  }

  function all(nodes: Iterable<Node>): string {
    let html = '';
    for (const node of nodes) html += one(node);
    return html;
  }

  survey(document);
  const { documentElement, body, compatMode, contentType, characterSet } = document;
  const doctype = compatMode === 'CSS1Compat' ? '<!DOCTYPE html>' : '';
  const html = isFrame ? all(body?.childNodes ?? []) : doctype + all(documentElement ? [documentElement] : []);
  Reflect.set(window, Symbol.for('sitegraph.frames'), frames);
  return {
    url: location.href,
    contentType,
    characterSet,
    html,
    frames: frames.map((frame) => ({
      src: (frame as HTMLIFrameElement).src,
      visible: frame.clientWidth > 1 && frame.clientHeight > 1,
    })),
  };
}

/** Runs in the page: the place of a frame's element among the `frames` of the last `serialize`. */
export function frameIndex(element: Node): number {
  return (Reflect.get(window, Symbol.for('sitegraph.frames')) as Node[] | undefined)?.indexOf(element) ?? -1;
}
