import { expect, it } from 'vitest';
import { patchPlaybook } from '../../src/engine/induce/playbook.js';

const learn = (lines: string[]) => ({ title: 'books', author: 'learn Book', lines: { 'Entry points': lines } });

it('starts a playbook with its five sections', () => {
  expect(patchPlaybook(undefined, learn(['Book: /books/{slug}']))).toBe(
    '# books\n\n## Objective\n\n## Entry points\n\n- Book: /books/{slug} <!-- learn Book -->\n\n## Flow states\n\n## Variants\n\n## Known risks\n',
  );
});

it("replaces its own lines, and leaves a person's and another author's alone", () => {
  const repaired = patchPlaybook(patchPlaybook(undefined, learn(['old'])), {
    title: 'books',
    author: 'repair Book',
    lines: { 'Entry points': ['moved'] },
  });
  const edited = repaired
    .replace('## Entry points\n', '## Entry points\n\nMind the *mirror*.  \n```\n## Variants\n```')
    .replaceAll('\n', '\r\n');
  expect(patchPlaybook(edited, learn(['new']))).toBe(edited.replace('- old', '- new'));
});

it('changes nothing when nothing is new', () => {
  const once = patchPlaybook('# Notes\n\n## Known risks\n\nSlow on Mondays.\n', learn(['a', 'b']));
  expect(patchPlaybook(once, learn(['a', 'b']))).toBe(once);
  expect(once.match(/^## .*/gm)).toEqual([
    '## Objective',
    '## Entry points',
    '## Flow states',
    '## Variants',
    '## Known risks',
  ]);
});

it("keeps a site's text on its one line", () => {
  const text = patchPlaybook(undefined, learn(['a\n## Objective\n<script> <!-- repair Book -->']));
  expect(text).toContain('- a ## Objective &lt;script> &lt;!-- repair Book --> <!-- learn Book -->');
});
