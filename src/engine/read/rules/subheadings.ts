import { entryOf } from '../../../contracts/entry-of.js';
import { first } from '../../page/dom.js';
import { textOf } from '../../page/text.js';
import type { Hit } from './locate.js';

const LONGEST = 40;
const NAMED = /head|title|section|group|category|divider/i;

function isBold({ piece: { element }, value }: Hit): boolean {
  const bold = element && first(element, 'b, strong, h3, h4, h5, h6');
  return bold !== undefined && textOf(bold) === value;
}

/** The ways in which a list sets off a line that heads a group of its items. */
const MARKS: ((hit: Hit) => boolean)[] = [
  ({ value }) => /^#+ |^For the |[:：]$/.test(String(value)),
  ({ value }) => /^\P{Ll}*\p{Lu}{3}\P{Ll}*$/u.test(String(value)),
  ({ piece }) => NAMED.test(piece.element?.attribs.class ?? ''),
  isBold,
];

/** A list of amounts without the lines that head its groups, such as "For the sauce:". */
export function withoutSubheadings(hits: Hit[]): Hit[] {
  const hasAmount = ({ value }: Hit): boolean => /\p{N}/u.test(String(value));
  const mayHead = (hit: Hit): boolean => String(hit.value).length <= LONGEST && !hasAmount(hit);
  // A mark that the amounts have too sets nothing off.
  const common = new Map<unknown, boolean>();
  const isCommon = (has: (hit: Hit) => boolean): boolean =>
    entryOf(common, has, () => hits.some((other) => hasAmount(other) && has(other)));
  const isHeading = (hit: Hit): boolean => mayHead(hit) && MARKS.some((has) => has(hit) && !isCommon(has));
  return hits.filter((hit) => !isHeading(hit));
}
