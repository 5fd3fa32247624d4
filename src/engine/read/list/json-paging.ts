import { isObject, type Json } from '../../../contracts/json.js';

/** A value of a reply that is outside its rows. */
export interface Member {
  path: string[];
  /** The path as lower-case words, so that `pageInfo.hasNextPage` and `page_info.has_next_page` read alike. */
  name: string;
  value: Json;
}

const DEPTH = 6;
const HAS_MORE = /(hasnext(page)?|hasmore\w*|(^|\.)more(available|results)?)$/;
const IS_LAST = /(^|\.)(is)?(last(page)?|end|done)$/;
export const PAGES = /(total_?pages|pagecount|numpages|nbpages|lastpage|(^|\.)pages)$/;
export const TOTAL = /(^|\.)(total(count|results|items|hits|elements|records|entries)?|nbhits|numfound)$/;

/** The plain values around the rows, nearest to the top first. */
export function membersOf(reply: Json): Member[] {
  const members: Member[] = [];
  const queue: { path: string[]; value: Json }[] = [{ path: [], value: reply }];
  for (const { path, value } of queue) {
    if (isObject(value)) {
      if (path.length >= DEPTH) continue;
      for (const [key, item] of Object.entries(value)) queue.push({ path: [...path, key], value: item });
    } else if (!Array.isArray(value)) {
      members.push({ path, name: path.join('.').toLowerCase().replace(/[-_]/g, ''), value });
    }
  }
  return members;
}

/** Whether the reply says that nothing follows it. `reached` is how far the list has come, where that is known. */
export function saysLast(reply: Json, reached: { page?: number; rows?: number } = {}): boolean {
  const members = membersOf(reply);
  const find = (name: RegExp, type: string): Json | undefined =>
    members.find((member) => name.test(member.name) && typeof member.value === type)?.value;
  const more = find(HAS_MORE, 'boolean');
  if (more !== undefined) return !more;
  if (find(IS_LAST, 'boolean') === true) return true;
  const [pages, total] = [find(PAGES, 'number'), find(TOTAL, 'number')];
  if (pages && reached.page !== undefined) return reached.page >= Number(pages);
  return !!total && reached.rows !== undefined && reached.rows >= Number(total);
}
