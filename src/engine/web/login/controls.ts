import type { Login } from '../../../contracts/source.js';

export const ROLES = ['username', 'password', 'code'] as const;
export type Role = (typeof ROLES)[number];

/** What is known of one visible field, from static HTML or from a browser. */
export interface Control {
  /** In lower case; `text` when the page gives none. */
  type: string;
  name: string;
  autocomplete: string;
  /** Its name, id, label and placeholder, in one text. */
  words: string;
  maxLength: number;
  /** Equal for the fields of one form. */
  form: string;
  /** The form's action, id, name and class, in one text. */
  formWords: string;
  /** The captions of its submit buttons. */
  buttons: string[];
  /** The last heading before it. */
  heading: string;
  /** Set when one of the source's own selectors matches it. */
  role?: Role;
}

/** What one form asks for. A code may be spread over a box for each digit. */
export interface Demand {
  username?: Control;
  password?: Control;
  code: Control[];
  /** The form's remaining fields. */
  others: Control[];
}

export const FILLABLE_TYPES = new Set(['text', 'email', 'password', 'tel', 'number']);

const WORDS = {
  username: /user|log.?in|e-?mail|identifi|account|\blog\b|benutzer|usuario|utilisateur/i,
  code: /otp|2fa|mfa|one.?time|two.?(factor|step)|passcode|authenticator|verif|code\b|token|\bpin\b/i,
  notCode: /post(al)?.?code|zip|promo|coupon|discount|country|area|search|captcha|gift|invit|referr|password/i,
  loginForm:
    /log.?(in|on)|sign.?(in|on)|einlog|anmeld|connexion|connecter|identifiez|iniciar.?sesi|ingresar|entrar|acceder|accedi|inlog|logga.?in|logg.?inn|kirjaudu|zaloguj|logowanie|přihl|prihl|belép|bejelentk|giriş|masuk|đăng nhập|войти|вход|увійти|вхід|авториз|σύνδεση|ログイン|登录|登入|로그인|دخول|ورود|התחבר/i,
  /** These hint at a login only where nothing says otherwise: `/auth/register` is none. */
  nearLogin: /session|auth/i,
  otherForm:
    /regist|sign.?up|create|\bjoin|enrol|get.?started|free.?trial|subscri|newsletter|search|forgot|reset|recover|change|(new|set|choose|update)\W+(\w+\W+){0,2}(password|account)|erstellen|zurücksetzen|inscri|créer|crear|criar|cadastr|iscriv|rejestr|załóż|kayıt|üye ol|daftar|đăng ký|регистр|реєстр|создать|восстанов|新規|会員登録|注册|註冊|가입/i,
  /** A password that is being chosen. */
  chosen: /desired|choose|(new|create|set).?pass|pass(word)?.?new|confirm|repeat|retype/i,
  /** A login does not ask for these. */
  personal:
    /(first|last|full|given|family|real|sur|nick|display).?name|birth|confirm|repeat|retype|again|vorname|nachname|prénom|apellido/i,
} as const;

/** The selectors by which a source names its fields itself. */
export function selectorsOf(login: Partial<Login>): [Role, string][] {
  return ROLES.flatMap((role) => (login[role] ? [[role, login[role]] as [Role, string]] : []));
}

/** What the page's login form asks for. Pages also hold forms to register, search and subscribe. */
export function demandOf(controls: Control[]): Demand | undefined {
  const forms = [...new Set(controls.map(({ form }) => form))];
  const ranked = forms
    .map((form) => controls.filter((control) => control.form === form))
    .map((fields) => ({ demand: demandIn(fields), fields }))
    .map(({ demand, fields }) => ({ demand, score: scoreOf(demand, fields) }))
    .filter(({ score }) => score > 0);
  return ranked.sort((a, b) => b.score - a.score)[0]?.demand;
}

/** Nothing says that the field is for something else, such as a search or a newsletter. */
export function isForLogin({ type, name, words, formWords, buttons }: Control): boolean {
  const said = [words, formWords, ...buttons].join(' ');
  return type === 'text' && name.length > 1 && !WORDS.otherForm.test(said) && !/such|query|busca|recherch/i.test(said);
}

