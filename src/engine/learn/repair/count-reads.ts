import { describeSelector } from '../../../contracts/selector.js';
import { countUse } from '../../knowledge/health.js';
import type { Layer } from '../../knowledge/in-force.js';
import { mayRenderMore } from '../../page/shell.js';
import { waysOf } from '../diff.js';
import { isWritten, type Sight, type Watch } from './sight.js';
import { PARTS, type Signs } from './signs.js';

const ways = new WeakMap<Layer[], ReturnType<typeof waysOf>>();

/** Counts one page's read for each selector. That an optional value is not there says nothing either way. */
export function countReads(watch: Watch, { snapshot, rows, failure }: Sight, signs: Signs): void {
  const { job, reader, layers } = watch;
  const { run, source, operation } = job;
  if (!ways.has(layers))
    ways.set(
      layers,
      waysOf(
        operation,
        layers.filter(({ stages }) => !stages?.length),
        reader.recipe,
      ),
    );
  const described = ways.get(layers) ?? {};
  const count = (selector: string | undefined, part: string, ok: boolean): void => {
    // What the static page has never shown may be the browser's to find.
    if (selector === undefined || (!ok && !signs.has(part) && mayRenderMore(snapshot))) return;
    countUse(run, {
      origin: source.origin,
      selector,
      action: 'read',
      ok,
      field: part === PARTS.rows ? undefined : part,
    });
  };
  if (operation.kind === 'list' && (failure || rows.length)) count(described.rows, PARTS.rows, !failure);
  for (const name of Object.keys(rows[0] ?? {})) {
    const row = rows.find((each) => each[name]?.state === 'found');
    const failures = rows.filter((each) => each[name]?.state === 'failed').length;
    const kind = signs.get(name)?.kind;
    const isWrong = failures * 2 >= rows.length || kind === 'mislabelled' || kind === 'swapped';
    const written = row && isWritten(watch, row, name) ? operation.read[name] : undefined;
    if (row || isWrong) count(written ? describeSelector(written) : described[name], name, !isWrong);
  }
}
