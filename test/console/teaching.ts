import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { GatewayOptions } from 'sitegraph';
import { startSite, type Visit } from '../support/site.js';
import { consoleOpener } from './support.js';

/** The console at its playground, with a person's usual moves. */
export function playgroundOpener() {
  const openConsole = consoleOpener();
  return async (options: GatewayOptions = {}, route = 'playground') => {
    const ui = await openConsole(route, options);
    const { page, frame, button, gateway } = ui;
    const learned = () => page.getByText('Click a value to correct it').waitFor();
    const table = (name: string) => page.getByRole('region', { name, exact: true });
    return {
      ...ui,
      learned,
      async pick(...texts: string[]) {
        for (const text of texts) await frame.getByText(text, { exact: true }).first().click();
      },
      names: () => page.getByLabel('Field name').evaluateAll((inputs) => inputs.map((input) => input.value)),
      async rename(old: string, name: string) {
        await page
          .getByLabel('Field name')
          .and(page.locator(`[value="${old}"]`))
          .fill(name);
      },
      /** A table's values, once the draft as it is now has been tried. */
      async read(name: string) {
        await learned();
        return table(name)
          .locator('tbody tr')
          .evaluateAll((rows) =>
            rows.map((row) => [...row.querySelectorAll('.cell button > :first-child')].map((cell) => cell.textContent)),
          );
      },
      row: (name: string, text: string) => table(name).locator('tbody tr', { hasText: text }).first(),
      /** The texts that the page in view has marked so. */
      marked: (kind: string) => frame.locator(`[data-${kind}]`).allTextContents(),
      async save() {
        await learned();
        await button('Save').click();
        await page.getByText('Saved and loaded').waitFor();
      },
      fileOf: (name: string) => join(gateway.services.catalog.sources.get(name).folder, 'source.ts'),
      textOf: (name: string) =>
        readFileSync(join(gateway.services.catalog.sources.get(name).folder, 'source.ts'), 'utf8'),
    };
  };
}

/** The first topic has as many replies as views, and the same author and editor, so it alone does not tell them apart. */
export const TOPICS = [
  ['Hinges', 14, 14, 'Ann', 'Ann', ['brass', 'doors']],
  ['Glue that holds', 3, 19, 'Ben', 'Cleo', ['wood']],
  ['Sanding oak', 8, 41, 'Cleo', 'Dov', ['wood', 'finish', 'tools']],
  ['Which chisel', 5, 27, 'Dov', 'Ann', []],
  ['Warped lid', 2, 63, 'Eva', 'Ben', ['wood', 'repair']],
  ['Old varnish', 11, 35, 'Finn', 'Eva', ['finish']],
  ['Loose joints', 6, 52, 'Gus', 'Finn', ['repair', 'chairs']],
  ['Drawer runners', 9, 48, 'Hal', 'Gus', ['drawers']],
].map(([title, replies, views, author, editor, tags], index) => ({
  id: index + 1,
  ...{ title, replies, views, author, editor, tags },
  posts: ['Ida', 'Jon', 'Kim']
    .slice(0, 3 - (index % 3))
    .map((name, at) => ({ name, text: `Remark ${at + 1} on ${title}.` })),
}));

const STYLE = `<style>body { font: 15px/1.5 sans-serif; margin: 1rem 2rem } li.topic { margin: .5rem 0 }
  .chip { background: #eee; border-radius: 1em; padding: 0 .6em } .post { border-top: 1px solid #ddd }</style>`;

/** A forum of two pages, with a search by POST. With `password`, only ann may read it, and she may be asked for a `code`. */
export function startForum({ password = '', code = '', pinned = false } = {}) {
  const layout = (title: string, main: string) =>
    `<!doctype html><title>${title}</title>${STYLE}<header>Woodwork ${password && '<a href="/logout">Sign out</a>'}</header><main>${main}</main>`;
  const row = ({ id, title, replies, views, tags }) =>
    `<li class="topic"><h2><a href="/t/${id}">${title}</a></h2><b>${replies}</b> <i>${views}</i>
     <span class="chips">${tags.map((tag) => `<span class="chip">${tag}</span>`).join(' ')}</span></li>`;
  const rules =
    '<li class="topic pinned"><h2><a href="/t/99">Forum rules</a></h2><b>0</b> <i>900</i><span class="chips"></span></li>';
  const rows = (topics, more = '') => `<ul>${more}${topics.map(row).join('')}</ul>`;
  const isIn = ({ headers }: Visit) => !password || headers.cookie?.includes('session=open-sesame-42');
  const guarded = (reply) => (visit: Visit) =>
    !isIn(visit)
      ? { status: 302, headers: { location: '/login' } }
      : typeof reply === 'function'
        ? reply(visit)
        : reply;
  const topics = TOPICS.map(({ id, title, author, editor, posts }) => [
    `/t/${id}`,
    guarded(
      layout(
        title,
        `<h1>${title}</h1><p><em>${author}</em> <u>${editor}</u></p>${id === 4 ? '' : `<p class="weight">Weight: ${id * 10}</p>`}
         <section>${posts.map(({ name, text }) => `<div class="post"><h3 class="name">${name}</h3><p class="summary">${text}</p></div>`).join('')}</section>`,
      ),
    ),
  ]);
  const form = `<form method="post" action="/found"><input type="hidden" name="token" value="t1">
    <label>Words <input name="q"></label><label>Order <select name="order"><option>Old</option><option>New</option></select></label><button>Find</button></form>`;
  return startSite({
    '/': guarded(
      layout('Topics', `${rows(TOPICS.slice(0, 5), pinned ? rules : '')}<a rel="next" href="/?page=2">Next</a>`),
    ),
    '/?page=2': guarded(layout('Topics', rows(TOPICS.slice(5)))),
    ...Object.fromEntries(topics),
    '/search': guarded(layout('Search', `<h1>Search</h1>${form}`)),
    '/found': guarded(({ body }) => {
      const sent = new URLSearchParams(body);
      const found = TOPICS.filter(({ tags }) => sent.get('token') === 't1' && tags.includes(sent.get('q')));
      return layout('Found', rows(sent.get('order') === 'New' ? found.toReversed() : found));
    }),
    '/login': ({ method, body }) => {
      const isKnown = body === `username=ann&password=${password}`;
      if (code ? body === `code=${code}` : isKnown)
        return { status: 303, headers: { location: '/', 'set-cookie': 'session=open-sesame-42; Path=/' } };
      const error = method === 'POST' && !isKnown ? '<p class="error" role="alert">Wrong password.</p>' : '';
      const controls = isKnown
        ? '<label>Code <input name="code" autocomplete="one-time-code"></label>'
        : '<input name="username"><input name="password" type="password">';
      return `<title>Sign in</title>${error}<form method="post">${controls}<button>Sign in</button></form>`;
    },
  });
}
