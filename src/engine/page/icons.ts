// What a tick, a cross or a box says, where no text says it.
import { all, type Element } from './dom.js';
import { collapse, rawTextOf } from './text.js';

const ICONS = 'img, svg, i, use, span:empty, div:empty, [role=img], [class*=material-], input';
const NO =
  /(?:^|[^a-z])(?:times|cross|xmark|x|close|clear|cancel|remove|ban|minus|dash|no|false|unchecked|uncheck|not|excluded|unavailable|unsupported)(?![a-z])/;
const YES = /(?:^|[^a-z])(?:check(?:mark|ed)?|tick|done|ok|yes|true|included|available|supported)(?![a-z])/;
/** An icon with no name is known by its colour, and an empty box by its shape. */
const LOOKS_NO = /(?:text|fill|stroke)-(?:red|danger)|-square(?:-o)?(?:\s|$)/;
const LOOKS_YES = /(?:text|fill|stroke)-(?:green|emerald|success)/;
/** Classes that only lay an icon out, as in `space-x-2`, `fa-2x` and `no-wrap`. */
const LAYOUT =
  /\S*-x-\d\S*|\d+x\b|\bno-\S+|\bnot-(?:italic|prose|sr-only)|\S*(?:overflow|translate|inset|scale|origin)-\S+/g;

export function isCheckbox({ name, attribs }: Element): boolean {
  return (name === 'input' && /^(?:checkbox|radio)$/i.test(attribs.type ?? '')) || attribs.role === 'checkbox';
}

export function isChecked({ attribs }: Element): boolean {
  return 'checked' in attribs || attribs['aria-checked'] === 'true';
}

/** ✓ or ✗, by the name of an icon. */
export function tickOf(icon: Element): string | undefined {
  const {
    class: classes = '',
    src = '',
    href,
    'xlink:href': link = href ?? '',
    'data-icon': named = '',
    'data-testid': testName = '',
    name = '',
  } = icon.attribs;
  const ligature = classes.includes('material-') ? rawTextOf(icon) : '';
  const file = /[^/]*$/.exec(src.startsWith('data:') ? '' : src.slice(-200))?.[0];
  const names =
    `${classes.replace(LAYOUT, '')} ${file} ${link.split('#')[1] ?? ''} ${named} ${testName} ${name} ${ligature}`
      .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
      .toLowerCase();
  return NO.test(names) ? '✗' : YES.test(names) ? '✓' : undefined;
}

/** What a cell with no text shows: the state of its boxes, else its pictures' labels, else their ticks. */
export function picturedText(cell: Element): string {
  const parts = all(cell, '*');
  const boxes = parts.filter(isCheckbox);
  if (boxes.length) return boxes.map((box) => (isChecked(box) ? '✓' : '✗')).join(' ');
  const labels = [...parts, cell].map(labelOf).filter(Boolean);
  if (labels.length) return [...new Set(labels)].join(' ');
  const icons = all(cell, ICONS);
  return [...icons, cell].map(tickOf).find(Boolean) ?? icons.map(tickByLook).find(Boolean) ?? '';
}

function tickByLook({ name, attribs: { class: classes = '' } }: Element): string | undefined {
  // An arrow in red is a fall, and no cross.
  if ((name !== 'svg' && name !== 'i') || /arrow|caret|chevron|trend|star|heart|trash|edit|pen/.test(classes))
    return undefined;
  return LOOKS_NO.test(classes) ? '✗' : LOOKS_YES.test(classes) ? '✓' : undefined;
}

function labelOf(element: Element): string {
  const { alt, 'aria-label': label, title, class: classes = '' } = element.attribs;
  const isSpoken = element.name === 'title' || /sr-only|visually-?hidden|screen-reader/.test(classes);
  return collapse(alt || label || title || (isSpoken ? rawTextOf(element) : ''));
}
