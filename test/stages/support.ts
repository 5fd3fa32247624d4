import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import type { Gateway, GatewayOptions } from 'sitegraph';
import { type RecordRequest, record, saveStages, subjectOf } from '../../src/engine/tasks/record/index.js';
import { startGateway, tempFolder } from '../support/gateway.js';

/** The text of a site file whose default export is `value`. */
export const file = (value: string) =>
  `import { action, defineAgent, defineSource, defineStage, defineWorkflow, entity, list, money, one, SitegraphError, z } from 'sitegraph';
   export default ${value};`;
export const stage = (body: string) => file(`defineStage({ ${body} })`);
export const source = (origin: string, body: string) =>
  file(`defineSource({ name: 'shop', origin: '${origin}', ${body} })`);
/** A `match` for pages that have this element. */
export const sees = (css: string) => `match: ({ page }) => page.locator('${css}').first().isVisible()`;

/** A gateway over a project with these files. */
export async function project(files: Record<string, string>, options: GatewayOptions = {}) {
  const folder = tempFolder(files);
  const gateway = await startGateway({ sites: join(folder, 'sites'), data: join(folder, 'data'), ...options });
  return { folder, gateway, query: gateway.query };
}

/** Records `act`, done with a real mouse and keyboard as a person would, and saves the stages. Gives their text. */
export async function demonstrate(
  gateway: Gateway,
  request: Omit<RecordRequest, 'sites'> & { profile?: string },
  act: (page: Page) => Promise<unknown>,
  outputOf: (name: string, page: Page) => string | undefined = () => undefined,
) {
  const subject = subjectOf(gateway.services.catalog, { ...request, sites: gateway.settings.sites });
  const profile = request.profile
    ? await gateway.services.profiles.open(request.profile, subject.source.origin)
    : undefined;
  const options = {
    access: { hosts: [], robots: false, profile },
    signal: AbortSignal.timeout(80_000),
    isolated: true,
  };
  const stages = await gateway.deps.web.withTab(options, (tab) =>
    record(tab, subject, {
      finished: async () => void (await act(tab.page)),
      outputOf: async (name) => outputOf(name, tab.page),
    }),
  );
  const files = saveStages(subject, stages);
  await gateway.services.reload();
  return files.map((path) => readFileSync(path, 'utf8')).join('\n');
}
