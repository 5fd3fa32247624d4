/** What an element can be told by, the most durable first. */
export interface Marks {
  label?: string;
  placeholder?: string;
  text?: string;
  /** For a box with a menu in it: what the box is, and the words that it shows while closed. */
  caption?: { box: string; text: string };
  css: string[];
  /** Its ancestors from the nearest out, each with the short texts inside it. */
  around: { css: string; texts: string[] }[];
  /** By position, from the nearest ancestor with a name. */
  path: string;
}

/** Runs in the page. */
export function marksOf(element: Element): Marks {
  const ATTRIBUTES = ['data-testid', 'data-test', 'data-qa', 'name', 'aria-label', 'title', 'href', 'action', 'type'];
  /** Names that a build or a framework makes up, those with a record's number, and those of passing states. */
  const UNSTABLE = /\d{2}|[-_]\d$|^\W|[:_]\w*\d|^(css|sc|jss)-|active|focus|hover|selected|open|visible|loading/i;
  const tidy = (text: string | null | undefined): string | undefined => {
    const words = text?.replace(/\s+/g, ' ').trim();
    return words && words.length <= 100 ? words : undefined;
  };
  const quoted = (value: string): string => `"${value.replace(/["\\]/g, '\\$&').replace(/\n/g, '\\a ')}"`;
  const idOf = ({ id }: Element): string[] =>
    typeof id === 'string' && id && !UNSTABLE.test(id) ? [`#${CSS.escape(id)}`] : [];
  const withClasses = (node: Element): string =>
    node.localName +
    [...node.classList]
      .filter((name) => !UNSTABLE.test(name))
      .slice(0, 3)
      .map((name) => `.${CSS.escape(name)}`)
      .join('');
  const byAttribute = (node: Element): string[] =>
    ATTRIBUTES.flatMap((name) => {
      const value = node.getAttribute(name);
      return value && value.length <= 200 ? `${node.localName}[${name}=${quoted(value)}]` : [];
    });
  const parentOf = (node: Element): Element | null =>
    node.parentElement ?? (node.getRootNode() as ShadowRoot).host ?? null;

  const around: Marks['around'] = [];
  for (let node = parentOf(element); node && node.localName !== 'body' && around.length < 8; node = parentOf(node)) {
    const leaves = [...node.querySelectorAll(':not(:has(*),script,style,option,textarea)')].filter(
      (leaf) => !element.contains(leaf),
    );
    around.push({
      css: idOf(node)[0] ?? withClasses(node),
      texts: leaves.slice(0, 12).flatMap((leaf) => tidy(leaf.textContent) ?? []),
    });
  }

  const steps: string[] = [];
  for (let node: Element | null = element; node; node = parentOf(node)) {
    const [id] = node === element ? [] : idOf(node);
    const { localName } = node;
    const place =
      [...(node.parentNode?.children ?? [])].filter((other) => other.localName === localName).indexOf(node) + 1;
    steps.unshift(id ?? `${CSS.escape(localName)}:nth-of-type(${place})`);
    if (id) break;
  }

  const isField = element.matches('input, textarea, select, [contenteditable]');
  const choice = element.matches('[type=radio][name][value], [type=checkbox][name][value]')
    ? [
        `input[name=${quoted(element.getAttribute('name') ?? '')}][value=${quoted(element.getAttribute('value') ?? '')}]`,
      ]
    : [];
  // A drop-down's whole text has all of its options, which change with the site's data.
  const MENU = '[role=listbox], [role=menu], [role=option], [role=menuitem], .menu, .dropdown-menu, select, input';
  const isBox = element.querySelector(MENU) !== null && !element.matches('label, select');
  const shown = [...(isBox ? element.querySelectorAll(':not(:has(*))') : [])].find(
    (leaf) => tidy(leaf.textContent) && leaf.checkVisibility() && !element.contains(leaf.closest(MENU)),
  );
  const role = element.getAttribute('role');
  const box = role ? `${element.localName}[role=${quoted(role)}]` : withClasses(element);
  return {
    caption: shown && { box, text: tidy(shown.textContent) as string },
    label: tidy((element as HTMLInputElement).labels?.[0]?.textContent),
    placeholder: tidy(element.getAttribute('placeholder')),
    text: isField || isBox ? undefined : tidy(element.textContent),
    css: [...idOf(element), ...choice, ...byAttribute(element), withClasses(element)],
    around,
    path: steps.join(' > '),
  };
}
