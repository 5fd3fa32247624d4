import { type AnyNode, all, type Element, isElement, isText } from '../../page/dom.js';
import { elementsIn, isFrame, isHidden, isUnseen, lineOf, namesOf, parentOf, textOf } from '../../page/text.js';
import { folderOf, isAdvert } from './rows.js';
import { isNoRecord } from './strangers.js';

/** A selector that ends in a condition or in several classes leaves rows out on purpose. */
const NARROWS = /(?:[:[]|\.[\w-]+\.)[^\s>+~]*$|[)\]]$/;
const PARTS_OF_A_ROW = /^(?:h[1-6]|dt|dd|p|thead|tfoot|caption)$/;
const ROWS_COMPARED = 50;

/** What stands beside the rows that `css` finds and looks like one of them, as after a redesign of some rows. */
export function unmatchedRows(rows: Element[], css: string, ordinary?: string[]): Element[] {
  if (NARROWS.test(css)) return [];
  const isRow = new Set(rows);
  const boxes = [...new Set(rows.flatMap((row) => parentOf(row) ?? []))];
  const others = [...new Set([...boxes, ...boxes.flatMap(twinsOf)])].flatMap(elementsIn).filter((at) => !isRow.has(at));
  if (!others.length) return [];
  const holders = new Set(boxes.flatMap(lineOf));
  const tags = new Set(rows.map(({ name }) => name));
  const isLikeRows = likenessTo(rows);
  return others.filter(
    (other) =>
      !holders.has(other) &&
      (tags.has(other.name) || !PARTS_OF_A_ROW.test(other.name)) &&
      !isHidden(other) &&
      !isFrame(other) &&
      isLikeRows(other) &&
      !isAdvert(other, ordinary) &&
      !isNoRecord(other),
  );
}

/** The other groups of a list that is split over containers. */
function twinsOf(box: Element): Element[] {
  const isTwin = (other: Element): boolean => other.name === box.name && namesOf(other) === namesOf(box);
  return box.parent && box.attribs.class ? elementsIn(box.parent).filter(isTwin) : [];
}

/** Markup may be all new, so a row is known by the kinds of text that it has, or by where it leads. */
function likenessTo(rows: Element[]): (other: Element) => boolean {
  const sample = rows.slice(0, ROWS_COMPARED);
  const [folder, ...otherFolders] = new Set(sample.map(folderOf));
  const makes = sample.map(textKindsIn);
  const fewest = Math.min(...makes.map(({ length }) => length));
  let addresses: Set<string> | undefined;
  return (other) => {
    const make = textKindsIn(other);
    const [address] = addressesIn(other);
    addresses ??= new Set(rows.flatMap(addressesIn));
    if (!textOf(other) || (address && addresses.has(address))) return false;
    if (folder === undefined || otherFolders.length)
      return make.length > 1 && make.includes('9') && makes.includes(make);
    return (
      folderOf(other) === folder && (folder.length > 1 ? make.length >= Math.min(fewest, 2) : makes.includes(make))
    );
  };
}

function addressesIn(row: Element): string[] {
  return [row, ...all(row, 'a[href]')].flatMap(({ attribs }) => attribs.href ?? []);
}

/** A sign for each text, in no order: `9` for one that is mostly a figure, `a` for words. */
function textKindsIn(row: Element): string {
  const kindsIn = (node: AnyNode): string[] => {
    if (isElement(node)) return isUnseen(node) ? [] : node.children.flatMap(kindsIn);
    const text = isText(node) ? node.data : '';
    return /\p{L}{4}/u.test(text) ? ['a'] : /\d/.test(text) ? ['9'] : /\p{L}/u.test(text) ? ['a'] : [];
  };
  return kindsIn(row).sort().join('');
}
