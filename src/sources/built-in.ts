import { fileURLToPath } from 'node:url';

/** The site folders that ship with the package. */
export const PACKAGE_SITES = fileURLToPath(new URL('../../sites', import.meta.url));

/** Their sources by name. Each is off until `use` names it. */
export const BUILT_IN: Readonly<Record<string, string>> = {
  shop: 'demo-shop',
  github: 'api-github-com',
  linear: 'api-linear-app',
  jira: 'atlassian-net',
  notion: 'api-notion-com',
  gmail: 'gmail-googleapis-com',
};
