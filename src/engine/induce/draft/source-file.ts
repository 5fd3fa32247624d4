import { parse } from '@babel/parser';
import type { ArrayExpression, Node, ObjectExpression, ObjectProperty, Program } from '@babel/types';
import { SitegraphError } from '../../../contracts/failure.js';

/** A call, as `defineSource` or `entity Book`, and then the names of properties and the places of items and arguments. */
export type Place = readonly [string, ...(string | number)[]];

type Holder = ObjectExpression | ArrayExpression;

const startOf = (node: Node): number => node.start as number;
const endOf = (node: Node): number => node.end as number;

/** A source's text, to be changed in single places. All else stays as its author wrote it, comments and layout too. */
export class SourceFile {
  #program?: Program;
  readonly #lineEnd: string;

  constructor(public text: string) {
    this.#lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  }

  has(place: Place): boolean {
    return this.#written(place) !== undefined;
  }

  /** The code at a place, as it is written there. */
  codeAt(place: Place): string {
    const node = this.#written(place) ?? refuse(place);
    return this.text.slice(startOf(node), endOf(node));
  }

  /** How many items an array has. One with a spread in it has no number that its text would tell. */
  lengthOf(place: Place): number {
    const node = this.#holder(place);
    return node.type === 'ArrayExpression' && node.elements.every((item) => item?.type !== 'SpreadElement')
      ? node.elements.length
      : refuse(place);
  }

  /** Replaces plain data, or adds the property. Code that computes a value is never replaced. */
  set(place: Place, code: string): void {
    const node = this.#written(place);
    if (node && !this.#isData(node)) refuse(place);
    if (node) this.replace(place, code);
    else this.append(above(place), `${place.at(-1)}: ${code}`);
  }

  replace(place: Place, code: string): void {
    const node = this.#written(place) ?? refuse(place);
    this.#splice(startOf(node), endOf(node), this.#indented(code, this.#indentAt(startOf(node))));
  }

  /** Adds an item to an array, or a property to an object. */
  append(place: Place, code: string): void {
    const holder = this.#holder(place);
    const [last, close] = [partsOf(holder).at(-1), endOf(holder) - 1];
    const indent = this.#indentAt(startOf(holder));
    const lineStart = this.text.lastIndexOf('\n', close) + 1;
    if (lineStart > (last ? endOf(last) : startOf(holder)) && !this.text.slice(lineStart, close).trim()) {
      const own = last ? this.#indentAt(startOf(last)) : `${indent}  `;
      this.#splice(lineStart, lineStart, `${own}${this.#indented(code, own)},${this.#lineEnd}`);
      if (last && holder.extra?.trailingComma === undefined) this.#splice(endOf(last), endOf(last), ',');
    } else if (last) this.#splice(endOf(last), endOf(last), `, ${this.#indented(code, indent)}`);
    else {
      const space = holder.type === 'ObjectExpression' ? ' ' : '';
      this.#splice(close, close, space + this.#indented(code, indent) + space);
    }
  }

  rename(place: Place, name: string): void {
    const { key, shorthand } = this.#property(place) ?? refuse(place);
    this.#splice(startOf(key), shorthand ? startOf(key) : endOf(key), shorthand ? `${name}: ` : name);
  }

  /** A comment beside it stays, unless it is the generator's own. */
  remove(place: Place): void {
    const node = (typeof place.at(-1) === 'string' ? this.#property(place) : this.#written(place)) ?? refuse(place);
    const parts = partsOf(this.#holder(above(place)));
    const before = parts[parts.indexOf(node) - 1];
    const comma = /^((?:\s|\/\*[\s\S]*?\*\/|\/\/.*)*),[ \t]*/.exec(this.text.slice(endOf(node)));
    let [start, end] = [startOf(node), endOf(node) + (comma?.[0].length ?? 0)];
    const lineStart = this.text.lastIndexOf('\n', start) + 1;
    const rest = /^[ \t]*(\/\/ guess, from .*)?\r?\n/.exec(this.text.slice(end));
    if (rest && !this.text.slice(lineStart, start).trim()) [start, end] = [lineStart, end + rest[0].length];
    else if (!comma && before && /^,\s*$/.test(this.text.slice(endOf(before), start))) start = endOf(before);
    this.#splice(start, end, comma?.[1]?.trim() ? comma[1] : '');
  }

  /** Makes sure that the file imports this name of Sitegraph's. */
  import(name: string): void {
    const imports = this.#tree.body.filter((node) => node.type === 'ImportDeclaration');
    if (imports.some(({ specifiers }) => specifiers.some(({ local }) => local.name === name))) return;
    const last = imports
      .filter(({ source, importKind }) => source.value === 'sitegraph' && importKind !== 'type')
      .flatMap(({ specifiers }) => specifiers.filter(({ type }) => type === 'ImportSpecifier'))
      .at(-1);
    if (last) this.#splice(endOf(last), endOf(last), `, ${name}`);
    else refuse(['import']);
  }

  get #tree(): Program {
    this.#program ??= parse(this.text, { sourceType: 'module', plugins: ['typescript'], attachComment: false }).program;
    return this.#program;
  }

  #splice(start: number, end: number, code: string): void {
    this.text = this.text.slice(0, start) + code + this.text.slice(end);
    this.#program = undefined;
  }

  #indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.text.slice(this.text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
  }

  #indented(code: string, indent: string): string {
    return code.replaceAll('\n', this.#lineEnd + indent);
  }

  #written(place: Place): Node | undefined {
    const step = place.at(-1);
    if (place.length === 1) return callIn(this.#tree, place[0]);
    if (typeof step === 'string') return this.#property(place)?.value;
    const holder = this.#meant(above(place));
    return (holder?.type === 'CallExpression' ? holder.arguments : holder ? partsOf(holder) : [])[step as number];
  }

  /** What a name, or a cast, stands for. */
  #meant(place: Place): Node | undefined {
    const constants = this.#tree.body
      .map((node) => (node.type === 'ExportNamedDeclaration' ? node.declaration : node))
      .flatMap((node) => (node?.type === 'VariableDeclaration' && node.kind === 'const' ? node.declarations : []));
    const meaning = (node?: Node | null): Node | undefined => {
      if (node?.type === 'TSAsExpression' || node?.type === 'TSSatisfiesExpression') return meaning(node.expression);
      if (node?.type !== 'Identifier') return node ?? undefined;
      return meaning(constants.find(({ id }) => id.type === 'Identifier' && id.name === node.name)?.init);
    };
    return meaning(this.#written(place));
  }

  #holder(place: Place): Holder {
    const node = this.#meant(place);
    return node?.type === 'ObjectExpression' || node?.type === 'ArrayExpression' ? node : refuse(place);
  }

