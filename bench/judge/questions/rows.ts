// The question `row`: what is left over once a list's rows are found from two of them is compared with its labels.

import { filterEntries } from '../../../src/contracts/json.js';
import type { ListRule } from '../../../src/contracts/list-rule.js';
import { htmlSnapshot } from '../../../src/contracts/snapshot.js';
import { induceList } from '../../../src/engine/induce/list/induce-list.js';
import { useForests } from '../../../src/engine/judge/judge.js';
import { readFeatures } from '../../../src/engine/read/list/leftovers.js';
import { findRows, readLeftovers } from '../../../src/engine/read/list/read-list.js';
import type { ReadRow } from '../../../src/engine/read/list/strangers.js';
import { readRules } from '../../../src/engine/read/rules/read-rules.js';
import type { Scope } from '../../../src/engine/read/rules/scope.js';
import type { Corpora } from '../../eval/corpora.js';
import type { ListSite, Row } from '../../eval/learning/list-sites.js';
import { LIST_SETS, listsOf } from '../../eval/learning/list-sites.js';
import { showsRow } from '../episodes.js';
import { forestsWithout, isSealed } from '../families.js';
import type { Labelled } from '../fit.js';
import { train } from '../fit.js';
import { madeList } from '../made-up/sites.js';

const MADE_UP = 200;
/** How much the leftovers of one page count together, at most. */
const PAGE_WEIGHT = 8;

const FITTING = {
  rising:
    'marked, alike, rich, sameTexts, sameFigures, leadsAlike, between, sibling, sameTag, sameName, sharesClass, sameTags, sameBoxes, sameChildren, sameHeaders, headedAlike, found, whole, typedValues, confidence',
  falling:
    'leadsElsewhere, leadsNowhere, repeats, shorter, longer, distance, otherDepth, isHeader, spans, otherHeaders, inFrame, hidden, apart, failed, known',
  trees: 60,
  ridge: 1,
};

function labelLeftovers({ family, fields, pages }: ListSite, weight: number, corpora: Corpora): Labelled[] {
  useForests(forestsWithout(family));
  const snapshots = pages.map(({ url, html }) => htmlSnapshot(url, html));
  const { rule } = induceList({ fields, examples: [{ snapshot: snapshots[0], records: pages[0].rows.slice(0, 2) }] });
  const readRow = (scope: Scope): ReadRow => ({ scope, readings: rule ? readRules(rule.rules, fields, scope) : {} });
  return (rule ? snapshots : []).flatMap((snapshot, index) => {
    const found = findRows((rule as ListRule).rows, snapshot).scopes.map(readRow);
    const boxOf = (row: ReadRow | undefined): unknown => row?.scope.original?.parent;
    // A selector that had found only the first box, or only its first rows, would have left the others over.
    const firstBox = found.filter((row) => boxOf(row) === boxOf(found[0]));
    const views = [
      found,
      ...(firstBox.length < found.length ? [firstBox] : []),
      ...(found.length > 4 ? [found.slice(0, -1)] : []),
    ];
    return views.flatMap((rows) => {
      const shows = ({ scope }: ReadRow, record: Row): boolean =>
        showsRow(scope.nodes ?? [], record, snapshot, corpora);
      const lacking = pages[index].rows.filter((record) => !rows.some((row) => shows(row, record)));
      const leftovers = readLeftovers((rule as ListRule).rows, rows, readRow);
      const labelled = leftovers.map((leftover) => ({
        ...leftover,
        target: Number(lacking.filter((record) => shows(leftover, record)).length === 1),
      }));
      return labelled.flatMap(({ features, target }) => {
        const share =
          (weight *
            (rows === found ? 1 : 0.3) *
            Math.min(1, PAGE_WEIGHT / labelled.filter((other) => other.target === target).length)) /
          pages.length ** 0.5;
        const unread = filterEntries(features, (_, name) => !(name in readFeatures({}, new Set())));
        return [
          { family, features, target, weight: share },
          { family, features: unread, target, weight: share / 2 },
        ];
      });
    });
  });
}

export default function trainRows(corpora: Corpora): void {
  const things: Labelled[] = [];
  const add = (site: ListSite, weight: number): unknown =>
    isSealed(site.family) || things.push(...labelLeftovers(site, weight, corpora));
  for (const set of LIST_SETS) for (const site of listsOf(corpora, set)) add(site, 1);
  for (let seed = 0; seed < MADE_UP; seed++) add(madeList(seed), 0.25);
  train('row', things, FITTING);
}
