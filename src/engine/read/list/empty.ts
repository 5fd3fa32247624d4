import { isObject, type Json, parsedJson } from '../../../contracts/json.js';
import type { Snapshot } from '../../../contracts/snapshot.js';
import {
  all,
  type Document,
  documentOf,
  type Element,
  first,
  isElement,
  isText,
  type ParentNode,
} from '../../page/dom.js';
import { BLOCKS, collapse, contentElements, elementsIn, isFrame, lineOf, namesOf, textOf } from '../../page/text.js';
import { repeatsIn } from './repeats.js';

const either = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'), 'iu');

const THINGS = 'results?|matches|items?|products?|records?|entries|posts?|hits|listings?|articles?|rows|data';
const NOTHING_HERE = either(
  `\\b(no|zero) (\\p{L}+ ){0,2}(${THINGS})\\b`,
  '\\bno (\\p{L}+ ){1,4}(found|match\\p{L}*|yet|available|to (show|display|list)|here)\\b',
  '\\bnothing (was )?(found|match\\p{L}*|here|to (show|display|see))',
  '\\bthere (are|were) (currently )?no \\p{L}+|\\byou have no \\p{L}+',
  '\\b(came|come) up empty|\\bno (luck|match)\\b',
  "(\\bnot|n['’]t) (find|match|return|have|yield|produce) any",
  "\\b(list|wishlist|collection|folder|inbox|category|it) is (currently )?empty|n['’]t \\p{L}+ anything yet",
  'keine (\\p{L}+ )?(ergebnisse?|suchergebnisse|treffer|einträge|produkte|artikel|beiträge)|keine \\p{L}+ gefunden|nichts gefunden|ergab (\\p{L}+ )?(nichts|keine)',
  "aucune? (résultat|produit|article|élément|annonce|offre|\\p{L}+ (trouvée?|ne correspond))|pas de résultats?|rien n['’]a été trouvé",
  'sin resultados|ningún (resultado|producto|artículo)|no (se (han? )?encontr\\p{L}+|hay) (\\p{L}+ )?(resultados|productos|artículos|nada)',
  'nenhum (resultado|produto|item)|sem resultados|não (foram encontrados|encontramos)|nada encontrado',
  'nessun (risultato|prodotto|articolo|elemento)|non ci sono risultati',
  'geen (\\p{L}+ )?(resultaten|zoekresultaten|producten|artikelen)|niets gevonden',
  'inga (resultat|träffar|produkter)|ingen (resultater|treff|produkter)|ei (haku)?tuloksia',
  'brak (wyników|produktów)|nie znaleziono (\\p{L}+ )?(wyników|produktów)|žádné výsledky|žiadne výsledky|nincs találat|niciun rezultat|nema rezultata',
  'sonuç (bulunamadı|yok)|κανένα αποτέλεσμα|δεν βρέθηκαν|tidak ada hasil|không (tìm thấy|có) kết quả',
  'ничего не найдено|нет результатов|(результатов|товаров|записей) не найдено|нічого не знайдено|немає результатів|няма резултати',
  'لا توجد نتائج|لم يتم العثور على نتائج|לא נמצאו תוצאות|نتیجه‌ای یافت نشد|कोई परिणाम नहीं|ไม่พบ(ผล|สินค้า|ข้อมูล)',
  '見つかりませんでした|(結果|商品|記事|データ)[はが]ありません|該当する.{0,12}(ありません|ございません)',
  '[没沒]有(找到)?(相关|相關|任何|符合.{0,4})?的?(结果|結果|商品|内容|记录)|未找到.{0,8}(结果|結果|商品)|暂无(数据|结果|商品|内容)|查無',
  '(결과|상품|게시물)[가이] 없습니다',
);
const ZERO_COUNT = either(
  `(?<![\\d.,])0 (\\p{L}+ )?(${THINGS}|found|treffer|ergebnisse|résultats?|resultad|risultat|wynik|результат)`,
  `\\b(${THINGS}|total|found)\\s?[:(]\\s?0(?![\\d.,]\\d|\\d)`,
  '(?<![\\d.,])0 ?(件|条|個結果|个结果|건)',
);
/** A page that says this has told us nothing about its list. */
const TROUBLE = either(
  'maintenance|wartung|mantenimiento|temporarily unavailable|something went wrong|error occurred|try again later',
  'failed to (load|fetch)|(could not|couldn.t|unable to) (be )?(load|fetch|connect|retriev)|access denied|too many requests',
  '\\bloading\\s?(…|\\.\\.\\.|$)|page not found|(sign|log) in to (see|view|continue)|(enable|requires) javascript',
);
/** Other lists that are often empty beside the one we read. */
const OTHER_LIST = /\b(cart|basket|bag|compare|comments?|reviews?|notifications?|recently viewed|description)\b/i;
const LIST_NAME = /list|results|items|grid|rows|cards|entries|products|feed/i;
const EMPTY_NAME =
  /(^|[\s_-])(empty([-_]?(state|list|results?|message))?|no[-_]?(results?|items|matches|hits|records|entries)|blankslate)(\s|$)/i;