  #property(place: Place): ObjectProperty | undefined {
    const holder = this.#meant(above(place));
    const properties = holder ? partsOf(holder).filter((node) => node.type === 'ObjectProperty') : [];
    return properties.findLast(
      ({ key, computed }) =>
        !computed &&
        (key.type === 'Identifier' ? key.name : key.type === 'StringLiteral' && key.value) === place.at(-1),
    );
  }

  /** A literal with no code and no comment in it. */
  #isData(node: Node): boolean {
    if (node.type === 'UnaryExpression') return this.#isData(node.argument);
    if (node.type === 'ObjectProperty') return !node.computed && this.#isData(node.value);
    if (node.type !== 'ObjectExpression' && node.type !== 'ArrayExpression')
      return /^(String|Numeric|Boolean|Null)Literal$/.test(node.type);
    const parts = partsOf(node);
    const gaps = [startOf(node), ...parts.map(endOf)].map((from, index) =>
      this.text.slice(from, parts[index]?.start ?? endOf(node)),
    );
    return !gaps.join('').includes('/') && parts.every((part) => this.#isData(part));
  }
}

function above(place: Place): Place {
  return place.slice(0, -1) as unknown as Place;
}

function partsOf(node: Node): Node[] {
  if (node.type === 'ObjectExpression') return node.properties;
  return node.type === 'ArrayExpression' ? node.elements.filter((item) => item !== null) : [];
}

function callIn(tree: unknown, wanted: string): Node | undefined {
  if (typeof tree !== 'object' || tree === null) return undefined;
  const node = tree as Node;
  if (node.type === 'CallExpression' && node.callee.type === 'Identifier') {
    const [first] = node.arguments;
    if ((first?.type === 'StringLiteral' ? `${node.callee.name} ${first.value}` : node.callee.name) === wanted)
      return node;
  }
  for (const child of Object.values(tree)) {
    const found = callIn(child, wanted);
    if (found) return found;
  }
  return undefined;
}

export function refuse(place: Place): never {
  const where = place.filter((step) => typeof step === 'string' && step !== 'defineSource').join('.');
  throw new SitegraphError('BAD_INPUT', `The file's ${where} is written by hand, and would not survive this change.`, {
    hint: 'Undo it here, and make it in the file.',
  });
}
