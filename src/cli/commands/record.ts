import { SitegraphError } from '../../contracts/failure.js';
import { describeTarget, type Step } from '../../contracts/steps.js';
import type { Access } from '../../contracts/web.js';
import type { Subject } from '../../engine/tasks/record/index.js';
import type { Gateway } from '../../gateway.js';
import { type CommandSpec, print, repeated, say, splitPair } from '../command.js';
import { createPrompter } from '../prompt.js';

interface Options {
  input?: string[];
  output?: string[];
  url?: string;
  profile?: string;
  force?: boolean;
}

export const command: CommandSpec<Options> = {
  summary: 'show an operation once in a visible browser, and save it as stages',
  declare: (record) =>
    record
      .argument('<operation>', "source.operation, or a workflow's name")
      .option('--input <name=value>', 'a value that you will type, choose or click; it becomes a parameter', repeated)
      .option('--output <name=value>', 'a value that the last page will show; asked for at the end otherwise', repeated)
      .option('--url <url>', 'the site, for a workflow')
      .option('--profile <id>', 'start signed in as this profile')
      .option('--force', "replace an earlier recording's stages"),
  async run({ args: [name = ''], options, open }) {
    const inputs = Object.fromEntries((options.input ?? []).map((pair) => splitPair(pair, '--input')));
    const outputs = new Map((options.output ?? []).map((pair) => splitPair(pair, '--output')));
    const gateway = await open();
    const { record, saveStages, subjectOf } = await import('../../engine/tasks/record/index.js');
    const subject = subjectOf(gateway.services.catalog, { ...options, name, inputs, sites: gateway.settings.sites });
    const stray = [...outputs.keys()].find(
      (key) => !subject.operation.shape.fields.some((field) => field.name === key),
    );
    if (stray) throw new SitegraphError('BAD_INPUT', `${name} has no output "${stray}".`);

    const access = await accessFor(gateway, subject, options.profile);
    const browser = (await import('../visible-browser.js')).openVisibleBrowser(gateway.settings);
    const prompter = createPrompter();
    try {
      const stages = await browser.withTab({ access, signal: new AbortController().signal, isolated: true }, (tab) =>
        record(tab, subject, {
          secrets: access.profile?.secrets,
          onMove: ({ step }) => say(`  ${describe(step)}`),
          finished: async () => void (await prompter.ask(instructionFor(subject))),
          outputOf: async (field, optional) =>
            outputs.get(field) ??
            (optional && outputs.size ? undefined : prompter.ask(`The value of ${field}, as the page shows it now:`)),
        }),
      );
      for (const file of saveStages(subject, stages)) print(file);
      return 0;
    } finally {
      prompter.close();
      await browser.close();
    }
  },
};

async function accessFor(
  { services }: Gateway,
  { source, operation }: Subject,
  id: string | undefined,
): Promise<Access> {
  if (id === undefined && operation.auth) {
    throw new SitegraphError('LOGIN_REQUIRED', `${operation.name} needs a profile.`, {
      hint: `Run sitegraph login ${source.name}, then pass --profile.`,
    });
  }
  const profile = id === undefined ? undefined : await services.profiles.open(id, new URL(source.origin).origin);
  if (source.login && profile?.secrets.password !== undefined) {
    // A session that had run out would make the login a part of the recording.
    const { failure } = await services.runs.submit({ task: 'login', source: source.name, profile: id });
    if (failure) throw SitegraphError.from(failure);
    await profile.refresh();
  }
  // A person is browsing, and robots.txt does not speak to people.
  return { hosts: source.hosts, headers: source.headers, robots: false, profile };
}

function instructionFor({ operation, inputs }: Subject): string {
  const real = operation.kind === 'action' ? ' This really changes the site.' : '';
  const values = Object.keys(inputs).length ? `, with ${JSON.stringify(inputs)}` : '';
  return `Do it once in the window${values}.${real} When the result shows, leave the window open and press Enter here.\n`;
}

function describe(step: Step): string {
  return [step.do, 'target' in step && step.target && describeTarget(step.target), 'url' in step && step.url]
    .filter(Boolean)
    .join(' ');
}