const MESSAGE_LENGTH = 240;
const PAGE_LENGTH = 2500;
const NOTICE_DISTANCE = 5;
const LIST_TAGS: Record<string, string[]> = { li: ['ul', 'ol'], tr: ['tbody', 'table'], dt: ['dl'], dd: ['dl'] };

/**
 * Whether a page on which no row matched shows signs of being an empty list. A blank page, an outage, a shell that
 * scripts have yet to fill and a redesigned list do not.
 */
export function looksEmpty(snapshot: Snapshot, rowsCss?: string): boolean {
  if (snapshot.status >= 400) return false;
  if (snapshot.kind === 'json') return isEmptyReply(snapshot.body);
  if (snapshot.kind !== 'html' && snapshot.kind !== 'xml') return false;
  const document = documentOf(snapshot);
  // A notice in the rows' own place counts whatever else the page lists.
  const [container] = containersOf(document, rowsCss);
  return (container !== undefined && showsNothing(snapshot, container)) || showsNothing(snapshot, document, rowsCss);
}

function showsNothing(snapshot: Snapshot, root: ParentNode, rowsCss?: string): boolean {
  const document = documentOf(snapshot);
  const content = [...(isElement(root) ? [root] : []), ...contentElements(root)];
  const lists = repeatsIn(root).filter(isListOfThings);
  const inRows = new Set(lists.flat());
  const loose = content.filter((element) => !lineOf(element).some((at) => inRows.has(at)));
  // A long page that says "no posts" somewhere is about something else.
  if (loose.reduce((sum, element) => sum + ownLength(element), 0) > PAGE_LENGTH) return false;
  const messages = loose
    .filter(isMessage)
    .map((element) => collapse(textOf(element)))
    .filter((text) => text !== '' && text.length <= MESSAGE_LENGTH);
  if (messages.some((text) => TROUBLE.test(text))) return false;

  const ours = messages.filter((text) => !OTHER_LIST.test(text) || isAbout(text, snapshot.url));
  // Suggestions often follow "no results", but so do the rows of a page whose style sheet hides that message.
  if (lists.length) return saysSoPlainly(content, inRows, ours);
  if (ours.some((text) => NOTHING_HERE.test(text))) return true;
  if (loose.some((element) => isNamedEmpty(element) && ours.includes(collapse(textOf(element))))) return true;
  if (root !== document) return false;
  // A counter starts at zero, and a container starts empty, until a script has run.
  if (!snapshot.rendered && hasScripts(document)) return ours.some(isZeroCount) && !hasEmptyMount(content);
  if (isAnsweredSearch(snapshot, document)) return true;
  return ours.some(isZeroCount) || (messages.length > 0 && hasEmptiedContainer(document, content, rowsCss));
}

/** Whether rows that look right are only suggestions, under a notice that nothing was found. */
export function areSuggestions(snapshot: Snapshot, firstRow: Element): boolean {
  const before = lineOf(firstRow).flatMap((at) =>
    at.parent ? elementsIn(at.parent).slice(0, elementsIn(at.parent).indexOf(at)) : [],
  );
  const isNotice = (element: Element): boolean =>
    !isFrame(element) && NOTHING_HERE.test(textOf(element).slice(0, MESSAGE_LENGTH));
  return before.slice(0, NOTICE_DISTANCE).some(isNotice) && looksEmpty(snapshot);
}

function ownLength(element: Element): number {
  return element.children.reduce((sum, child) => sum + (isText(child) ? child.data.trim().length : 0), 0);
}

function isZeroCount(text: string): boolean {
  return ZERO_COUNT.test(text);
}

/** "No reviews yet" does count on the page of reviews. */
function isAbout(text: string, url: string): boolean {
  const word = OTHER_LIST.exec(text)?.[1]?.toLowerCase().replace(/s$/, '') ?? '';
  return url.toLowerCase().includes(word);
}

function isMessage(element: Element): boolean {
  if (['a', 'button', 'label', 'option'].includes(element.name)) return false;
  if (element.children.some((child) => isText(child) && child.data.trim() !== '')) return true;
  return (
    BLOCKS.has(element.name) && elementsIn(element).every((child) => !BLOCKS.has(child.name) && child.name !== 'a')
  );
}

/** Tabs, search tips and form fields repeat too, but hold no records. */
function isListOfThings(group: Element[]): boolean {
  const things = group.filter((element) => {
    if (isControl(element) || NOTHING_HERE.test(textOf(element).slice(0, MESSAGE_LENGTH))) return false;
    const link = element.name === 'a' ? element : first(element, 'a[href]');
    const parts = all(element, '*').length;
    return element.name === 'tr' ? !!first(element, 'td') : parts >= 2 || (!!link && textOf(element).length > 20);
  });
  return things.length >= 2;
}

