import { SitegraphError } from '../contracts/failure.js';
import type { Json } from '../contracts/json.js';
import { valuesOf } from '../contracts/reading.js';
import type { Source } from '../contracts/source.js';
import { type ListRequest, type Row, turnPages } from '../paging/pager.js';
import { Position } from '../paging/position.js';
import { RecordNode } from './record.js';
import type { Branch } from './scope.js';
import type { Listed, WholeList } from './whole.js';

/** A source's list, to be read to its end. */
export function wholeList(branch: Branch, source: Source, request: Omit<ListRequest, 'first'>): WholeList {
  const { shape, name: own } = request.operation;
  const name = `${source.name}.${own}`;

  function listed({ results, position }: Row): Listed {
    const key = results[shape.key ?? ''];
    return {
      node: new RecordNode(branch, source, shape, results),
      key: key?.state === 'found' ? key.value : undefined,
      shown: () => valuesOf(results),
      position: () => position() as Json,
    };
  }

  return {
    async read(after, take) {
      const found = await turnPages({
        ...request,
        first: Number.POSITIVE_INFINITY,
        after: after === undefined ? request.after : Position.parse(after),
        take: (rows) => take(rows.map(listed)).then(branch.forget),
      });
      if (!found) throw new SitegraphError('NOT_FOUND', `${name}: the site has no such list.`);
      const { failures, warnings, end, endsShort } = found;
      // Some sites give their last page again for any later number. A site in trouble can repeat any page.
      if (end === 'REPEATED_PAGE' && !endsShort)
        warnings.push({ code: end, message: `${name} stopped at a page that it had given before.` });
      const doubt = warnings.find(({ code }) => code === 'TRUNCATED' || code === 'REPEATED_PAGE')?.message;
      return { failures, warnings, doubt };
    },
  };
}
