import type { Locator, Page } from 'playwright-core';
import type { Profile } from '../../../contracts/profile.js';

/** A node of Playwright's accessibility tree. */
interface AriaNode {
  role: string;
  name?: string;
  text?: string;
  children?: (AriaNode | string)[];
  ref?: string;
  url?: string;
  placeholder?: string;
  cursor?: string;
  level?: number;
  [state: string]: unknown;
}

const roles = (list: string): Set<string> => new Set(list.split(' '));
const FIELDS = roles('textbox searchbox combobox listbox spinbutton slider');
const CONTROLS = roles('link button checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem');
/** These get a line, with their content indented under it. Any other container only ends a line. */
const REGIONS = roles(
  'dialog alertdialog alert form navigation main banner contentinfo table grid iframe menu tablist',
);
const INLINE = roles('text strong emphasis code mark time superscript subscript deletion insertion');
const CELLS = roles('cell gridcell columnheader rowheader');
const STATES = ['checked', 'disabled', 'expanded', 'invalid', 'pressed', 'required', 'selected'];
/** How pages tick an item without telling the accessibility tree. */
const TICKED =
  '.checked, .is-checked, .ticked, [data-state=checked], [aria-checked=true], label:has(input:checked), input:checked + label';
const LONGEST_ADDRESS = 80;
const HIDDEN = '••••';

/** The page as indented lines: text as it reads, and each control as `role "name" [ref=e7]`. */
export async function outlineOf(page: Page): Promise<string> {
  const tree = (await page.ariaSnapshotJSON({ mode: 'ai' })) as AriaNode[];
  await markTicked(page, tree);
  const values = passwordFields(page).map((fields) =>
    fields.evaluateAll((inputs: HTMLInputElement[]) => inputs.map(({ value }) => value)).catch(() => []),
  );
  const passwords = (await Promise.all(values)).flat().map((value) => value.replace(/\s+/g, ' ').trim());
  return linesOf(tree.map((node) => withoutPasswords(node, passwords.filter(Boolean)))).join('\n');
}

async function markTicked(page: Page, tree: AriaNode[]): Promise<void> {
  const bare = (text: string): string => text.replace(/\s+/g, '');
  const texts = await page
    .locator(TICKED)
    .filter({ visible: true })
    .allInnerTexts()
    .catch(() => []);
  const ticked = new Set(texts.map(bare).filter(Boolean));
  if (!ticked.size) return;
  const within = (node: AriaNode | string): AriaNode[] =>
    typeof node === 'string' ? [] : [node, ...(node.children ?? []).flatMap(within)];
  const textOf = (node: AriaNode | string): string =>
    typeof node === 'string' ? node : (node.name ?? node.text ?? (node.children ?? []).map(textOf).join(''));
  for (const node of tree.flatMap(within)) {
    if (!node.ref || node.checked || !isControl(node) || !ticked.has(bare(textOf(node)))) continue;
    const element = page.getByRef(node.ref).and(page.locator(`${TICKED}, :is(${TICKED}) > :only-child`));
    node.checked = (await element.count().catch(() => 0)) > 0;
  }
}

export function passwordFields(page: Page): Locator[] {
  const css = 'input[type=password i], input[autocomplete$=-password i]';
  return page.frames().flatMap((frame) => (frame.url() ? frame.locator(css) : []));
}

/** The fields and texts that hold one of the profile's secrets or cookies. None is sent to a page of another origin to be looked for. */
export async function showingSecrets(page: Page, profile: Profile | undefined): Promise<Locator[]> {
  if (!profile || !page.url().startsWith(`${profile.origin}/`)) return [];
  const cookies = (await page.context().cookies(page.url()))
    .map(({ value }) => value)
    .filter((value) => value.length > 11);
  const secrets = [...Object.values(profile.secrets).filter((secret) => secret.length > 3), ...cookies];
  const fields = page.locator('input, textarea');
  const values = await fields.evaluateAll((inputs: HTMLInputElement[]) => inputs.map(({ value }) => value));
  const filled = values.flatMap((value, index) =>
    secrets.some((secret) => value.includes(secret)) ? fields.nth(index) : [],
  );
  return [...filled, ...secrets.map((secret) => page.getByText(secret))];
}

