import { explain, failureOf } from '../../contracts/failure.js';
import type { Model } from '../../contracts/model.js';
import { findBrowser } from '../../engine/web/browser/find.js';
import type { Gateway } from '../../gateway.js';
import { type CommandSpec, print, table } from '../command.js';

/** `off` is a part that Sitegraph works without. */
export type Finding = [state: 'ok' | 'off' | 'FAULT', part: string, detail: string];

const BROWSER_MS = 60_000;

export const command: CommandSpec = {
  summary: 'say what is missing, and how to get it',
  async run({ open }) {
    const findings = [checkNode()];
    try {
      const gateway = await open();
      findings.push(
        ['ok', 'Data', gateway.settings.data],
        ...checkSources(gateway),
        await checkBrowser(gateway),
        ...(await checkServices(gateway)),
      );
    } catch (error) {
      findings.push(['FAULT', 'Gateway', explain(failureOf(error))]);
    }
    print(table(findings));
    return findings.some(([state]) => state === 'FAULT') ? 1 : 0;
  },
};

function checkNode(): Finding {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  const supported = major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19);
  return supported
    ? ['ok', 'Node', process.version]
    : ['FAULT', 'Node', `${process.version} is too old. Install 20.19, 22.12 or later.`];
}

function checkSources({ services: { catalog }, settings }: Gateway): Finding[] {
  const names = [...catalog.sources.keys()];
  return [
    names.length
      ? ['ok', 'Sources', names.join(', ')]
      : ['off', 'Sources', `None in ${settings.sites}. Make one with: sitegraph add URL`],
    ...catalog.problems.map(({ file, message }): Finding => ['FAULT', 'Sources', `${file}: ${message}`]),
  ];
}

async function checkBrowser({ settings, deps }: Gateway): Promise<Finding> {
  let path: string | undefined;
  try {
    path = findBrowser(settings.browser);
    const visit = { access: { hosts: [], confined: true, robots: false }, signal: AbortSignal.timeout(BROWSER_MS) };
    const version = await deps.web.withTab(visit, async ({ page }) => page.context().browser()?.version());
    return ['ok', 'Chromium', `${path} ${version ?? ''}`];
  } catch (error) {
    return [(path ?? settings.browser) ? 'FAULT' : 'off', 'Chromium', explain(failureOf(error))];
  }
}

async function checkCalls(model: Model | undefined): Promise<Finding[]> {
  if (!model) return [['off', 'Model', 'None is named, so none is called. Name one with --model.']];
  const { checkModel } = await import('../../engine/agent/check-model.js');
  return (await checkModel(model)).map(({ ok, kind, detail }) => [
    ok ? 'ok' : 'FAULT',
    'Model',
    `${model.name}, ${kind}: ${detail}`,
  ]);
}

async function checkServices({ settings, deps }: Gateway): Promise<Finding[]> {
  return [
    ...(await checkCalls(deps.model)),
    settings.searxng
      ? ['ok', 'Search', settings.searxng]
      : ['off', 'Search', "No --searxng, so webSearch reads search engines' own pages."],
  ];
}
