import { expect, it } from 'vitest';
import { runCli, tempFolder } from '../support/gateway.js';
import { FIELDS, form, isAnn, PASSWORD, posted, startClub } from './club.js';

const QUERY = ['query', '{ club(profile: "me") { home { title } } }'];

const project = (origin: string, files = {}) =>
  tempFolder({
    ...files,
    'sites/club/source.ts': `import { defineSource, one, z } from 'sitegraph';
      export default defineSource({
        name: 'club',
        origin: '${origin}',
        login: { url: '/login', signedIn: 'a[href="/logout"]' },
        queries: { home: one(z.object({ title: z.string() }), { url: '/', auth: true, read: { title: 'h1' } }) },
      });`,
  });

it('signs in from the terminal, with a password and a code that it never prints', async () => {
  const club = await startClub();
  club.routes['/login'] = (visit) => (isAnn(posted(visit)) ? form('<input name="otp">', '/second') : form(FIELDS));
  club.routes['/second'] = (visit) => (posted(visit).otp === '042917' ? club.admit() : { status: 401 });
  const cwd = project(club.origin);
  const login = await runCli(['login', 'club', '--username', 'ann'], { cwd, input: `${PASSWORD}\n042917\n` });
  expect(login).toMatchObject({ code: 0, stdout: expect.stringContaining('"me" is signed in') });
  expect(login.stdout + login.stderr).not.toMatch(/word-91|042917/);
  expect((await runCli(QUERY, { cwd })).stdout).toContain('"Home"');
  expect(club.state.logins).toBe(1);
});

it('tells a caller with no profile, or an unknown one, what to run', async () => {
  const { origin } = await startClub();
  const cwd = project(origin);
  const [none, unknown] = [
    await runCli(['query', '{ club { home { title } } }'], { cwd }),
    await runCli(QUERY, { cwd }),
  ];
  expect(none.stderr).toMatch(/club\(profile: "ID"\).*run: sitegraph login club --profile ID/);
  expect(unknown.stderr).toContain(`run: sitegraph login ${origin} --profile me`);
  expect(none.stderr + unknown.stderr).not.toContain('saveProfile');
});

it('imports, lists, signs out and removes a profile', async () => {
  const club = await startClub();
  club.admit();
  const cwd = project(club.origin, { 'cookies.txt': `127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\t${club.state.session}\n` });
  const run = (...args: string[]) => runCli(args, { cwd, input: 'hush-hush\n' });
  await run('profile', 'save', 'me', 'club', '--import', 'cookies.txt', '--secret', 'pin');
  expect(JSON.parse((await run('profile', '--json')).stdout)).toEqual([
    { id: 'me', origins: [club.origin], secretNames: ['pin'] },
  ]);
  expect((await run(...QUERY)).stdout).toContain('"Home"');
  await run('profile', 'logout', 'me');
  expect(await run(...QUERY)).toMatchObject({ code: 1, stderr: expect.stringContaining('LOGIN_REQUIRED') });
  expect([
    (await run('profile', 'remove', 'me')).code,
    (await run('profile', 'remove', 'me')).code,
    (await run('profile', 'burn')).code,
  ]).toEqual([0, 1, 2]);
});
