import { messageOf, SitegraphError } from '../../../contracts/failure.js';

/** Playwright's message without the call's name or its log, which can quote what was typed. */
export function firstLine(error: unknown): string {
  const [line = ''] = messageOf(error).split('\n');
  return line.replace(/^\w+\.\w+: /, '').replace(/\.$/, '');
}

export function crashed(what: string): SitegraphError {
  return new SitegraphError('CRASH', `${what} crashed or was closed.`, { hint: 'The next run gets a new one.' });
}

/** The document went away under a call, as it does whenever a page navigates. */
export function isNavigation(error: unknown): boolean {
  return /context was destroyed|Cannot find (default execution )?context|navigated|detached/i.test(messageOf(error));
}

/** `work`, or TIMEOUT. A script that never yields would hold any call into its page for ever. */
export function within<Result>(ms: number, what: string, work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(
      () => reject(new SitegraphError('TIMEOUT', `${what} did not answer in ${ms / 1000} s.`)),
      ms,
    );
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
