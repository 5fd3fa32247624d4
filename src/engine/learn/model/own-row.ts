import type { JsonObject } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { isCell } from '../../page/columns.js';
import { all, type Element, htmlOf, parseHtml } from '../../page/dom.js';
import { elementsIn, lineOf, textOf } from '../../page/text.js';
import { fellowsOf } from '../../read/rules/scope.js';

/** Where one of a list's rows shows just an input: the page without the other rows, which are other records'. */
export function withOwnRowOnly(snapshot: Snapshot, inputs: JsonObject): Snapshot | undefined {
  const document = parseHtml(snapshot.body);
  const texts = new Set(Object.values(inputs).map(String));
  const shown = all(document, 'body *').filter((at) => !elementsIn(at).length && texts.has(textOf(at)));
  const holders = new Set(shown.flatMap(lineOf));
  const isRow = (at: Element): boolean => !isCell(at) && elementsIn(at).length > 1 && fellowsOf(at).length > 1;
  const others = new Set(
    shown.flatMap((element) => {
      const row = lineOf(element).find(isRow);
      const isAlike = (other: Element): boolean => elementsIn(other)[0]?.name === elementsIn(row as Element)[0]?.name;
      return row ? fellowsOf(row).filter((other) => !holders.has(other) && isAlike(other)) : [];
    }),
  );
  for (const { parent } of others)
    if (parent) parent.children = parent.children.filter((at) => !others.has(at as Element));
  return others.size ? { ...snapshot, body: htmlOf(document) } : undefined;
}
