// What a page says about a form that was sent.
import type { Snapshot } from '../../../contracts/snapshot.js';
import { all, documentOf, type Element, first, matches, memoize } from '../dom.js';
import { isHidden as hasHidingClass, lineOf, namesOf, textOf } from '../text.js';
import { isHidden, labelsOf } from './controls.js';

export type Tone = 'success' | 'refusal' | 'mixed' | 'none';

export interface Notice {
  text: string;
  tone: Tone;
  /** It is marked up to catch the eye, as an alert or an error is. */
  isAlert: boolean;
  /** The label of the one control that it stands beside. */
  about?: string;
}

const either = (...patterns: string[]): string => patterns.join('|');

const ALERTS =
  '[role=alert], [aria-live], [class*=error i], [id*=error i], [class*=alert i], [class*=flash i], [class*=invalid i], [class*=danger i]';
const NOTICES = `${ALERTS}, [role=status], [class*=success i], [class*=notice i], [class*=toast i], [class*=messagelist i] > *`;
const FIELDS = 'input:not([type=hidden]), select, textarea';
const LONGEST_NOTICE = 500;

const DONE = either(
  '\\b(?:saved|success\\w*|created|added|updated|changed|deleted|removed|sent|submitted|received|placed|posted|published|uploaded|booked|confirmed|completed|recorded|registered|subscribed|accepted|done|thanks?)\\b',
  'gespeichert|erfolgreich|angelegt|danke|enregistrée?s?|succès|merci|guardad[oa]|éxito|gracias|salvat[oa]|successo|grazie|sucesso|obrigad',
  'opgeslagen|bedankt|sparat|zapisan|kaydedildi|сохран[её]н|успешно|спасибо|しました|成功|已保存|저장되었',
);
/** Words of a complaint about what was typed. */
const INVALID = either(
  '\\b(?:invalid|not (?:a )?valid|required|must|at (?:least|most)|too \\w+|(?:enter|select|choose|provide) a|please (?:enter|correct|choose|select|fill|provide))\\b',
  'ungültig|erforderlich|pflichtfeld|invalide|obligatoire|inválid|obligatori|obrigatóri|non valid|ongeldig|verplicht|nieprawidł|wymagan',
  'неверн|обязательн|必須|必填|无效|無効',
);
const REFUSED = either(
  INVALID,
  "\\b(?:not|cannot|unable|already|errors?|fail\\w*|wrong|incorrect|missing|taken|duplicate|denied|refused|rejected|declined|expired|unavailable|insufficient|exceeds?|sorry)\\b|n['’]t\\b",
  'fehler|bereits|\\bnicht\\b|erreur|déjà|impossible|ya existe|no se p|errore|già|já existe|\\berro\\b|\\bfout|bestaat al|błąd|już',
  'ошибк|уже |не удалось|失敗|エラー|既に|できません|失败|错误|已存在|오류',
);
const SAYS = {
  done: new RegExp(DONE, 'iu'),
  refused: new RegExp(REFUSED, 'iu'),
  invalid: new RegExp(INVALID, 'iu'),
  /** "could not be saved", "already added", "失敗しました". */
  notDone: new RegExp(
    `(?:\\bnot|n['’]t|\\bno|never|already|\\bbe|nicht|bereits|\\bpas|déjà|не|失敗) ?(?:\\p{L}+ ){0,2}(?:${DONE})`,
    'giu',
  ),
} as const;

/** What a text says of a write. `typed` is what was filled in, which a site quotes and does not mean. */
export function toneOf(text: string, typed: string[] = []): Tone {
  const quotes = typed.filter((value) => value.length > 3 && value.length < text.length - 3);
  const own = quotes.reduce((rest, value) => rest.replace(value, ' '), text);
  const isDone = SAYS.done.test(own.replace(SAYS.notDone, ' '));
  if (SAYS.refused.test(own)) return isDone ? 'mixed' : 'refusal';
  return isDone ? 'success' : 'none';
}

export function faultsInput({ text }: Notice): boolean {
  return SAYS.invalid.test(text);
}

const noticeElementsOn = memoize((snapshot: Snapshot): Element[] => {
  if (snapshot.kind !== 'html') return [];
  const shown = all(documentOf(snapshot), NOTICES).filter(
    (element) =>
      !/^(a|button|html|body|option|textarea)$/.test(element.name) &&
      !isHidden(element) &&
      !lineOf(element).some(hasHidingClass) &&
      !first(element, FIELDS) &&
      textIn(element) !== '' &&
      textIn(element).length <= LONGEST_NOTICE,
  );
  return shown;
});

function textIn(element: Element): string {
  return textOf(element).replace(/\s+/g, ' ');
}

/** The notices that `after` shows and `before` did not. One within another is told as a part of that. */
export function newNotices(after: Snapshot, before: Snapshot, typed: string[] = []): Notice[] {
  const old = new Set(noticeElementsOn(before).map(textIn));
  const fresh = new Set(noticeElementsOn(after).filter((element) => !old.has(textIn(element))));
  const notices = [...fresh]
    .filter((element) => !lineOf(element).some((at) => at !== element && fresh.has(at)))
    .flatMap((element) => {
      const notice = noticeOf(element, typed);
      return notice ? { ...notice, about: labelBeside(element, after) } : [];
    });
  return [...new Map(notices.map((notice) => [wordsOf([notice]), notice])).values()];
}

/** "This field is required." is of little use without its field. */
export function wordsOf(notices: Notice[]): string {
  const says = (text: string, about: string): boolean => text.toLowerCase().includes(about.toLowerCase());
  return notices.map(({ text, about }) => (about && !says(text, about) ? `${about}: ${text}` : text)).join(' ');
}

function labelBeside(notice: Element, snapshot: Snapshot): string | undefined {
  const box = lineOf(notice).find((at) => first(at, FIELDS));
  const [control, other] =
    box && box.name !== 'form' && lineOf(box).some(({ name }) => name === 'form') ? all(box, FIELDS) : [];
  return control && !other
    ? (labelsOf(control, snapshot)[0]?.replace(/[\s:*]+$/, '') ?? control.attribs.name)
    : undefined;
}

function noticeOf(element: Element, typed: string[]): Notice | undefined {
  const text = textIn(element);
  const said = toneOf(text, typed);
  const parts = [element, ...all(element, NOTICES).filter(textIn)];
  const names = parts.map(namesOf).join(' ');
  const line = lineOf(element).map(({ name }) => name);
  const isBanner = /alert|flash|message|notice|toast/i.test(`${names} ${element.attribs.role}`);
  // A row's red or green badge is data.
  if (!isBanner && !line.includes('form') && (line.includes('tr') || (said === 'none' && !/error/i.test(names))))
    return undefined;
  const [looksGood, looksBad] = [/success/i.test(names), /(?<!no-?)error|invalid|danger/i.test(names)];
  const isAlert = parts.some((part) => matches(part, ALERTS));
  if (looksBad)
    return { text, isAlert, tone: looksGood || said === 'success' || said === 'mixed' ? 'mixed' : 'refusal' };
  return { text, isAlert, tone: looksGood ? 'success' : said };
}
