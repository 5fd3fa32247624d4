/** An element, and the row of a list that it stands in. */
export interface RowMarks {
  text: string;
  href?: string;
  isField: boolean;
  isNavigation: boolean;
  row?: {
    /** CSS for all of the list's rows. */
    css: string;
    /** CSS for the element, from its row. */
    column: string;
    count: number;
    hasValues: boolean;
    isShared: boolean;
    /** The whole text of each element in the row. */
    texts: string[];
  };
}

/** Runs in the page. */
export function rowMarksOf(element: Element): RowMarks {
  /** Names that are made up, that come and go, or that stripe a table. */
  const UNSTABLE =
    /\d|^\W|^(css|sc|jss)-|active|focus|hover|selected|checked|open|visible|loading|odd|even|first|last|alt/i;
  const ROW_CLASS = /(^|[-_])(item|row|card|result|hit|entry|post)$/i;
  const DEEPEST = 8;
  const shows = (node: Element): boolean => node.checkVisibility({ visibilityProperty: true });
  const tidy = (text: string | null): string => (text ?? '').replace(/\s+/g, ' ').trim();
  const wordsOf = (node: Element): string =>
    tidy(
      node.getAttribute('aria-label') ||
        tidy(node.textContent) ||
        node.getAttribute('title') ||
        node.getAttribute('value'),
    );
  const classesOf = (node: Element): string[] => [...node.classList].filter((name) => !UNSTABLE.test(name));
  const cssOf = (node: Element, classes = classesOf(node).slice(0, 2)): string =>
    CSS.escape(node.localName) + classes.map((name) => `.${CSS.escape(name)}`).join('');

  function columnIn(row: Element): string {
    const steps: string[] = [];
    for (let node = element; node !== row; node = node.parentElement as Element) {
      const siblings = [...(node.parentElement as Element).children].filter(
        ({ localName }) => localName === node.localName,
      );
      const css = cssOf(node);
      const isAlone = siblings.filter((other) => other.matches(css)).length === 1;
      steps.unshift(isAlone ? css : `${css}:nth-of-type(${siblings.indexOf(node) + 1})`);
    }
    return [':scope', ...steps].join(' > ');
  }

  function listOf(row: Element): string {
    const steps: string[] = [];
    for (let node = row.parentElement; node && steps.length < 3; node = node.parentElement) {
      const isNamed = typeof node.id === 'string' && node.id !== '' && !UNSTABLE.test(node.id);
      steps.unshift(isNamed ? `#${CSS.escape(node.id)}` : cssOf(node));
      if (isNamed) break;
    }
    return steps.join(' > ');
  }

  function marksOf(row: Element): NonNullable<RowMarks['row']> {
    const column = columnIn(row);
    const own = cssOf(row, classesOf(row).slice(0, 1));
    const cells = [...(row.parentElement?.children ?? [])]
      .filter((other) => other !== row && other.matches(own))
      .flatMap((other) => (row === element ? other : (other.querySelector(column) ?? [])))
      .filter(shows);
    const inside = [...row.querySelectorAll(':not(script, style, option, textarea)')].filter(shows);
    const values = inside.filter(
      (node) => !node.childElementCount && !element.contains(node) && tidy(node.textContent),
    );
    return {
      css: `${listOf(row)} > ${own}`,
      column,
      count: cells.length + 1,
      hasValues: values.length > 1,
      isShared: cells.length > 0 && cells.every((cell) => wordsOf(cell) === wordsOf(element)),
      texts: [...new Set([row, ...inside].map((node) => tidy(node.textContent)))].filter((text) => text.length <= 300),
    };
  }

  const line: Element[] = [];
  for (
    let node: Element | null = element;
    node && node.localName !== 'body' && line.length <= DEEPEST;
    node = node.parentElement
  )
    if (!node.matches('td, th, [role=cell], [role=gridcell]')) line.push(node);
  const isRowByName = (node: Element): boolean =>
    node.matches('tr, li, article, [role=row], [role=listitem], [role=option]') ||
    (node !== element && [...node.classList].some((name) => ROW_CLASS.test(name)));
  const repeats = (node: Element): boolean => marksOf(node).count > 1;
  const isLink = element.matches('a[href]');
  // A list of one row has no other to be known by, and a bar of buttons is often called a row too.
  const row =
    line.find((node) => isRowByName(node) && repeats(node)) ??
    line.find((node) => node.matches('tr, li, article')) ??
    line.find(repeats) ??
    (isLink ? line.find(isRowByName) : undefined);
  const frame = (row ?? element).closest('nav, header, footer, [role=navigation], [role=tablist], [role=menubar]');
  return {
    text: wordsOf(element),
    href: isLink ? (element as HTMLAnchorElement).href : undefined,
    isField: element.matches(
      'textarea, select, [contenteditable], [role=combobox], [aria-haspopup], input:not([type=checkbox], [type=radio], [type=submit], [type=button], [type=image])',
    ),
    isNavigation: frame !== null && !frame.parentElement?.closest('article, li, tr'),
    row: row && marksOf(row),
  };
}
