import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineSource, entity, type GatewayOptions, list, one, z } from 'sitegraph';
import { startGateway } from '../support/gateway.js';
import { type Reply, type Route, startSite, type Visit } from '../support/site.js';

export const PASSWORD = 'plänted pass&word-91';
export const SECRETS = { username: 'ann', password: PASSWORD };
export const SIGNED_IN = '<a href="/logout">Sign out</a>';
export const FIELDS = '<input name="user"><input type="password" name="pass">';

export const form = (fields: string, action = '/login') =>
  `<form method="post" action="${action}">${fields}<button>Go</button></form>`;
export const see = (location: string, headers = {}) => ({ status: 303, headers: { location, ...headers } });
export const posted = ({ body }: Visit) => Object.fromEntries(new URLSearchParams(body));
export const isAnn = (fields: Record<string, string>) => fields.user === 'ann' && fields.pass === PASSWORD;
export const cookieOf = ({ headers }: Visit, name: string) =>
  new RegExp(`(?:^|; )${name}=([^;]*)`).exec(headers.cookie ?? '')?.[1];

export interface ClubOptions {
  /** What a stranger gets for a private page. By default the login form, with a 200. */
  stranger?: Route;
  /** Each reply replaces the session's cookie, and the old one is dead. */
  rotates?: boolean;
}

/** A site with a CSRF form, that knows one session at a time. */
export async function startClub({ stranger, rotates = false }: ClubOptions = {}) {
  const state = { session: '', logins: 0, passwords: 0, sessions: [] as string[], notes: ['one', 'two'] };
  const nextCookie = () => {
    state.session = randomUUID();
    state.sessions.push(state.session);
    return { 'set-cookie': `sid=${state.session}; Path=/; HttpOnly` };
  };
  const admit = () => {
    state.logins++;
    return see('/', nextCookie());
  };
  const loginPage = (notice = ''): Reply => {
    const csrf = randomUUID();
    const body = `<h1>Sign in</h1>${notice}${form(`<input type="hidden" name="csrf" value="${csrf}">${FIELDS}`)}`;
    return { headers: { 'set-cookie': [`csrf=${csrf}; Path=/`, 'sid=stranger; Path=/'] }, body };
  };
  const members =
    (page: (visit: Visit) => Exclude<Reply, string>): Route =>
    (visit) => {
      if (state.session && cookieOf(visit, 'sid') === state.session)
        return { ...page(visit), headers: rotates ? nextCookie() : {} };
      return typeof stranger === 'function' ? stranger(visit) : (stranger ?? loginPage());
    };
  const site = await startSite({
    '/login': (visit) => {
      if (visit.method === 'GET') return loginPage();
      state.passwords++;
      if (posted(visit).csrf !== cookieOf(visit, 'csrf')) return { status: 403, body: 'Bad token' };
      return isAnn(posted(visit)) ? admit() : loginPage('<p class="error">No such luck</p>');
    },
    '/': members(() => ({ body: `${SIGNED_IN}<h1>Home</h1>` })),
    '/notes': members(() => ({
      body: `${SIGNED_IN}<ul>${state.notes.map((id) => `<li data-id="${id}"><a href="/notes/${id}">Note ${id}</a>`).join('')}</ul>`,
    })),
    '/api/notes': members(() => ({ json: state.notes.map((id) => ({ id })) })),
    '/notes/lost': members(() => ({ status: 404, body: 'Not found' })),
    '*': members(({ url }) => ({ body: `${SIGNED_IN}<h1>Note ${url.pathname.split('/').at(-1)}</h1>` })),
  });
  return { ...site, state, admit, members, expire: () => Object.assign(state, { session: '' }) };
}

export function clubSource(origin: string, login = {}) {
  const Note = entity('Note', {
    key: 'id',
    url: '/notes/{id}',
    auth: true,
    fields: { id: z.string(), title: z.string() },
    read: { title: 'h1' },
  });
  return defineSource({
    name: 'club',
    origin,
    entities: [Note],
    login: { url: '/login', signedIn: 'a[href="/logout"]', ...login },
    queries: {
      note: one(Note),
      notes: list(Note, { url: '/notes', auth: true, rows: 'ul li', read: { id: '@data-id', title: 'a' } }),
      apiNotes: list(Note, { auth: true, api: async (_, ctx) => ({ items: await ctx.json('/api/notes') }) }),
    },
  });
}

/** The text of every file under a folder, by name. */
export function filesIn(folder: string): Record<string, string> {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return Object.fromEntries(files.map((file) => [file.name, readFileSync(join(file.parentPath, file.name), 'utf8')]));
}

export const SAVE =
  'mutation ($origin: URL!, $secrets: JSON) { saveProfile(id: "me", origin: $origin, secrets: $secrets) { id } }';

/** A gateway with the club's source, and the profile "me". Its queries never use the cache. */
export async function joinClub(
  origin: string,
  { secrets = SECRETS as object, login = {}, ...options }: { secrets?: object; login?: object } & GatewayOptions = {},
) {
  const gateway = await startGateway({ sources: [clubSource(origin, login)], ...options });
  const save = (given: object) => gateway.query(SAVE, { origin, secrets: given });
  if (!(await gateway.services.profiles.list()).length) await save(secrets);
  const ask = (fields: string, policy = '') =>
    gateway.query(`{ club(profile: "me", policy: { maxAgeSeconds: 0 ${policy} }) { ${fields} } }`);
  /** A note's title, or the error in its place. */
  async function title(id = 'one', policy = '') {
    const { data, errors } = await ask(`note(id: "${id}") { title }`, policy);
    return errors ? `${errors[0].extensions.code}: ${errors[0].message}` : (data.club.note?.title ?? null);
  }
  return { gateway, save, ask, title };
}
