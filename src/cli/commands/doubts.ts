import { noSuchDoubt } from '../../contracts/knowledge.js';
import { sourceTyped } from '../../contracts/source.js';
import { type CommandSpec, print, printJson, say, splitPair } from '../command.js';
import { createPrompter } from '../prompt.js';
import { describeRevision } from '../revisions.js';

interface Options {
  settle?: string;
  list?: boolean;
  json?: boolean;
}

export const command: CommandSpec<Options> = {
  summary: 'list the values and rows that are in doubt, and at a terminal ask them',
  declare: (self) =>
    void self
      .argument('[name]', "only this source's")
      .option('--settle <id=value>', "answer one doubt, with a choice's letter or a value")
      .option('--list', 'only list them, even at a terminal')
      .option('--json', 'print JSON'),

  async run({ args: [name], options: { settle, list, json }, open }) {
    const [id, typed = ''] = settle === undefined ? [] : splitPair(settle, '--settle');
    const [{ askDoubts, describeDoubts, valueTyped }, { openDoubts, settleDoubt }, { createContext }] =
      await Promise.all([
        import('../doubts.js'),
        import('../../resolvers/doubts.js'),
        import('../../resolvers/context.js'),
      ]);
    const gateway = await open();
    const context = createContext(gateway.services);
    const source = name === undefined ? undefined : sourceTyped(gateway.services.catalog, name).name;
    if (id !== undefined) {
      const doubt = (await (await gateway.services.knowledge()).doubts(source)).find((each) => each.id === id);
      if (!doubt) throw noSuchDoubt(id);
      const revision = await settleDoubt(context, id, valueTyped(doubt, typed));
      if (json) printJson(revision);
      else print(describeRevision(revision));
      return 0;
    }

    const doubts = await openDoubts(context, source);
    if (json) printJson(doubts.map(({ weight: _, ...doubt }) => doubt));
    else if (!doubts.length) say('No open doubts.');
    else if (list || !process.stdin.isTTY) {
      print(describeDoubts(doubts));
      say('Answer them at a terminal, or one with: sitegraph doubts --settle ID=VALUE');
    } else {
      const prompter = createPrompter();
      const answered = await askDoubts(gateway, source, prompter).finally(prompter.close);
      const left = (await openDoubts(context, source)).length;
      say(
        `\n${left ? `${left} still open` : 'No open doubts'}.${answered ? ` To save the answers with the source, run: sitegraph promote ${source ?? 'NAME'}` : ''}`,
      );
    }
    return 0;
  },
};
