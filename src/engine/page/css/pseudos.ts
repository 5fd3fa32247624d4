import { type AnyNode, type Element, isComment, isTag, isText } from 'domhandler';
import { parentOf, type Test } from './query.js';

const CONTROL = ':is(input, select, textarea)';
const typed = (types: string): string => types.replace(/[\w-]+/g, '[type=$& i]').replaceAll('] [', '],[');
const TYPED_IN = `:is(textarea, input:is(${typed('text search url tel email password date month week time datetime-local number')}))`;

/** Pseudo-classes that another selector spells out: the states of forms and links, and jQuery's shorthands. */
export const ALIASES = new Map<string, string>([
  ...'checkbox file password radio reset image submit'.split(' ').map((type): [string, string] => [type, typed(type)]),
  ...Object.entries({
    link: 'a[href], area[href], link[href]',
    'any-link': ':link',
    disabled: `:is(${CONTROL}, button, optgroup, option)[disabled], optgroup[disabled] > option, fieldset[disabled]:not(fieldset[disabled] legend:first-of-type *)`,
    enabled: `:is(${CONTROL}, button, optgroup, option, fieldset):not(:disabled)`,
    selected: 'option[selected], select:not([multiple], :has(> option[selected])) > option:first-of-type',
    checked: 'input[checked]:is(:checkbox, :radio), :selected',
    required: `${CONTROL}[required]`,
    optional: `${CONTROL}:not([required])`,
    'read-only': `${TYPED_IN}[readonly]`,
    'read-write': `${TYPED_IN}:not([readonly])`,
    parent: ':not(:empty)',
    header: 'h1, h2, h3, h4, h5, h6',
    button: 'button, input[type=button]',
    input: `${CONTROL}, button`,
    text: 'input:is([type=text], [type=""], :not([type]))',
  }),
]);

export const PLAIN_PSEUDOS = new Map<string, Test>([
  ['scope', (element, query) => element === query.scope],
  ['empty', (element) => element.name === 'template' || element.children.every(isComment)],
  ['root', (element) => !parentOf(element)],
  ...['hover', 'active', 'visited'].map((state): [string, Test] => [state, () => false]),
]);

export const TEXT_PSEUDOS = new Map<string, (given: string) => Test>([
  ['contains', (given) => (element) => textIn(element).includes(given)],
  ['icontains', (given) => (element) => textIn(element).toLowerCase().includes(given.toLowerCase())],
  [
    'lang',
    (given) => {
      const ranges = given
        .replace(/["'\s]/g, '')
        .toLowerCase()
        .split(',');
      return (element) => ranges.some((range) => speaks(element, range));
    },
  ],
]);

function textIn(node: AnyNode): string {
  if (!isTag(node)) return isText(node) ? node.data : '';
  return node.name === 'br' ? '\n' : node.children.map(textIn).join('');
}

function speaks(element: Element | undefined, range: string): boolean {
  const language = element?.attribs['xml:lang'] ?? element?.attribs.lang;
  if (language === undefined) return element ? speaks(parentOf(element), range) : range === '';
  return range === '*' || `${language.toLowerCase()}-`.startsWith(`${range}-`);
}
