import { writeFileSync } from 'node:fs';
import { messageOf, SitegraphError } from '../../contracts/failure.js';
import { type CommandSpec, print, say } from '../command.js';

export const command: CommandSpec<{ screenshot?: string }> = {
  summary: 'print the page on which a browser run failed',
  declare: (snapshot) =>
    snapshot
      .argument('<run>', "the run's id")
      .option('--screenshot <file>', 'save the JPEG here, in place of printing the HTML'),
  async run({ args: [id = ''], options: { screenshot: file }, open }) {
    const evidence = await (await open()).services.evidence.get(id);
    if (!evidence || (file && !evidence.screenshot)) {
      throw new SitegraphError('NOT_FOUND', `No ${file ? 'screenshot' : 'page'} is kept for the run "${id}".`, {
        hint: 'Only the latest runs that failed in the browser have one. List runs with: sitegraph runs',
      });
    }
    say(`${evidence.url} (${evidence.status})`);
    if (!file) print(evidence.html);
    else save(file, Buffer.from(evidence.screenshot ?? '', 'base64'));
    return 0;
  },
};

function save(file: string, bytes: Uint8Array): void {
  try {
    writeFileSync(file, bytes);
  } catch (error) {
    throw new SitegraphError('BAD_INPUT', `The screenshot could not be saved: ${messageOf(error)}.`);
  }
}
