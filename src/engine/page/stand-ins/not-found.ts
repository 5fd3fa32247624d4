import type { Snapshot } from '../../../contracts/snapshot.js';
import { all, documentOf, isText } from '../dom.js';
import { collapse, contentElements, rawTextOf, textOf } from '../text.js';
import { folded } from '../values/plain.js';

/** In characters. A page that says no more than "not found", one that says it in a few sentences, and one that offers a search and some links too. */
const SHORT = { bare: 60, plain: 300, worded: 1500 } as const;

export interface NotFound {
  words: string;
  /** False for words that a list with no rows might show too. */
  isSure: boolean;
}

const PAGE =
  'page|pagina|seite|sida|sidan|side|siden|strona|strony|stranka|sivua|sayfa|oldal|halaman|страница|сторінку|сторінка|trang';
const MISSING =
  'not found|(?:could ?not|couldn.t|can ?not|can.t) be found|does(?: not|n.t) exist|no longer (?:exists|available)|is(?: not|n.t) available|is missing|' +
  'nicht gefunden(?: werden)?|existiert (?:leider )?nicht(?: mehr)?|gibt es (?:leider )?nicht(?: mehr)?|introuvable|non trouvee?|n.existe (?:pas|plus)|no encontrad[ao]|no existe|nao encontrad[ao]|' +
  'non trovat[ao]|niet gevonden|hittades inte|kunde inte hittas|ikke (?:fundet|funnet)|nie (?:zostala )?znalezion[ao]|nie istnieje|' +
  'nenalezena?|ei loy(?:tynyt|dy)|bulunamadi|nem talalhato|tidak ditemukan|не наидена?о?|не существует|не знаидено|khong ton tai';
const OPENING =
  '(?:(?:error|erreur|fehler|errore|erro|ошибка|http|404|410|oops|whoops|uh.oh|sorry|ups|oups|lo sentimos|desole|spiacenti|desculpe|entschuldigung)\\W*)*';
/** A heading that can mean nothing else. */
const NO_PAGE = new RegExp(
  `^${OPENING}(?:(?:(?:the|this|that|die|diese|la|cette|esta|a|de) )?(?:requested |angeforderte |gesuchte )?(?:${PAGE})(?: \\S+){0,6}? (?:${MISSING})(?: or .{0,40})?|` +
    `(?:we |i )?(?:could ?not|couldn.t|can ?not|can.t) (?:seem to )?find (?:that|the|this) page.{0,30}|no (?:encontramos|se (?:ha )?encontr\\w+) (?:la|esta) pagina.{0,30}|nie znaleziono strony|khong tim thay trang|` +
    '.{0,12}ページ(?:が|は)見つかりません.{0,4}|.{0,8}(?:页面|頁面|网页)(?:不存在|未找到|没有找到|找不到)了?|找不到(?:页面|頁面|網頁)|' +
    `페이지를 찾을 수 없습니다|الصفحة غير موجودة|(?:404|410)\\W*(?:${MISSING}|gone|error)|(?:error|erreur|fehler|errore|erro|ошибка) 404)(?:\\W*(?:error|404))*[^\\p{L}\\d]*$`,
  'u',
);
/** A heading that could be a record's name too, as a film may be called "404". */
const NO_THING = new RegExp(
  `^${OPENING}(?:404|(?:\\S+ ){0,3}(?:${MISSING})|no such \\S+|nothing (?:was )?(?:found|here))[^\\p{L}\\d]*$`,
  'u',
);
const EXCLAMATION = new RegExp(`^${OPENING}(?:.{0,20}(?:lost|went wrong)\\W*)?$`, 'u');
const APOLOGY = new RegExp(
  `${MISSING}|nothing was found|sorry|looking for|been (?:re)?moved|been deleted|(?:back|return|go) to (?:the )?home|(?:n.t|not) find`,
  'u',
);

/** The words in which a page that came with 200 says that there is no such page. */
export function notFoundIn(snapshot: Snapshot): NotFound | undefined {
  const document = documentOf(snapshot);
  const title = collapse(all(document, 'head > title').map(rawTextOf).join(' '));
  const titles = [title, ...title.split(/ [-–—|·:»] /)];
  const headings = all(document, 'h1, h2, h3')
    .slice(0, 4)
    .map((heading) => collapse(textOf(heading)));
  const says = (pattern: RegExp) => (text: string) => text.length < 120 && pattern.test(folded(text));
  const isHeaded = [...titles, ...headings].some((text) => says(NO_PAGE)(text) || says(NO_THING)(text));
  if (!isHeaded && headings[0] && !says(EXCLAMATION)(headings[0])) return undefined;

  const content = contentElements(document);
  const own = content.find(({ name }) => /^h[1-3]$/.test(name));
  const heading = own && collapse(textOf(own));
  const text = collapse(
    content
      .flatMap(({ name, children }) =>
        /^(?:a|button|h1)$/.test(name) ? [] : children.filter(isText).map(({ data }) => data),
      )
      .join(' '),
  );
  // An application's shell may carry the title until its scripts have run.
  if (text.length > SHORT.worded || (!heading && !text)) return undefined;
  // Under "Oops!", or under no heading, the first words say it.
  const opening = text
    .replace(heading ?? '', '')
    .trim()
    .split(/(?<=[.!])\s/, 2);
  const sentence = text.length < SHORT.plain ? opening.find(says(NO_PAGE)) : undefined;
  if (sentence) return { words: sentence, isSure: true };
  const candidates = [...(heading ? [heading] : []), ...titles];
  const apologises = APOLOGY.test(folded(text));
  // A bug report or a help page may be named after the error, and then goes on to other things.
  const isBare = text.replace(heading ?? '', '').length < SHORT.bare;
  const sure = candidates.find(says(NO_PAGE));
  if (sure && (apologises || text.length < 200)) return { words: sure, isSure: true };
  const words = candidates.find(says(NO_THING));
  return words &&
    text.length < 400 &&
    (apologises || (isBare && !/\d/.test(text.replace('404', '')) && (words.includes(' ') || !text)))
    ? { words, isSure: false }
    : undefined;
}