/** A row may have a button or a form of its own, but then it also leads somewhere. */
function isControl(element: Element): boolean {
  return (
    element.name === 'form' ||
    (element.name !== 'tr' &&
      !!first(element, 'select, input, textarea') &&
      !first(element, 'a[href], img, h2, h3, h4'))
  );
}

/** A message that comes before the other rows, with a heading of their own between. */
function saysSoPlainly(content: Element[], inRows: Set<Element>, messages: string[]): boolean {
  const said = new Set(messages.filter((text) => NOTHING_HERE.test(text) || isZeroCount(text)));
  const at = content.findIndex((element) => isMessage(element) && said.has(collapse(textOf(element))));
  if (at < 0) return false;
  const next = content.findIndex((element, index) => index > at && inRows.has(element));
  if (next < 0) return content.filter((element) => inRows.has(element)).every((row) => textOf(row).length < 40);
  const heading = (element: Element): boolean => /^h[1-6]$/.test(element.name) && !said.has(collapse(textOf(element)));
  return content.slice(at + 1, next).some(heading);
}

function hasScripts(document: Document): boolean {
  return all(document, 'script').some(({ attribs }) => !/json|template/i.test(attribs.type ?? ''));
}

function isBare(element: Element): boolean {
  const rest = element.name === 'table' ? all(element, 'td') : [element];
  return rest.every((part) => textOf(part) === '' && !first(part, 'img, [aria-busy=true]'));
}

/** In any language, a message may be named for what it says. */
function isNamedEmpty(element: Element): boolean {
  const around = lineOf(element).slice(0, 3);
  const names = (at: Element): string => `${namesOf(at)} ${at.attribs['data-testid'] ?? ''}`;
  return around.some((at) => EMPTY_NAME.test(names(at))) && !around.some((at) => OTHER_LIST.test(names(at)));
}

/** Some search pages only give the words back in their box, over a content area with nothing in it. */
function isAnsweredSearch({ url }: Snapshot, document: Document): boolean {
  const main = first(document, 'main');
  const asked = new URL(url).searchParams;
  const echoes = ({ attribs: { name = '', value } }: Element): boolean => !!value && asked.get(name) === value;
  return !!main && isBare(main) && all(document, 'input:not([type=hidden])').some(echoes);
}

function hasEmptyMount(content: Element[]): boolean {
  return content.some((element) => /^(app|root|__next|__nuxt)$/.test(element.attribs.id ?? '') && isBare(element));
}

function hasEmptiedContainer(document: Document, content: Element[], rowsCss = ''): boolean {
  if (content.some((element) => /skeleton|spinner|loading|shimmer/i.test(namesOf(element)))) return false;
  const containers = containersOf(document, rowsCss);
  if (containers.length) return containers.every((box) => isBare(box) || onlyHeaders(box));
  const last =
    maskBrackets(rowsCss)
      .split(/[\s>]+/)
      .at(-1) ?? '';
  const tags = LIST_TAGS[/^[a-z]+/i.exec(last)?.[0] ?? ''];
  return content.some(
    (element) => (tags ? tags.includes(element.name) : LIST_NAME.test(namesOf(element))) && isBare(element),
  );
}

/** What a selector matches without its last step. */
function containersOf(document: Document, rowsCss = ''): Element[] {
  const outer = /^([^,]*[^\s>+~,])\s*[\s>]\s*[^\s>+~,]+$/.exec(maskBrackets(rowsCss))?.[1];
  return outer ? all(document, rowsCss.trim().slice(0, outer.length)) : [];
}

function onlyHeaders(box: Element): boolean {
  return !!first(box, 'th') && !first(box, 'td');
}

/** Same length, so that the spaces and commas inside brackets do not look like the selector's own. */
function maskBrackets(css: string): string {
  return css.trim().replace(/\[[^\]]*\]|\((?:[^()]|\([^()]*\))*\)/g, (inside) => '_'.repeat(inside.length));
}

function isEmptyReply(body: string): boolean {
  const reply = parsedJson(body);
  if (reply === undefined || reportsError(reply)) return false;
  const arrays = arraysIn(reply, 0);
  return arrays.some((array) => !array.length) && !arrays.some((array) => array.some(isObject));
}

export function reportsError(reply: Json): boolean {
  if (!isObject(reply)) return false;
  const error = reply.error ?? reply.errors;
  return reply.success === false || reply.ok === false || (Array.isArray(error) ? error.length > 0 : !!error);
}

function arraysIn(value: Json, depth: number): Json[][] {
  if (Array.isArray(value)) return [value];
  if (!isObject(value) || depth > 4) return [];
  return Object.entries(value).flatMap(([key, item]) =>
    /^(errors|warnings)$/.test(key) ? [] : arraysIn(item, depth + 1),
  );
}
