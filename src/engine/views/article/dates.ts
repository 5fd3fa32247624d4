import type { Warning } from '../../../contracts/failure.js';
import type { JsonObject } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import { contextOf } from '../../page/context.js';
import { textsOf } from '../../page/metadata/items.js';
import { metaContents } from '../../page/metadata/meta-tags.js';
import { namesOf, type Spot } from '../../page/metadata/scene.js';
import { lineOf, textOf } from '../../page/text.js';
import { DAY, isoDate, isoMoment, type Moment } from '../../page/values/calendar.js';
import { readMoment } from '../../page/values/date.js';
import { besideHeadline } from './beside.js';

export interface ArticleDates {
  publishedAt: string | null;
  modifiedAt: string | null;
  warnings: Warning[];
}

const PUBLISHED_TAGS = (
  'article:published_time og:article:published_time article:published citation_publication_date citation_date ' +
  'dcterms.issued dc.date.issued dcterms.created dc.date parsely-pub-date pubdate publishdate publish-date date'
).split(' ');
const MODIFIED_TAGS = ['article:modified_time', 'og:updated_time', 'dcterms.modified', 'last-modified'];
const DATE_NAME = /date|time|publish|posted|byline|meta/i;
const UPDATED = /updat|modif|edited|aktualisiert|mis à jour|actualiza|aggiorna|atualiza|обновл/i;
const DATELINE = /^(?:by|von|par|por|written|posted|publi|veröffentlicht|pubblicat|gepubliceerd|опубликован)/i;
/** Several words, a date and a full stop: the text speaks of a day, and is not dated by it. */
const SENTENCE = /^(?:\p{L}[\p{L}'’,]* ){3,}.*(?:\d|\p{L}{3})[.!?]$/u;
const YEAR = /\p{Nd}{4}/u;
const BEFORE_UPDATE = new RegExp(String.raw`(?<=\d{4}.*)[\s(](?=(?:last |zuletzt )?(?:${UPDATED.source}))`, 'i');
const REACH = { before: -8, after: 20 } as const;

/** When an article was published and changed: as stated for machines, or else as shown beside the headline. */
export function datesOf(items: JsonObject[], snapshot: Snapshot, scene: Spot[]): ArticleDates {
  const momentOf = (text: string): Moment[] => {
    const moment = readMoment(text, contextOf(snapshot));
    // Publishing systems write the year 1, or the first day of 1970, for a date that they lack.
    return moment.state === 'found' && moment.value.wall > -1e13 && Math.abs(moment.value.wall) > DAY
      ? [moment.value]
      : [];
  };
  const stated = (property: string, tags: string[]): Moment | undefined =>
    [...items.flatMap((item) => textsOf(item, property)), ...metaContents(snapshot, ...tags)].flatMap(momentOf)[0];
  const shown = datedSpots(scene).flatMap(({ text, isUpdate }) =>
    momentOf(text).map((moment) => ({ moment, isUpdate })),
  );
  const published = stated('datePublished', PUBLISHED_TAGS);
  const modified = stated('dateModified', MODIFIED_TAGS) ?? shown.find(({ isUpdate }) => isUpdate)?.moment;
  const onShow = shown.find(({ isUpdate }) => !isUpdate)?.moment;
  const isShown = (moment: Moment | undefined): boolean =>
    shown.some((each) => moment && Math.abs(each.moment.wall - moment.wall) < 2 * DAY);
  const iso = (moment: Moment | undefined): string | null => (moment ? isoMoment(moment, undefined) : null);
  const conflicts = published && onShow && !isShown(published) && !isShown(modified);
  return {
    publishedAt: iso(published ?? onShow),
    modifiedAt: iso(modified),
    warnings: conflicts ? [conflict(onShow, published)] : [],
  };
}

function datedSpots(scene: Spot[]): { text: string; isUpdate: boolean }[] {
  const near = besideHeadline(scene, REACH);
  // A date above the headline may be today's, in the masthead.
  const ordered = [
    ...near.filter(({ distance }) => distance > 0),
    ...near.filter(({ distance, remove }) => distance <= 0 && remove > 0 && remove < 3),
  ];
  return ordered.flatMap(({ element, text, distance }) => {
    const line = lineOf(element).slice(0, 2);
    const isMarked = line.some((each) => each.name === 'time' || DATE_NAME.test(namesOf(each)));
    const written = element.name === 'time' ? (element.attribs.datetime ?? text) : text;
    const isDateline = isMarked || DATELINE.test(text);
    if (!YEAR.test(written) || written.length > (isDateline ? 100 : 50) || !(isMarked || distance < 5)) return [];
    if (!isDateline && SENTENCE.test(text) && !UPDATED.test(text)) return [];
    const parts = written.split(BEFORE_UPDATE);
    if (parts.length > 1) return parts.map((part) => ({ text: part, isUpdate: UPDATED.test(part) }));
    const around = textOf(line[1] ?? element);
    const label =
      around.length < 200 ? around.slice(0, around.indexOf(text) + text.length).slice(-text.length - 16) : text;
    const names = namesOf(element);
    return [{ text: written, isUpdate: !/publish/i.test(names) && UPDATED.test(`${label} ${names}`) }];
  });
}

function conflict(shown: Moment, stated: Moment): Warning {
  const [onPage, inData] = [shown, stated].map((moment) => isoDate(moment, undefined));
  const message = `The page shows the date ${onPage}, but its structured data says ${inData}. The structured date is given.`;
  return { code: 'CONFLICT', message, field: 'publishedAt' };
}
