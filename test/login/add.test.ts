import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { runCli, startGateway, tempFolder } from '../support/gateway.js';
import { startSite } from '../support/site.js';
import { FIELDS, form, joinClub, PASSWORD, SIGNED_IN, see, startClub } from './club.js';

const ORDERS = ['Oak kite', 'Ash loom', 'Tin drum'];

it('drafts a source behind a login in one command, and then adds to it', async () => {
  const club = await startClub({ stranger: see('/login?next=%2Forders') });
  const rows = ORDERS.map((name, id) => `<li><a href="/orders/${id}">${name}</a></li>`).join('');
  club.routes['/orders'] = club.members(() => ({ body: `${SIGNED_IN}<h1>Orders</h1><ul>${rows}</ul>` }));
  for (const [id, name] of ORDERS.entries()) {
    const parts = `<table><tr><th>Part<th>Grams<tr><td>Rod ${id}<td>1${id}<tr><td>Cord ${id}<td>2${id}</table>`;
    club.routes[`/orders/${id}`] = club.members(() => ({ body: `${SIGNED_IN}<h1>${name}</h1>${parts}` }));
  }
  const examples = [
    { items: [{ name: 'Oak kite' }, { name: 'Ash loom' }] },
    {
      url: '/orders/0',
      name: 'Oak kite',
      parts: [
        { part: 'Rod 0', grams: 10 },
        { part: 'Cord 0', grams: 20 },
      ],
    },
  ];
  const cwd = tempFolder({ 'examples.json': JSON.stringify(examples) });
  const add = (path, flags, input = '') => runCli(['add', club.origin + path, ...flags], { cwd, input });
  const flags = ['--name', 'club', '--type', 'Order', '--examples', 'examples.json', '--username', 'ann'];

  expect(await add('/orders', flags, 'wrong\n')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('No such luck'),
  });
  const first = await add('/orders', flags, `${PASSWORD}\n`);
  expect([first.code, club.state.passwords], first.stderr).toEqual([0, 2]);
  expect(first.stdout).toContain('"part": "Cord 2"');
  const file = join(cwd, 'sites', readdirSync(join(cwd, 'sites'))[0], 'source.ts');
  const edited = readFileSync(file, 'utf8').replace("name: 'club',", "name: 'club', // mine");
  expect(edited).toContain(`login: { url: '/login', signedIn: 'a[href="/logout"]' }`);
  expect(edited.match(/auth: true/g)).toHaveLength(2);

  writeFileSync(file, edited);
  const recipe = join(file, '../recipes/orders.json');
  const editedRecipe = JSON.stringify(JSON.parse(readFileSync(recipe, 'utf8')));
  writeFileSync(recipe, editedRecipe);
  const note = ['--profile', 'me', '--type', 'Note', '--example', 'title=Note one'];
  expect((await add('/notes/one', [...note, '--to', 'club'])).stdout).toContain('"title": "Note one"');
  expect(readFileSync(file, 'utf8').split('\n')).toEqual(expect.arrayContaining(edited.split('\n')));
  expect(readFileSync(recipe, 'utf8')).toBe(editedRecipe);
  expect([
    (await add('/notes/one', [...note, '--name', 'notes'])).code,
    readdirSync(join(cwd, 'sites')).length,
  ]).toEqual([0, 2]);
});

it("drafts a portal's short table as a list, with its icons and times, and nothing of its forms", async () => {
  const times = ['Jan. 1, 2025, 1:27 p.m.', 'Dec. 28, 2024, noon', 'Sept. 18, 2024, 8 a.m.'];
  const rows = ORDERS.map((name, id) => {
    const actions = `<div><a href="/orders/${id}">Edit</a> | <a href="/trash/${id}">Trash</a></div>`;
    return `<tr><th><a href="/orders/${id}">${name}</a>${actions}<td>${times[id]}<td><img alt="${id ? 'True' : 'False'}">`;
  });
  const site = await startSite({
    '/orders': `<h1>Pick an order</h1><p>${'All that the shop has ever sold is here. '.repeat(9)}</p>
      <table><thead><tr><th>Name<th>Placed<th>Paid<tbody>${rows.join('')}</table>`,
    '*': '<h1>Edit order</h1><form><p><label>Note:</label> <input name="note"> At most ten words.</p></form>',
  });
  const gateway = await startGateway({ allowPrivate: ['127.0.0.1'] });
  const { data } = await gateway.query(`{ draftSource(url: "${site.origin}/orders") { source } }`);
  expect(data.draftSource.source.match(/\w+: z\.[\w.]+/g)).toEqual([
    'name: z.string',
    'placed: z.iso.datetime',
    'paid: z.boolean',
  ]);
  expect(data.draftSource.source).toContain("name: 'Oak kite',");
});

it.each([
  `<form method="post">${FIELDS}<button>Create account</button></form>`,
  `<form method="post" action="/auth/register" class="login-box">${FIELDS}<button>Sign up</button></form>`,
  `<form method="post" action="/login">${FIELDS}<button>Зарегистрироваться</button></form>`,
  `<h1>Join us</h1>${form(FIELDS, '/users')}`,
  `<h1>Choose a new password</h1>${form('<input type="password" name="pass">', '/users')}`,
  form('<input name="user"><input type="password" name="desiredPassword">'),
  form(`<input name="first_name">${FIELDS}`, '/users'),
  form(`${FIELDS}<input type="password" name="pass2">`, '/session'),
  form('<input name="user"><input type="password" name="pass" autocomplete="new-password">', '/users'),
])('submits nothing to %s', async (page) => {
  const site = await startSite({ '*': page });
  expect(await (await joinClub(site.origin)).title()).toMatch(/^LOGIN_REQUIRED.*shows no login form/);
  expect(site.visits.filter(({ method }) => method !== 'GET')).toEqual([]);
});
