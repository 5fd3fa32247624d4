import { SitegraphError } from '../../contracts/failure.js';
import type { Gateway } from '../../gateway.js';
import { type CommandSpec, print, say, UsageError } from '../command.js';
import { createPrompter, type Prompter } from '../prompt.js';
import { putQuestion } from '../questions.js';
import { type NamedSite, siteOf } from '../site.js';

interface Options {
  profile: string;
  username?: string;
  visible?: boolean;
}

export const command: CommandSpec<Options> = {
  summary: 'sign a profile in: with its password if it has one, or else by hand in a visible browser',
  declare: (login) =>
    login
      .argument('<site>', "a source's name, or an address")
      .option('--profile <id>', 'the profile that keeps the session', 'me')
      .option('--username <name>', 'save this username, and a password from the terminal or standard input')
      .option('--visible', 'sign in by hand even though the profile has a password'),
  async run({ args: [given = ''], options: { profile: id, username, visible }, open }) {
    const gateway = await open();
    const { catalog, profiles } = gateway.services;
    const site = siteOf(given, catalog);
    const automatic = !visible && site.source?.login !== undefined;
    if (username !== undefined && !automatic)
      throw new UsageError('--username needs a source that has a `login`, and no --visible.');
    const prompter = createPrompter();
    try {
      if (username !== undefined) {
        const password = await prompter.ask(`Password for ${username}:`, { secret: true });
        const old = await secretsOf(gateway, id, site);
        await profiles.save({
          id,
          origin: site.origin,
          secrets: { ...(old.username === username && old), username, password },
        });
      }
      const hasPassword = 'password' in (await secretsOf(gateway, id, site));
      await (automatic && hasPassword ? withSecrets : byHand)(gateway, id, site, prompter);
    } finally {
      prompter.close();
    }
    print(`The profile "${id}" is signed in to ${site.origin}.`);
    return 0;
  },
};

async function secretsOf(
  { services }: Gateway,
  id: string,
  { origin }: NamedSite,
): Promise<Readonly<Record<string, string>>> {
  const exists = (await services.profiles.list()).some(
    (profile) => profile.id === id && profile.origins.includes(origin),
  );
  return exists ? (await services.profiles.open(id, origin)).secrets : {};
}

/** Runs the source's login, and puts its questions to the person at the terminal. */
async function withSecrets(
  { services: { runs } }: Gateway,
  profile: string,
  { source }: NamedSite,
  prompter: Prompter,
): Promise<void> {
  const { id } = await runs.start({ task: 'login', source: source?.name, profile });
  try {
    for await (const event of await runs.follow(id, 0)) {
      if (event.type === 'RunFinished' && event.failure) throw SitegraphError.from(event.failure);
      if (event.type === 'InteractionRequired') await putQuestion(runs, event, prompter);
    }
  } catch (error) {
    await runs.cancel(id);
    throw error;
  }
}

async function byHand(
  { settings, services }: Gateway,
  id: string,
  { url, origin, source }: NamedSite,
  prompter: Prompter,
): Promise<void> {
  const { openVisibleBrowser } = await import('../visible-browser.js');
  const { watchLogin } = await import('../../engine/web/login/by-hand.js');
  const access = { hosts: source?.hosts ?? [new URL(origin).host], headers: source?.headers, robots: false };
  const signedIn = source?.login?.signedIn;
  const browser = openVisibleBrowser(settings);
  let done = false;
  try {
    const { state, findings } = await browser.withTab(
      { access, signal: new AbortController().signal, isolated: true },
      (tab) => {
        const answered = prompter.ask(
          `Sign in in the window, and leave it open. ${signedIn ? 'If it does not close by itself' : 'When you are done'}, press Enter here.`,
        );
        // With no terminal, only `signedIn` can end the wait.
        answered
          .then(
            () => true,
            () => signedIn === undefined,
          )
          .then((ended) => {
            done = ended;
          });
        return watchLogin(tab, { url, origin, access, signedIn, isDone: () => done });
      },
    );
    if (state.cookies.length + state.origins.length + Object.keys(findings.sessionStorage).length === 0) {
      throw new SitegraphError('LOGIN_REQUIRED', `${origin} left no cookie or storage, so nobody is signed in.`, {
        hint: 'Nothing was saved.',
      });
    }
    // The session may be in sessionStorage alone, which a storage state does not hold.
    await services.profiles.save({ id, origin });
    await (await services.profiles.open(id, origin)).keepLogin(state, findings);
  } catch (error) {
    if (error instanceof SitegraphError && error.code === 'NO_BROWSER')
      say('With no window, use --username, or: sitegraph profile save --import FILE');
    throw error;
  } finally {
    await browser.close();
  }
}
