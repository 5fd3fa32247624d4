import { expect, it } from 'vitest';
import { sharedBrowser } from '../support/browser.js';
import { truthOf } from './support/lab.js';

const { visit } = sharedBrowser();

it("outlines Gitea's issue list in under a tenth of its HTML, with every title and visible control", async () => {
  const { base, list, records } = await truthOf('gitea');
  const html = await (await fetch(base + list)).text();
  const { outline, links, buttons } = await visit(base + list, async (tab) => {
    await tab.settle();
    const count = (role: 'link' | 'button') => tab.page.getByRole(role).filter({ visible: true }).count();
    return { outline: await tab.outline(), links: await count('link'), buttons: await count('button') };
  });
  expect(outline.length).toBeLessThan(html.length / 10);
  for (const { title } of records.filter(({ number }) => number > records.length - 20))
    expect(outline).toContain(JSON.stringify(title));
  expect(outline.match(/\blink ["[]/g)?.length).toBeGreaterThanOrEqual(links);
  expect(outline.match(/\bbutton ["[]/g)?.length).toBeGreaterThanOrEqual(buttons);
});
