import { all, type Element, first, isText, memoize } from '../../page/dom.js';
import { classesOf, collapse, elementsIn, isHidden, lineOf, namesOf, parentOf, textOf } from '../../page/text.js';

const words = (list: string): Set<string> => new Set(list.split('|'));

/** The whole text of a badge. */
const BADGES = words(
  'ad|advert|advertisement|advertising feature|sponsored|sponsored post|sponsored content|sponsored product|' +
    'sponsored link|sponsored listing|sponsored result|promoted|promoted post|paid post|paid content|partner content|' +
    'anzeige|werbung|gesponsert|publicité|sponsorisé|sponsorisée|publicidad|patrocinado|patrocinada|publicidade|' +
    'pubblicità|sponsorizzato|advertentie|gesponsord|annons|sponsrad|reklama|sponsorowane|sponsorlu|реклама|' +
    '広告|スポンサー|广告|廣告|赞助|광고|إعلان|ממומן',
);
const SPONSORED_BY = /^(sponsored|promoted|paid for) by\b.{0,40}$/;
const MARKED_NAME =
  /(?:^|[-_])(ads?|adslot|adunit|adsbygoogle|advert|advertisement|advertorial|sponsor|sponsored|promoted)(?:$|[-_])/;
/** Class names that carry a post's own words, or say that it is no advert. */
const NOT_A_MARK = /^(tag|category|author|topic)-|(^|[-_])(no|non|not)[-_]/;
const PAID_ADDRESS = /\/(ads?|adclick|adserver|aclk|sponsored|sponsors?)[/?.]|[?&]utm_medium=(cpc|ppc|paid|display)/i;
const LONGEST_BADGE = 60;

/** The words by which an element says that it is an advert. */
export const advertMarks = memoize((row: Element): string[] => {
  const marks = [...ownMarks(row), ...badgesIn(row, row), ...linkMarks(row)];
  // A grid often wraps each tile, advert or not, in the same cell.
  for (let inner = elementsIn(row); inner.length === 1; inner = elementsIn(inner[0] as Element)) {
    marks.push(...ownMarks(inner[0] as Element));
  }
  return [...new Set(marks)];
});

/** The marks that mean nothing in this list: on a site of small ads, every row is an "ad". */
export function ordinaryMarks(rows: Element[], examples: (Element | undefined)[] = []): string[] {
  const marks = rows.flatMap(advertMarks);
  const isUsual = (mark: string): boolean => marks.filter((other) => other === mark).length > rows.length * 0.75;
  return [
    ...new Set([...[...new Set(marks)].filter(isUsual), ...examples.flatMap((row) => (row ? advertMarks(row) : []))]),
  ];
}

/** An ordinary row may have one paid link among its own. */
function linkMarks(row: Element): string[] {
  const links = row.name === 'a' ? [row] : all(row, 'a[href]');
  const isPaid = ({ attribs }: Element): boolean =>
    /\bsponsored\b/.test(attribs.rel ?? '') || PAID_ADDRESS.test(attribs.href ?? '');
  return links.length && links.every(isPaid) ? ['paid link'] : [];
}

function ownMarks(element: Element): string[] {
  const data = Object.entries(element.attribs)
    .filter(([name, value]) => name.startsWith('data-') && !/^(false|0|no)$/i.test(value))
    .map(([name, value]) => (/type|kind|testid/.test(name) ? value : name));
  return [...classesOf(element), element.attribs.id ?? '', ...data]
    .map((name) => name.replace(/(?<=[a-z])(?=[A-Z])/g, '-').toLowerCase())
    .flatMap((name) => (NOT_A_MARK.test(name) ? [] : (MARKED_NAME.exec(name)?.[1] ?? [])));
}

function badgesIn(element: Element, row: Element): string[] {
  // A row may be about advertising: its title and its tags are no badge.
  if (isHidden(element) || /^h[1-4]$/.test(element.name) || /\btag\b/.test(element.attribs.rel ?? '')) return [];
  const own = badgeOf(element);
  return [
    ...(own.length && isSlot(element, row) ? [] : own),
    ...elementsIn(element).flatMap((child) => badgesIn(child, row)),
  ];
}

/** The rows beside this one have just such an element, with other words: a team's status may be "Promoted". */
function isSlot(element: Element, row: Element): boolean {
  const line = lineOf(element);
  const steps = line.slice(0, line.indexOf(row)).reverse();
  const twinIn = (other: Element): Element | undefined =>
    steps.reduce<Element | undefined>((at, step) => {
      const [ours, theirs] = [elementsIn(step.parent as Element), at ? elementsIn(at) : []];
      const twin = ours.length === theirs.length ? theirs[ours.indexOf(step)] : undefined;
      return twin?.name === step.name && classesOf(twin)[0] === classesOf(step)[0] ? twin : undefined;
    }, other);
  const isWord = (twin: Element | undefined): boolean =>
    !!twin && /^\D{0,30}$/.test(textOf(twin)) && !badgeOf(twin).length && !first(twin, 'a');
  const others = elementsIn(row.parent as Element)
    .filter((other) => other !== row && other.name === row.name)
    .slice(0, 8);
  const isNamed =
    element.name === 'td' || parentOf(element)?.name === 'td' || /status|state|result/i.test(namesOf(element));
  return isNamed && others.filter((other) => isWord(twinIn(other))).length * 2 > others.length;
}

function badgeOf(element: Element): string[] {
  // In a table of plain figures, "Advertising" is what a row is about.
  const isPlain = (): boolean => element.name === 'td' && !!element.parent && !first(element.parent, 'a[href]');
  if (element.name === 'a') return [];
  const badges = element.children.flatMap((child) => {
    if (!isText(child) || child.data.length > LONGEST_BADGE * 4) return [];
    const written = collapse(child.data).replace(/^[[(·•\s]+|[\]):·•\s]+$/g, '');
    const text = written.toLowerCase();
    if (text === 'ad' && (element.name === 'td' || element.children.length > 1)) return [];
    if (SPONSORED_BY.test(text)) return ['sponsored by'];
    return BADGES.has(text) ? [`"${text}"`] : [];
  });
  return badges.length && isPlain() ? [] : badges;
}
