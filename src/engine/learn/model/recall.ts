import { digest } from '../../../contracts/digest.js';
import type { Field, ValueContext } from '../../../contracts/field.js';
import type { Readings } from '../../../contracts/reading.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import type { Teaching } from '../../knowledge/teachings.js';
import { all } from '../../page/css/select.js';
import { documentOf, isText } from '../../page/html/index.js';
import { collapse } from '../../page/text.js';
import { readRules } from '../../read/rules/read-rules.js';

/** One kind of question on one site. Pages that share a topic are siblings. */
export interface Topic {
  key: string;
  /** All of the record's, whichever are asked for now. */
  fields: Field[];
  instruction?: string;
  settings?: ValueContext;
}

const LABEL_TAGS = ['th', 'dt', 'label', 'legend', 'summary'];
const LABEL = /^([^:：\d]{2,30})[:：]/;

/** What earlier answers are enough to read off this page. A field that they cannot vouch for has no entry. */
export function recall(teaching: Teaching | undefined, { fields, settings }: Topic, snapshot: Snapshot): Readings {
  const readings: Readings = {};
  for (const rules of teaching?.rules ?? []) {
    const open = fields.filter(({ name }) => !readings[name] && Object.hasOwn(rules.fields, name));
    const read = open.length ? readRules(rules, fields, { snapshot }, settings) : {};
    if (!Object.values(read).some(({ state }) => state === 'found')) continue;
    for (const { name } of open) if (read[name] && read[name].state !== 'failed') readings[name] = read[name];
  }
  const unseen = fields.filter(({ name }) => !readings[name] && Object.hasOwn(teaching?.neverSeen ?? {}, name));
  if (!unseen.length || !Object.keys(readings).length || snapshot.kind !== 'html') return readings;
  // A page with no markup or label beyond those of the pages that lacked a value has nowhere to show one.
  const marks = markupOf(snapshot);
  for (const { name, optional } of unseen) {
    const known = new Set(teaching?.neverSeen[name]);
    if (marks.every((mark) => known.has(mark)))
      readings[name] = optional ? { state: 'absent', unmatched: true } : { state: 'found', value: [] };
  }
  return readings;
}

/** A page's kinds of element and its labels, as short digests. */
export function markupOf(snapshot: Snapshot): string[] {
  if (snapshot.kind !== 'html') return [];
  const marks = all(documentOf(snapshot), 'body *').map(({ name, attribs, children }) => {
    const text = collapse(children.find(isText)?.data ?? '');
    const label = LABEL_TAGS.includes(name) ? text : (LABEL.exec(text)?.[1] ?? '');
    return `${name} ${attribs.class ?? ''} ${attribs.itemprop ?? ''} ${label}`.replace(/\d+/g, '');
  });
  return [...new Set(marks)].map((mark) => digest(mark, 8));
}
