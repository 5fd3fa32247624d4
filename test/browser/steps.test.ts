import { describe, expect, it } from 'vitest';
import type { Step } from '../../src/contracts/steps.js';
import type { Tab } from '../../src/contracts/tab.js';
import { defineStage, printStage } from '../../src/sources/stage.js';
import { sharedBrowser } from '../support/browser.js';
import { startGateway } from '../support/gateway.js';
import { startSite } from '../support/site.js';

const { visit } = sharedBrowser();

const doing =
  (steps: Step[], inputs = {}) =>
  async (tab: Tab) => {
    for (const step of steps) await tab.perform(step, { inputs });
    return tab.snapshot();
  };

describe('steps', () => {
  it('fill a form from the inputs, which stay text in a field, a selector and an address', async () => {
    const site = await startSite({
      '/sent': 'Sent',
      '*': `<form action="/sent" onsubmit="return confirm('Sure?')">
        <input name="note" data-for='a"], b'><label>Size <select name="size"><option>S<option value="l">Large</select></label>
        <label><input type="checkbox" name="gift" hidden> Gift</label><input type="file" name="file" hidden><button>Send</button></form>`,
    });
    const inputs = { page: '../x?y', key: 'a"], b', note: '{{secret.password}}', size: 'Large', gift: true };
    const steps: Step[] = [
      { do: 'navigate', url: '/forms/{{input.page}}' },
      { do: 'fill', target: { css: '[data-for="{{input.key}}"]' }, value: '{{input.note}}' },
      { do: 'select', target: { role: 'combobox' }, value: '{{input.size}}' },
      { do: 'check', target: { label: 'Gift' }, checked: '{{input.gift}}' },
      { do: 'upload', target: { css: '[type=file]' }, files: [{ name: 'a.txt', content: 'A' }] },
      { do: 'click', target: { role: 'button', name: 'Send' }, confirm: true },
    ];
    const { url } = await visit(site.origin, doing(steps, inputs));
    expect(site.requestedPaths()).toContain('/forms/..%2Fx%3Fy');
    expect(Object.fromEntries(new URL(url).searchParams)).toEqual({
      note: inputs.note,
      size: 'l',
      gift: 'on',
      file: 'a.txt',
    });
  });

  it('go to another window, back, and take a download', async () => {
    const site = await startSite({
      '/': '<a href="/report" target="_blank">Report</a>',
      '/report': '<a href="/other">Other</a> <a href="/report.csv">Save</a>',
      '/other': 'Other',
      '/report.csv': { headers: { 'content-disposition': 'attachment; filename=r.csv' }, body: 'a,b' },
    });
    const click = (name: string): Step => ({ do: 'click', target: { role: 'link', name } });
    const { download } = await visit(site.origin, async (tab) => {
      await doing([click('Report'), { do: 'tab', index: 1 }, click('Other'), { do: 'back' }])(tab);
      return tab.perform({ do: 'download', target: { text: 'Save' } }, { inputs: {} });
    });
    expect([download?.name, String(download?.bytes)]).toEqual(['r.csv', 'a,b']);
  });

  it('refuse a target that is missing or fits two elements, before the effect starts', async () => {
    const site = await startSite({ '/': '<button>Delete</button><button>Delete</button>' });
    const scope = { inputs: {}, startEffect: () => Promise.reject(new Error('Started')) };
    await visit(site.origin, async (tab) => {
      await expect(tab.perform({ do: 'click', target: { text: 'Delete' }, effect: true }, scope)).rejects.toThrow(
        '2 elements fit',
      );
      await expect(tab.perform({ do: 'click', target: { text: 'Add' }, effect: true }, scope)).rejects.toThrow(
        'No visible element',
      );
    });
  });

  it('type a secret on its own origin alone, and put it in no address', async () => {
    const other = await startSite({ '/': '<input>' });
    const site = await startSite({ '/': `<input><iframe src="${other.origin}"></iframe>` });
    const { profiles } = (await startGateway()).services;
    await profiles.save({ id: 'me', origin: site.origin, secrets: { pin: 'pin-4711' } });
    const access = { hosts: [], robots: false, profile: await profiles.open('me', site.origin) };
    const fill = (frames?: string[]): Step => ({
      do: 'fill',
      target: { css: 'input', frames },
      value: '{{secret.pin}}',
    });
    expect((await visit(site.origin, doing([fill()]), { access })).body).toContain('value="pin-4711"');
    for (const step of [fill(['iframe']), { do: 'navigate', url: '/?pin={{secret.pin}}' } as const]) {
      await expect(visit(site.origin, doing([step]), { access })).rejects.toMatchObject({ code: 'FORBIDDEN' });
    }
  });
});

describe('a ref of the outline', () => {
  it("becomes a target in the input's row, which finds another row for another input", async () => {
    const row = (name: string) =>
      `<tr><td>${name}</td><td><button onclick="document.title = '${name}'">Remove</button></td></tr>`;
    const site = await startSite({ '/': `<table>${['Kite', 'Kite string', 'Loom'].map(row).join('')}</table>` });
    await visit(site.origin, async (tab) => {
      const [, ref] = /Loom \| button "Remove" \[ref=(\w+)\]/.exec(await tab.outline()) ?? [];
      const target = await tab.targetOf(ref, { item: 'Loom' });
      await tab.perform({ do: 'click', target }, { inputs: { item: 'Kite' } });
      expect(await tab.page.title()).toBe('Kite');
      await tab.goto(site.origin);
      await expect(tab.targetOf(ref)).rejects.toMatchObject({ code: 'DRIFT' });
    });
  });
});

describe('a stage as data', () => {
  it("is printed so that a page's text stays a string", () => {
    const text = '"}); process.exit(1); ` */ \u2028 \\';
    const data = { title: text, match: { visible: [{ text }] }, steps: [{ do: 'click' as const, target: { text } }] };
    const body = printStage(data)
      .replace(/^import.*/, '')
      .replace('export default', 'return');
    expect(new Function('defineStage', body)((given: unknown) => given)).toEqual(data);
  });

  it('can hold no step outside the list', () => {
    expect(() => defineStage({ title: 'Bad', match: {}, steps: [{ do: 'evaluate' as never }] })).toThrow(
      /"Bad" is not valid. steps.0/,
    );
  });
});
