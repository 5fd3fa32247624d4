// The elements that belong in the head, which every mode treats alike wherever they turn up.
import { Document } from 'domhandler';
import { clearFormatting } from './formatting.js';
import { FOREIGN, TEMPLATE } from './names.js';
import { append } from './nodes.js';
import type { Mode, Tree } from './tree.js';

const HOLD_TEXT = new Set(['noframes', 'noscript', 'script', 'style', 'title']);

const MODE_INSIDE = new Map<string, Mode>([
  ['td', 'cell'],
  ['th', 'cell'],
  ['tr', 'row'],
  ['tbody', 'section'],
  ['thead', 'section'],
  ['tfoot', 'section'],
  ['caption', 'caption'],
  ['colgroup', 'columns'],
  ['table', 'table'],
  ['head', 'head'],
  ['body', 'body'],
  ['html', 'afterHead'],
]);

export function startHeadElement(tree: Tree): void {
  const { name } = tree.token.tag;
  if (name === 'template') startTemplate(tree);
  else if (HOLD_TEXT.has(name)) tree.addWithRawText();
  else tree.add();
}

function startTemplate(tree: Tree): void {
  const template = tree.enter();
  append(template, new Document([]));
  if (template.attribs.shadowrootmode) tree.shadowTemplates.push(template);
  tree.formatting.push(null);
  tree.framesetOk = false;
  tree.mode = 'template';
  tree.templateModes.push('template');
}

export function endTemplate(tree: Tree): void {
  if (tree.open.templates === 0) return;
  tree.open.close(tree.open.findClass(TEMPLATE, 0));
  clearFormatting(tree);
  tree.templateModes.pop();
  resetMode(tree);
}

/** Works out the mode from the open elements, once a table or a template has closed. */
export function resetMode(tree: Tree): void {
  const { open } = tree;
  for (let place = open.top; place >= 0; place--) {
    open.spend(2);
    const mode = open.is(place, TEMPLATE) ? tree.templateModes.at(-1) : MODE_INSIDE.get(open.at(place).name);
    if (mode && !open.is(place, FOREIGN)) {
      tree.mode = mode;
      return;
    }
  }
}
