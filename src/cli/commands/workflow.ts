import { SitegraphError } from '../../contracts/failure.js';
import { workflowNamed } from '../../contracts/source.js';
import { allSamples } from '../../sources/site-samples.js';
import { type CommandSpec, print, say, table } from '../command.js';

interface Options {
  host?: string;
  profile?: string;
  allowWrites?: boolean;
}

export const command: CommandSpec<Options> = {
  summary: "list the workflows, or run one's sample inputs and print a JSON line for each",
  declare: (workflow) =>
    workflow
      .argument('[name]', 'the workflow whose samples to run')
      .option('--host <host>', "only this site's samples")
      .option('--profile <id>', 'run them as this profile')
      .option('--allow-writes', 'run the samples of a workflow that writes'),
  async run({ args: [name], options: { host, profile, allowWrites }, open }) {
    const { services, settings } = await open();
    const { catalog, runs } = services;
    if (name === undefined) {
      const rows = await Promise.all(
        [...catalog.workflows].map(async ([field, workflow]) => [
          field,
          workflow.operation.kind === 'action' ? 'mutation' : 'query',
          String((await allSamples(workflow, settings.sites)).length),
          workflow.file,
        ]),
      );
      if (rows.length) print(table([['WORKFLOW', 'KIND', 'SAMPLES', 'FILE'], ...rows]));
      else say('No workflows. Each is a file in workflows/, beside sites/.');
      return 0;
    }
    const workflow = workflowNamed(catalog, name);
    const samples = (await allSamples(workflow, settings.sites)).filter(
      ({ url }) => host === undefined || new URL(url).host === host,
    );
    if (!samples.length) {
      throw new SitegraphError('BAD_INPUT', `${name} has no samples${host ? ` for ${host}` : ''}.`, {
        hint: `Add them to ${workflow.file.replace(/\..*/, '')}/inputs.yaml.`,
      });
    }
    let failed = false;
    for (const sample of samples) {
      const { id, status, output, failure } = await runs.submit({ ...sample, operation: name, profile, allowWrites });
      print(JSON.stringify({ ...sample, run: id, status, output, failure }));
      failed ||= status !== 'SUCCEEDED';
    }
    return failed ? 1 : 0;
  },
};
