import { expect, it } from 'vitest';
import { clubSource, PASSWORD, startClub } from '../login/club.js';
import { errorsOf } from '../support/gateway.js';
import { consoleOpener } from './support.js';

const openConsole = consoleOpener();

async function start() {
  const club = await startClub();
  const ui = await openConsole('profiles', { sources: [clubSource(club.origin)] });
  return {
    ...ui,
    club,
    async submit(opener: string, values: Record<string, string>) {
      await ui.button(opener).click();
      for (const [name, value] of Object.entries(values)) await ui.page.locator(`dialog [name=${name}]`).fill(value);
      await ui.page.keyboard.press('Enter');
    },
    read: async () =>
      errorsOf(await ui.query('{ club(profile: "ann", policy: { maxAgeSeconds: 0 }) { note(id: "one") { title } } }')),
    held: async () => (await ui.query('{ profiles { origins secretNames } }')).data.profiles,
  };
}

it('corrects a site, shows whether a profile is signed in, and loses no secret unasked', async () => {
  const ui = await start();
  const { origin, state } = ui.club;
  const secrets = { username: 'ann', password: 'sesame-4242', totp: 'JBSWY3DPEHPK3PXP' };
  await ui.submit('New profile', { id: 'ann', origin: 'http://127.0.0.1:1', ...secrets });
  await ui.sees('No source is at this site.');
  await ui.submit('Update ann', { origin, ...secrets });
  await ui.answer('Move it');
  await ui.sees('The next query signs in.');
  expect(await ui.read()).toEqual(['LOGIN_REQUIRED club.note']);
  await ui.sees('Refused');

  await ui.submit('Update ann', { password: PASSWORD });
  await ui.sees('Signed out');
  expect(await ui.read()).toEqual([]);
  await ui.sees('Signed in');
  await ui.submit('New profile', { id: 'ann', origin, username: 'bob', password: 'another' });
  await ui.sees(/Its password, totp, username, and session for .* will be deleted/);
  await ui.answer('Cancel');
  await ui.answer('Cancel');
  await ui.answer('Discard');
  expect(await ui.held()).toEqual([{ origins: [origin], secretNames: ['password', 'totp', 'username'] }]);
  expect(await ui.page.content()).not.toContain('sesame');

  await ui.button('Sign ann out').click();
  await ui.sees('the next query signs in again');
  await ui.answer('Sign out');
  await ui.sees('Signed out');
  expect([await ui.read(), state.logins]).toEqual([[], 2]);
  await ui.button('Remove the profile ann').press('Enter');
  await ui.answer('Remove');
  await ui.sees('No profiles yet');
});

it('follows the session of a profile that has only cookies, and warns before it deletes them', async () => {
  const ui = await start();
  ui.club.state.session = 'from-a-browser';
  await ui.button('New profile').click();
  await ui.page.getByLabel('Cookies').check();
  await ui.page.locator('[name=id]').fill('ann');
  await ui.page.locator('[name=origin]').fill(ui.club.origin);
  const buffer = Buffer.from('127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\tfrom-a-browser');
  await ui.page
    .getByLabel('File', { exact: true })
    .setInputFiles({ name: 'cookies.txt', mimeType: 'text/plain', buffer });
  await ui.answer('Save');
  await ui.sees('Not tried yet');
  await ui.button('Sign ann out').click();
  await ui.sees('it cannot sign in by itself');
  await ui.page.keyboard.press('Escape');
  expect(await ui.read()).toEqual([]);
  await ui.sees('Signed in');
  ui.club.expire();
  expect(await ui.read()).toEqual(['LOGIN_REQUIRED club.note']);
  await ui.sees('No longer accepted');
});