function demandIn(fields: Control[]): Demand {
  const named = (role: Role): Control[] => fields.filter((field) => field.role === role);
  const free = fields.filter(({ role }) => !role);
  const password = named('password')[0] ?? free.find((field) => field.type === 'password' && !isOneTime(field, fields));
  const boxes = free.filter(({ maxLength }) => maxLength === 1);
  const guessedCode =
    boxes.length >= 4 ? boxes : free.filter((field) => field !== password && isCode(field, password)).slice(0, 1);
  const code = named('code').length > 0 ? named('code') : guessedCode;
  const texts = free.filter((field) => field.type !== 'password' && !code.includes(field));
  const beforePassword = password && texts.findLast((field) => fields.indexOf(field) < fields.indexOf(password));
  const username =
    named('username')[0] ??
    texts.find(({ autocomplete }) => autocomplete.includes('username')) ??
    texts.find(({ type, words }) => type === 'email' || /user|e-?mail/i.test(words)) ??
    texts.find(({ words }) => WORDS.username.test(words)) ??
    beforePassword;
  return { username, password, code, others: fields.filter((field) => ![username, password, ...code].includes(field)) };
}

function isCode({ autocomplete, words }: Control, password: Control | undefined): boolean {
  if (autocomplete.includes('one-time-code')) return true;
  // Beside a password, "Company code" and "User code" are part of who one is.
  if (password) return /otp|2fa|mfa|one.?time|two.?factor|authenticat|verification/i.test(words);
  return (
    WORDS.code.test(words) && (/one.?time/i.test(words) || !WORDS.notCode.test(words)) && !/^e-?mail\b/i.test(words)
  );
}

/** Some sites mask the code as they do the password. */
function isOneTime({ autocomplete, words, maxLength }: Control, fields: Control[]): boolean {
  return (
    autocomplete.includes('one-time-code') ||
    /otp|2fa|mfa|one.?time/i.test(words) ||
    (maxLength === 1 && fields.length >= 4)
  );
}

type Purpose = 'login' | 'other' | 'both';

function purposeOf(text: string): Purpose | undefined {
  const [isLogin, isOther] = [WORDS.loginForm.test(text), WORDS.otherForm.test(text)];
  return isLogin ? (isOther ? 'both' : 'login') : isOther ? 'other' : undefined;
}

/** 0 for a form that must get no secret. A password sent to a sign-up or a reset form would make or change an account. */
function scoreOf({ username, password, code, others }: Demand, fields: Control[]): number {
  if (fields.some(({ role }) => role)) return 100;
  const { formWords = '', buttons = [], heading = '' } = password ?? fields[0] ?? {};
  // A button says best what its form does. A form's address or class may be shared by all of a site's account pages.
  const said = [buttons.join(' '), formWords, password ? heading : ''].map(purposeOf);
  const [byButton] = said;
  const purpose = said.find((each) => each === 'login' || each === 'other');
  if (password && WORDS.chosen.test(password.words)) return 0;
  const isChoosing =
    others.some(({ type }) => type === 'password') ||
    (password !== undefined && [password, ...others].some(({ words }) => WORDS.personal.test(words)));
  if (purpose === 'other' && byButton !== 'both') return 0;
  if (isChoosing && byButton !== 'login' && byButton !== 'both') return 0;
  // Logins say new-password too, to keep a browser from filling them in.
  if (password?.autocomplete === 'new-password' && purpose !== 'login' && byButton !== 'both') return 0;
  const asks = password ? 10 : code.length > 0 ? 6 : username ? 2 : 0;
  const signsIn = purpose === 'login' ? 3 : Number(said.includes('both') || WORDS.nearLogin.test(formWords));
  return asks && asks + signsIn - Number(isChoosing) - Number(said.includes('other'));
}

export function saysLogin(text: string): boolean {
  return WORDS.loginForm.test(text);
}
