import type { Field } from '../../../contracts/field.js';
import type { Json } from '../../../contracts/json.js';
import { quoted } from '../../../contracts/quoted.js';
import type { Reading, Readings } from '../../../contracts/reading.js';
import { valuesOf } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { differ } from '../../induce/compare.js';
import { isValue } from '../../knowledge/memory.js';
import { marksOf } from '../../page/markup.js';
import type { Plan } from '../../reach/plan.js';
import { answerLayerIn } from '../../read/answered.js';
import { counterpart } from '../memory/page-read.js';
import { isOnPage, soughtBy } from './on-page.js';

/** A yes or a no is on any page, and an address or a time is spelled in many ways. */
const COMPARED = ['string', 'int', 'number', 'money', 'date', 'enum', 'link', 'array'];

/**
 * Holds a page's learned values against the row that led to it, and against what was read there before. Values change, so
 * a difference is a doubt only if the page also shows the other value: then either may be the field's. Gives, for each row,
 * the readings that take the place of those in doubt.
 */
export function crossChecked(plan: Plan, snapshot: Snapshot, rows: Readings[]): Readings[] {
  const { job, memory, layers } = plan;
  const { row: listed } = job.load;
  const remembered = memory.pageAt(snapshot.url, snapshot.rendered)?.records;
  if (!listed && !remembered) return [];
  const sought = soughtBy(job);
  const answered = answerLayerIn(layers)?.overrules ?? [];
  const fields = job.operation.shape.fields.filter(
    ({ name, type }) => COMPARED.includes(type.kind) && name !== 'url' && !(name in job.operation.read),
  );
  // Where the markup is as it was, another value is just a new one. A former price stays on show in new markup.
  const mayHaveMoved = ({ type }: Field): boolean =>
    type.kind === 'string' && [...marksOf(snapshot).keys()].some((mark) => !memory.marks.has(mark));

  return rows.map((row) => {
    const earlier = remembered && counterpart(plan, valuesOf(row), remembered);
    const checked: Readings = {};
    for (const field of fields) {
      const { name, type } = field;
      const reading = row[name];
      if (!reading || reading.state === 'failed' || (reading.state === 'found' && reading.warning)) continue;
      const value = reading.state === 'found' ? reading.value : null;
      const differs = (other: Json | undefined): other is Json => isValue(other) && differ(other ?? null, value, type);
      const [inRow, before] = [listed?.[name], earlier?.[name]];
      if (differs(inRow)) {
        const message = `${name} reads ${quoted(value)} on ${snapshot.url}, but its row in the list shows ${quoted(inRow)}.`;
        // Once a person has said where the page keeps it, the row has no say.
        const isOpen = !answered.includes(name) && isOnPage(snapshot, sought, name, inRow);
        if (isOpen)
          checked[name] = {
            state: 'failed',
            failure: { code: 'DRIFT', field: name, message },
            choices: [value, inRow],
          };
        else if (value !== null) job.run.warn({ code: 'CONFLICT', field: name, message });
      } else if (
        reading.state === 'found' &&
        differs(before) &&
        mayHaveMoved(field) &&
        isOnPage(snapshot, sought, name, before)
      ) {
        checked[name] = moved(reading, name, before, snapshot);
      }
    }
    return checked;
  });
}

function moved(reading: Extract<Reading, { state: 'found' }>, field: string, before: Json, { url }: Snapshot): Reading {
  const message = `${field} reads ${quoted(reading.value)} on ${url}, which has new markup and still shows the earlier ${quoted(before)}. To settle it, run: sitegraph doubts`;
  return { ...reading, choices: [reading.value, before], warning: { code: 'CONFLICT', field, message } };
}
