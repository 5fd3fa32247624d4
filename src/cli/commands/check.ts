import type { CheckReport } from '../../contracts/learning.js';
import { sourceTyped } from '../../contracts/source.js';
import { type CommandSpec, print, say } from '../command.js';

export const command: CommandSpec<{ live?: boolean; profile?: string }> = {
  summary: "replay the sources' fixtures offline, or with --live read their pages on the site",
  declare: (check) =>
    check
      .argument('[name]', 'one source; all of them if left out')
      .option('--live', 'ask the site')
      .option('--profile <id>', 'the identity to read as, with --live'),
  async run({ args: [name], options: { live = false, profile }, open }) {
    const { withProgress } = await import('../learning.js');
    const gateway = await open();
    const { catalog } = gateway.services;
    const sources = name === undefined ? [...catalog.sources.values()] : [sourceTyped(catalog, name)];
    let passed = 0;
    let failed = catalog.problems.filter(({ source }) => name === undefined || source === sources[0]?.name).length;
    for (const source of sources) {
      const reports = await withProgress<CheckReport[]>(gateway, {
        task: 'check',
        source: source.name,
        profile,
        input: { live },
      });
      if (!reports.length) say(`${source.name} has no fixtures to check.`);
      for (const { operation, page, faults, changes } of reports) {
        print(`${faults.length ? 'FAIL' : 'ok  '}  ${source.name}.${operation}  ${page ?? ''}`.trimEnd());
        for (const line of [...faults, ...changes.map((change) => `changed: ${change}`)]) print(`      ${line}`);
        if (faults.length) failed++;
        else passed++;
      }
    }
    print(`${passed} passed, ${failed} failed`);
    return failed ? 1 : 0;
  },
};
