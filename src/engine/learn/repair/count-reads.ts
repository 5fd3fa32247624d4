import { isForStagedPage } from '../../../contracts/revision.js';
import { describeSelector } from '../../../contracts/selector.js';
import { mayRenderMore } from '../../page/shell.js';
import type { Plan } from '../../reach/plan.js';
import { countUse } from '../../run/selector-use.js';
import { waysOf } from '../diff.js';
import { isWritten, type PageRead } from '../memory/page-read.js';
import { PARTS, type Signs } from './sign.js';

/** Counts one page's read for each selector. That an optional value is not there says nothing either way. */
export function countReads(plan: Plan, { snapshot, rows, failure }: PageRead, signs: Signs): void {
  const { job, reader, layers } = plan;
  const { operation } = job;
  const described = waysOf(
    operation,
    layers.filter((layer) => !isForStagedPage(layer)),
    reader.recipe,
  );
  const count = (selector: string | undefined, part: string, ok: boolean): void => {
    // What the static page has never shown may be the browser's to find.
    if (selector === undefined || (!ok && !signs.has(part) && mayRenderMore(snapshot))) return;
    countUse(job, { selector, action: 'read', ok }, part === PARTS.rows ? undefined : part);
  };
  if (operation.kind === 'list' && (failure || rows.length)) count(described.rows, PARTS.rows, !failure);
  for (const name of Object.keys(rows[0] ?? {})) {
    const row = rows.find((each) => each[name]?.state === 'found');
    const failures = rows.filter((each) => each[name]?.state === 'failed').length;
    const kind = signs.get(name)?.kind;
    const isWrong = failures * 2 >= rows.length || kind === 'mislabelled' || kind === 'swapped';
    const written = row && isWritten(plan, row, name) ? operation.read[name] : undefined;
    if (row || isWrong) count(written ? describeSelector(written) : described[name], name, !isWrong);
  }
}
