import type { LoginFindings, StorageState } from '../../../contracts/profile.js';
import type { Tab } from '../../../contracts/tab.js';
import type { Access } from '../../../contracts/web.js';
import { sleep } from '../waiting.js';
import { findingsOf } from './findings.js';

const LOOK_MS = 500;

export interface ByHand {
  url: string;
  origin: string;
  access: Access;
  /** CSS that ends the wait by matching on a page of `origin`. */
  signedIn?: string;
  /** Whether the person has said that they are done. */
  isDone(): boolean;
}

/** Opens the login for a person, and takes the session that they make. Nothing that they type is read. */
export async function watchLogin(
  tab: Tab,
  { url, origin, access, signedIn, isDone }: ByHand,
): Promise<{ state: StorageState; findings: LoginFindings }> {
  const { page } = tab;
  const showsSignedIn = async (): Promise<boolean> =>
    signedIn !== undefined &&
    page.url().startsWith(`${origin}/`) &&
    (await page
      .locator(signedIn)
      .count()
      .catch(() => 0)) > 0;
  await tab.goto(url);
  while (!page.isClosed() && !isDone() && !(await showsSignedIn())) await sleep(LOOK_MS);
  await tab.settle();
  return { state: await page.context().storageState(), findings: await findingsOf(tab, access, origin) };
}