/** A field's value also shows in the name of whatever is labelled by it. */
function withoutPasswords(node: AriaNode | string, passwords: string[]): AriaNode {
  const hide = (text: string | undefined): string | undefined =>
    passwords.reduce(
      (rest, value) => (rest === value || value.length > 3 ? rest?.replaceAll(value, HIDDEN) : rest),
      text,
    );
  if (typeof node === 'string') return { role: 'text', text: hide(node) };
  const children = node.children?.map((child) => withoutPasswords(child, passwords));
  return { ...node, name: hide(node.name), text: hide(node.text), children };
}

function childrenOf({ role, children, text }: AriaNode): AriaNode[] {
  return (children as AriaNode[] | undefined) ?? (text && role !== 'text' ? [{ role: 'text', text }] : []);
}

function isControl(node: AriaNode): boolean {
  return CONTROLS.has(node.role) || FIELDS.has(node.role) || node.cursor === 'pointer';
}

function holdsControl(node: AriaNode): boolean {
  return childrenOf(node).some((child) => isControl(child) || holdsControl(child));
}

function textUnder(node: AriaNode): string {
  return node.role === 'text'
    ? (node.text ?? '')
    : childrenOf(node).map(textUnder).join(' ').trim() || (node.name ?? '');
}

/** Text and controls that follow each other share a line. */
function linesOf(nodes: AriaNode[]): string[] {
  const lines: string[] = [];
  let open = false;
  for (const node of nodes) {
    const own = linesOfNode(node);
    const inline = own.length === 1 && (INLINE.has(node.role) || CONTROLS.has(node.role));
    if (inline && open) lines[lines.length - 1] += ` ${own[0]}`;
    else lines.push(...own);
    if (own.length) open = inline;
  }
  return lines;
}

function linesOfNode(node: AriaNode): string[] {
  const { role, name } = node;
  const children = childrenOf(node);
  if (role === 'text') return node.text ? [node.text] : [];
  const under = (head: string): string[] => [head, ...linesOf(children).map((line) => `  ${line}`)];
  if (isControl(node)) return holdsControl(node) ? under(controlOf(node, name ?? '')) : [controlOf(node)];
  if (REGIONS.has(role)) return children.length ? under(`${role}${name ? ` ${JSON.stringify(name)}` : ''}:`) : [];
  if (role === 'heading') return [`${'#'.repeat(node.level ?? 2)} ${linesOf(children).join(' ') || name || ''}`];
  if (role === 'row') return [children.map((cell) => linesOfNode(cell).join(' ')).join(' | ')];
  if (!children.length) return name ? [role === 'img' ? `img ${JSON.stringify(name)}` : name] : [];
  const lines = linesOf(children);
  return CELLS.has(role) || (role === 'listitem' && lines.length <= 8) ? [lines.join(' · ')] : lines;
}

function controlOf(node: AriaNode, ownName?: string): string {
  const isField = FIELDS.has(node.role);
  const name = ownName ?? node.name ?? (isField ? node.placeholder : textUnder(node));
  const value = isField && ownName === undefined ? childrenOf(node).map(textUnder).join(' ') : '';
  // A control that a style sheet has switched off gets no ref.
  const isInert = !node.ref && (node.role === 'button' || node.role === 'combobox');
  const address = node.url && node.url.length <= LONGEST_ADDRESS && !/^(#$|javascript:)/.test(node.url) && node.url;
  return [
    node.role === 'generic' ? 'clickable' : node.role,
    name && JSON.stringify(name),
    ...STATES.filter((state) => node[state] || (state === 'disabled' && isInert)).map((state) => `[${state}]`),
    node.ref && `[ref=${node.ref}]`,
    value && `= ${JSON.stringify(value)}`,
    address,
  ]
    .filter(Boolean)
    .join(' ');
}
